"""The nine revision purposes and the coarser schemes that derive from them."""

from typing import Literal, get_args

Purpose = Literal[
    "claim",
    "reasoning",
    "rebuttal",
    "evidence",
    "general",
    "precision",
    "word_usage",
    "conventions",
    "organization",
]
Category = Literal["content", "surface"]

PURPOSES: tuple[Purpose, ...] = get_args(Purpose)

FIVE: dict[Purpose, str] = {
    "claim": "claim",
    "reasoning": "reasoning",
    "rebuttal": "reasoning",
    "evidence": "evidence",
    "general": "general",
    "precision": "general",
    "word_usage": "surface",
    "conventions": "surface",
    "organization": "surface",
}
CATEGORY: dict[Purpose, Category] = {
    purpose: "surface" if group == "surface" else "content" for purpose, group in FIVE.items()
}
THREE: dict[Purpose, str] = {
    purpose: group if group in ("surface", "claim") else "support"
    for purpose, group in FIVE.items()
}
# By the number of purposes that each scheme tells apart.
SCHEMES: dict[int, dict[Purpose, str]] = {
    2: dict(CATEGORY),
    3: THREE,
    5: FIVE,
    9: {purpose: purpose for purpose in PURPOSES},
}
