"""A teacher's marks in a label sheet, as the reviews of results.

They are matched by text: rows may have been sorted, cut and merged, and the model may be another.
"""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path

from msgspec.structs import replace

from redraft_core.purposes import Purpose
from redraft_core.records import (
    CorrectedLabel,
    CorrectedRemark,
    CorrectedThesis,
    Outcome,
    Quote,
    Result,
    Review,
    Tick,
)
from redraft_documents.label_sheets.columns import text_key
from redraft_documents.label_sheets.marks import MarkedPair, Marks, read_marks
from redraft_documents.label_sheets.owners import places_among
from redraft_documents.label_sheets.writing import Warn, joined, labelled_changes
from redraft_documents.tables import open_table

_MOST_TOLD = 20


def reviewed(outcomes: Iterable[Outcome], sheet: Path, warn: Warn) -> Iterator[Outcome]:
    """The outcomes, with the sheet's corrections added to their reviews.

    A faulty sheet raises `InputError` at once. `warn` is told what fits nothing.
    """
    return with_marks(outcomes, marks_in(sheet), warn)


def marks_in(sheet: Path) -> Marks:
    with open_table(sheet) as table:
        return read_marks(table)


def with_marks(outcomes: Iterable[Outcome], marks: Marks, warn: Warn) -> Iterator[Outcome]:
    listed = list(outcomes)
    lost = [f"{place} is of a pair that the sheet no longer has." for place in marks.strays]
    places = places_among(listed, marks.pairs)
    for marked in marks.pairs:
        if marked in places and isinstance(result := listed[places[marked]], Result):
            listed[places[marked]] = replace(result, review=_review(result, marked, lost))
        elif marked.has_corrections:
            lost.append(f"{marked.place} is of a pair that has no result of its own here.")
    for problem in lost[:_MOST_TOLD]:
        warn(f"Not applied: {problem}")
    if len(lost) > _MOST_TOLD:
        warn(f"Not applied: {len(lost) - _MOST_TOLD:,} more.")
    yield from listed


def _review(result: Result, marked: MarkedPair, lost: list[str]) -> Review | None:
    review = result.review or Review()
    labels = {each.revision: each.purpose for each in review.labels}
    ticks = {each.comment: each.responded for each in review.ticks}
    remarks = {each.rule: each.text for each in review.remarks} | marked.remarks
    labels |= _labels(result, marked, set(labels), lost)
    ticks |= _ticks(result, marked, lost)
    merged = Review(
        [CorrectedLabel(*each) for each in sorted(labels.items())],
        _thesis(result, marked, lost) or review.thesis,
        [CorrectedRemark(*each) for each in remarks.items()],
        [Tick(*each) for each in sorted(ticks.items())],
        marked.note or review.note,
    )
    return merged if merged != Review() else None


def _labels(
    result: Result, marked: MarkedPair, reviewed_before: set[int], lost: list[str]
) -> dict[int, Purpose]:
    changes = defaultdict(list)
    for index, before, revision in labelled_changes(result):
        changes[text_key(joined(revision.old), joined(revision.new))].append((index, before))
    claimed: dict[int, Purpose] = {}
    labels = {}
    for mark in sorted(marked.labels, key=lambda mark: not mark.is_hers):
        same = changes[text_key(*mark.texts)]
        if len(same) > 1:
            same = [each for each in same if text_key(each[1]) == text_key(mark.before)] or same
        free = [index for index, _ in same if index not in claimed]
        if not same:
            lost.append(f"{mark.place} matches no change between its drafts.")
        elif free:
            index = free[0]
            claimed[index] = mark.purpose
            # A purpose that she left stands against another model's, but not against her own.
            is_disputed = mark.purpose != result.revisions[index].purpose
            if mark.is_hers or (is_disputed and index not in reviewed_before):
                labels[index] = mark.purpose
        elif mark.is_hers and mark.purpose not in (claimed[index] for index, _ in same):
            lost.append(f"{mark.place} gives another purpose than an earlier row for its change.")
    return labels


def _ticks(result: Result, marked: MarkedPair, lost: list[str]) -> dict[int, bool]:
    # A cell holds only the start of a very long comment.
    def key(text: str) -> str:
        return text_key(text[:4_000])[:1_000]

    comments = defaultdict(list)
    for index, comment in enumerate(result.comments):
        comments[key(comment.text)].append(index)
    ticks: dict[int, bool] = {}
    for mark in marked.ticks:
        same = comments[key(mark.comment)]
        here = [index for index in same if str(result.comments[index].start) == mark.start]
        fitting = here or (same if len(same) == 1 or not mark.start else [])
        if fitting:
            ticks[next((at for at in fitting if at not in ticks), fitting[0])] = mark.responded
        else:
            lost.append(f"{mark.place} matches none of its pair's comments.")
    return ticks


def _thesis(result: Result, marked: MarkedPair, lost: list[str]) -> CorrectedThesis | None:
    if marked.thesis is None:
        return None
    body = [revision for revision in result.revisions if revision.part == "body"]
    starts = []
    for side, typed in zip(("old", "new"), marked.thesis, strict=True):
        starts.append(_named(typed, [quote for each in body for quote in getattr(each, side)]))
        if typed.strip() and not starts[-1]:
            lost.append(f"{marked.place} has a thesis that is no sentence of the {side} draft.")
            return None
    return CorrectedThesis(*starts)


def _named(typed: str, sentences: Sequence[Quote]) -> list[int]:
    """The starts of the sentences that a cell holds, or of the one that it holds a part of."""
    cell = rest = f" {text_key(typed)} ".casefold()
    keys = [(f" {text_key(quote.text)} ".casefold(), quote) for quote in sentences]
    whole = []
    # Of a sentence that stands twice, as when the ending repeats it, the model's choice.
    for key, quote in sorted(keys, key=lambda each: (-len(each[0]), each[1].role != "thesis")):
        if key in rest:
            whole.append(quote.start)
            rest = rest.replace(key, " ", 1)
    partly = [quote.start for key, quote in keys if cell.strip() and cell in key]
    return sorted(whole) or (partly if len(partly) == 1 else [])
