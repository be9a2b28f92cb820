"""What a sentence does in its essay's argument."""

from typing import Literal, get_args

Role = Literal[
    "thesis",
    "claim",
    "counterclaim",
    "rebuttal",
    "evidence",
    "reasoning",
    "lead",
    "conclusion",
    "other",
]

ROLES: tuple[Role, ...] = get_args(Role)
OTHER_SIDE: tuple[Role, ...] = ("counterclaim", "rebuttal")
SUPPORT: tuple[Role, ...] = ("evidence", "reasoning")
