"""What users give and get: a pair of drafts, and its result or failure."""

from typing import Any, Literal

from msgspec import Struct, field

from redraft_core.errors import RedraftError
from redraft_core.purposes import Category, Purpose
from redraft_core.roles import Role

Operation = Literal["nochange", "modify", "add", "delete", "move"]
Part = Literal["heading", "body", "references"]
Verdict = Literal["desirable", "undesirable", "unsure"]
ThesisChange = Literal["none", "reworded", "changed", "reversed", "added", "removed"]
Passage = Literal["unchanged", "reworded", "extended", "cut"]
Response = Literal["revised", "removed", "untouched", "unsure"]
Subject = Literal[
    "thesis",
    "claim",
    "evidence",
    "reasoning",
    "other_side",
    "citation",
    "introduction",
    "conclusion",
    "title",
    "organization",
    "detail",
    "wording",
    "conventions",
    "cutting",
]


class Comment(Struct, frozen=True, omit_defaults=True):
    """A teacher's comment. `start` and `end` anchor it in the old draft; equal, at a point."""

    text: str
    start: int | None = None
    end: int | None = None
    author: str = ""


class Pair(Struct, omit_defaults=True):
    id: str
    old: str
    new: str
    student_id: str | None = None
    metadata: dict[str, Any] | None = None
    comments: list[Comment] = []


class Span(Struct, gc=False):
    """Code points of a whole draft; empty where the other draft inserts."""

    start: int
    end: int


class Quote(Struct, gc=False):
    """One sentence of a draft."""

    start: int
    end: int
    text: str
    role: Role | None = None
    role_confidence: float | None = None


class Edit(Struct, gc=False):
    old: Span
    new: Span


class Desirability(Struct, gc=False):
    label: Verdict
    probability: float


class Revision(Struct, gc=False):
    operation: Operation
    old: list[Quote]
    new: list[Quote]
    part: Part
    purpose: Purpose | None
    category: Category | None
    confidence: float | None
    edits: list[Edit]
    desirability: Desirability | None


class Sizes(Struct, gc=False):
    old: int
    new: int


class ParagraphBreaks(Struct, gc=False):
    """Between sentences that both drafts have."""

    added: int
    removed: int


class Summary(Struct):
    """Counts over the body alone. Each table lists all its keys, zeros included."""

    sentences: Sizes
    words: Sizes
    changes: int
    operations: dict[Operation, int]
    categories: dict[Category, int]
    purposes: dict[Purpose, int]
    desirability: dict[Verdict, int]
    paragraph_breaks: ParagraphBreaks | None = None


class Thesis(Struct):
    """Each draft's thesis: no sentence where none is found."""

    old: list[Quote]
    new: list[Quote]
    change: ThesisChange


class CommentOutcome(Struct):
    """A comment, and what became of it."""

    text: str
    start: int | None
    end: int | None
    author: str
    asks: bool
    subjects: list[Subject]
    passage: Passage | None
    response: Response
    revisions: list[int]


class CorrectedLabel(Struct, forbid_unknown_fields=True):
    revision: int
    purpose: Purpose


class CorrectedThesis(Struct, forbid_unknown_fields=True):
    """Where each sentence of each draft's thesis starts."""

    old: list[int] = []
    new: list[int] = []


class CorrectedRemark(Struct, forbid_unknown_fields=True):
    """Her own wording, which reaches the student even for a suggestion. Empty removes it."""

    rule: str
    text: str


class Tick(Struct, forbid_unknown_fields=True):
    comment: int
    responded: bool


class Review(Struct, omit_defaults=True, forbid_unknown_fields=True):
    """A teacher's corrections of one result. They lie beside the model's fields."""

    labels: list[CorrectedLabel] = []
    thesis: CorrectedThesis | None = None
    remarks: list[CorrectedRemark] = []
    ticks: list[Tick] = []
    note: str = ""


class Notice(Struct, gc=False):
    """A warning or an error: a stable code for programs, a message for people."""

    code: str
    message: str


class Result(Struct, omit_defaults=True):
    id: str
    model: str
    old: str
    new: str
    revisions: list[Revision]
    summary: Summary
    warnings: list[Notice]
    student_id: str | None = None
    metadata: dict[str, Any] | None = None
    # Factories of our own, so that null and [] are written out and not omitted as defaults.
    thesis: Thesis | None = field(default_factory=lambda: None)
    comments: list[CommentOutcome] = field(default_factory=lambda: [])  # noqa: PIE807
    review: Review | None = None


class Failure(Struct, omit_defaults=True):
    id: str
    error: Notice
    student_id: str | None = None
    metadata: dict[str, Any] | None = None

    @classmethod
    def of(cls, pair: Pair, error: RedraftError) -> "Failure":
        return cls(pair.id, Notice(error.code, error.message), pair.student_id, pair.metadata)


Outcome = Result | Failure
