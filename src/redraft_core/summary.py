"""The counts that head a result."""

from collections.abc import Sequence
from typing import get_args

from redraft_core.purposes import PURPOSES, Category
from redraft_core.records import Operation, ParagraphBreaks, Revision, Sizes, Summary, Verdict

_OPERATIONS = get_args(Operation)
_CATEGORIES = get_args(Category)
_VERDICTS = get_args(Verdict)


def summarize(
    revisions: Sequence[Revision], paragraph_breaks: ParagraphBreaks | None = None
) -> Summary:
    body = [revision for revision in revisions if revision.part == "body"]
    old = [quote.text for revision in body for quote in revision.old]
    new = [quote.text for revision in body for quote in revision.new]
    summary = Summary(
        sentences=Sizes(len(old), len(new)),
        words=Sizes(len(" ".join(old).split()), len(" ".join(new).split())),
        changes=0,
        operations=dict.fromkeys(_OPERATIONS, 0),
        categories=dict.fromkeys(_CATEGORIES, 0),
        purposes=dict.fromkeys(PURPOSES, 0),
        desirability=dict.fromkeys(_VERDICTS, 0),
        paragraph_breaks=paragraph_breaks,
    )
    for revision in body:
        summary.operations[revision.operation] += 1
        if revision.purpose and revision.category:
            summary.changes += 1
            summary.purposes[revision.purpose] += 1
            summary.categories[revision.category] += 1
        if revision.desirability:
            summary.desirability[revision.desirability.label] += 1
    return summary


def changed_paragraphs(summary: Summary) -> bool:
    breaks = summary.paragraph_breaks
    return breaks is not None and bool(breaks.added or breaks.removed)
