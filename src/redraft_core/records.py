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


class Pair(Struct, omit_defaults=True):
    id: str
    old: str
    new: str
    student_id: str | None = None
    metadata: dict[str, Any] | None = None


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
    # A factory, so that null is written out and not omitted as a default.
    thesis: Thesis | None = field(default_factory=lambda: None)


class Failure(Struct, omit_defaults=True):
    id: str
    error: Notice
    student_id: str | None = None
    metadata: dict[str, Any] | None = None

    @classmethod
    def of(cls, pair: Pair, error: RedraftError) -> "Failure":
        return cls(pair.id, Notice(error.code, error.message), pair.student_id, pair.metadata)


Outcome = Result | Failure
