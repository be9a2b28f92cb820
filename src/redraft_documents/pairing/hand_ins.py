"""What a student handed in for one draft, and for all of them."""

from dataclasses import dataclass, field
from typing import Literal

from redraft_documents.pairing.choice import Choice
from redraft_documents.pairing.submission import Submission

# How a draft came to follow the student's previous one. `overruled`: by text, against the files'
# names. `questioned`: by name, though the texts say otherwise.
Link = Literal["name", "text", "overruled", "questioned"]


@dataclass(eq=False)
class HandIn:
    """One student's files for one draft."""

    files: list[Submission]
    choice: Choice
    link: Link = "name"

    @property
    def owner(self) -> Submission:
        return self.files[0]

    @property
    def key(self) -> str:
        return self.owner.key.casefold()


@dataclass(eq=False)
class Chain:
    """One student's hand-ins, by the draft's index."""

    hand_ins: dict[int, HandIn] = field(default_factory=dict)

    def before(self, index: int) -> HandIn | None:
        return self.hand_ins.get(max((each for each in self.hand_ins if each < index), default=-1))
