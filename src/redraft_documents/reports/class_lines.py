"""One pair as the class page keeps it: a few numbers, and a few shortened sentences."""

import textwrap
from collections import Counter
from statistics import multimode
from typing import NamedTuple

from redraft_core.purposes import Purpose
from redraft_core.records import Failure, Quote, Result
from redraft_documents.origin import Origin, bare_name, failure_status
from redraft_documents.reports.changes import sentences
from redraft_documents.reports.comparison import Comparison
from redraft_documents.reports.depth import Depth
from redraft_documents.reports.feedback import Note
from redraft_documents.reports.outline import is_doubtful, thesis_change

_OPENING_CHARACTERS = 70
_QUOTED_CHARACTERS = 300


class Theses(NamedTuple):
    # Empty where it is the same as `new`.
    old: str
    new: str
    change: str
    is_doubtful: bool


class Line(NamedTuple):
    origin: Origin
    link: str
    # What the teacher should check first.
    cautions: list[str]
    # Why the pair failed. It then has no depth, so that it can never show as "no changes".
    failure: str = ""
    depth: Depth | None = None
    content: int = 0
    surface: int = 0
    words_gained: int = 0
    focus: Purpose | None = None
    opening: str = ""
    theses: Theses | None = None
    is_reviewed: bool = False

    @property
    def student(self) -> str:
        return self.origin.student

    @property
    def bare_name(self) -> str:
        return bare_name(self.student).casefold()


def line_of(pair: Comparison, page: str) -> Line:
    outcome, link = pair.outcome, f"{page}#{pair.anchor}"
    if isinstance(outcome, Failure):
        return Line(pair.origin, link, pair.remarks, failure_status(outcome))
    summary = outcome.summary
    commonest = multimode(Counter(summary.purposes).elements())
    alerts = [f"{note.rule.title}: “{quoted(note)}”" for note in pair.feedback.alerts]
    return Line(
        pair.origin,
        link,
        pair.remarks + alerts,
        depth=pair.depth,
        content=summary.categories["content"],
        surface=summary.categories["surface"],
        words_gained=summary.words.new - summary.words.old,
        focus=commonest[0] if len(commonest) == 1 else None,
        opening=_opening(outcome),
        theses=_theses(outcome),
        is_reviewed=bool(outcome.review),
    )


def shortened(text: str, most: int = _QUOTED_CHARACTERS) -> str:
    """Only so much is looked at, since a passage may be a whole essay."""
    start = " ".join(text[: 2 * most].split())
    return start if len(start) <= most else textwrap.shorten(start, most, placeholder="…")


def quoted(note: Note) -> str:
    return next((shortened(sentences(each.new or each.old)) for each in note.quotes), "")


def _opening(result: Result) -> str:
    body = (quote for each in result.revisions if each.part == "body" for quote in each.new)
    return shortened(next((quote.text for quote in body), ""), _OPENING_CHARACTERS)


def _theses(result: Result) -> Theses | None:
    if not (thesis := result.thesis):
        return None
    old: list[Quote] = thesis.old if thesis.change != "none" else []
    doubt = any(quotes and is_doubtful(quotes) for quotes in (old, thesis.new))
    before, after = (shortened(sentences(quotes)) for quotes in (old, thesis.new))
    return Theses(before, after, thesis_change(result), doubt)
