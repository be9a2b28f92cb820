"""The thesis as a student may be told it: a model's reading, until the teacher confirms it."""

from typing import NamedTuple

from redraft_core.records import Quote, Result, ThesisChange
from redraft_documents.origin import Origin
from redraft_documents.reports.changes import Side, sentences
from redraft_documents.reports.outline import is_doubtful, is_students_doing, thesis_change

# She confirms the sentences. That one reverses the other is still the model's reading.
_SEEMS_REVERSED = "It seems to take the opposite side now."
_CONFIRMED: dict[ThesisChange, str] = {
    "added": "New: the earlier draft had none.",
    "removed": "The later draft has none.",
    "reversed": _SEEMS_REVERSED,
}


class Statement(NamedTuple):
    draft: str
    text: str
    is_doubtful: bool


class ThesisReading(NamedTuple):
    title: str
    # Empty where it would rest on a doubtful reading.
    change: str
    statements: list[Statement]


def read_thesis(result: Result) -> ThesisReading | None:
    """Of a result that is already `corrected`. None if its model finds no roles."""
    if not (thesis := result.thesis):
        return None
    sides: list[list[Quote]] = [thesis.old if thesis.change != "none" else [], thesis.new]
    statements = [
        Statement(draft, sentences(quotes), is_doubtful(quotes))
        for draft, quotes in zip(Origin.of(result).draft_names, sides, strict=True)
        if quotes
    ]
    if result.review and result.review.thesis:
        change = _CONFIRMED.get(thesis.change) or thesis_change(result)
        return ThesisReading(
            "Thesis", change if statements else "Neither draft has one.", statements
        )
    if not statements:
        return ThesisReading("Thesis", thesis_change(result), [])
    change = _SEEMS_REVERSED if thesis.change == "reversed" else thesis_change(result)
    is_sure = not any(statement.is_doubtful for statement in statements)
    # That it found none in the later draft is said of Redraft, and so is true either way.
    is_said = (is_sure or thesis.change == "removed") and is_students_doing(result, thesis)
    return ThesisReading("What Redraft read as the thesis", change if is_said else "", statements)


def body_sentences(result: Result, side: Side) -> list[tuple[Quote, int]]:
    """What she picks a thesis from: one draft's sentences in order, each with its revision."""
    body = ((at, each) for at, each in enumerate(result.revisions) if each.part == "body")
    found = [(quote, at) for at, revision in body for quote in getattr(revision, side)]
    return sorted(found, key=lambda each: each[0].start)
