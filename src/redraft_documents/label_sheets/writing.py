"""Results, with their reviews, as the rows of a label sheet."""

from collections.abc import Callable, Iterable, Iterator, Sequence

import msgspec
from msgspec.structs import replace

from redraft_core.records import Comment, Failure, Outcome, Quote, Result, Review, Revision
from redraft_core.review import corrected
from redraft_documents.label_sheets.columns import (
    LINE_BREAK,
    NO,
    PASS_ON,
    REMOVE,
    YES,
    CommentRow,
    LabelRow,
    PairRow,
    RemarkRow,
    fits_a_cell,
    storable,
)
from redraft_documents.label_sheets.packing import pack
from redraft_documents.origin import Origin
from redraft_documents.readers.document import Document
from redraft_documents.reports.feedback import Rule, feedback

Warn = Callable[[str], None]


def labelled_changes(result: Result) -> Iterator[tuple[int, str, Revision]]:
    """The revisions that get a row, each with its index and the sentence before it."""
    before = ""
    for index, revision in enumerate(result.revisions):
        if revision.purpose and revision.part == "body":
            yield index, before, revision
        before = joined(revision.new or revision.old)


def joined(quotes: Iterable[Quote]) -> str:
    return " ".join(quote.text for quote in quotes)


def label_rows(outcome: Outcome, warn: Warn) -> Iterator[LabelRow]:
    if isinstance(outcome, Failure):
        warn(f"Left out {outcome.id}: its analysis failed.")
        return
    if not _has_label_rows(outcome):
        warn(f"Left out {outcome.id}: a draft is longer than a spreadsheet's cell.")
        return
    origin = Origin.of(outcome)
    who = outcome.id, outcome.student_id or outcome.id, origin.student
    whole = origin.section, _step(origin), outcome.old, outcome.new, _comments_cell(outcome)
    pair = [*map(storable, whole)]
    hers = {each.revision: each.purpose for each in (outcome.review or Review()).labels}
    for index, before, revision in labelled_changes(outcome):
        texts = *who, before, joined(revision.old), joined(revision.new)
        guess = revision.desirability.label if revision.desirability else ""
        labels = hers.get(index, revision.purpose), "", YES if index in hers else ""
        yield LabelRow._make([*map(storable, texts), *labels, revision.purpose, guess, *pair])


def _has_label_rows(result: Result) -> bool:
    return fits_a_cell(result.old) and fits_a_cell(result.new)


def _step(origin: Origin) -> str:
    return " to ".join(map(str, origin.drafts))


def _comments_cell(result: Result) -> str:
    """Anchored in the draft as its cell holds it."""
    comments = tuple(Comment(c.text, c.start, c.end, c.author) for c in result.comments)
    moved = Document(result.old, comments).sub(LINE_BREAK, "\n").comments if comments else ()
    cell = msgspec.json.encode(moved).decode()
    return cell if moved and fits_a_cell(cell) else ""


def comment_rows(result: Result, key: str) -> Iterator[CommentRow]:
    origin = Origin.of(result)
    ticks = {tick.comment: tick.responded for tick in (result.review or Review()).ticks}
    for index, comment in enumerate(result.comments):
        bearing = [result.revisions[at] for at in comment.revisions]
        yield CommentRow(
            origin.student,
            _step(origin),
            comment.text,
            "" if comment.start is None else result.old[comment.start : comment.end],
            joined(quote for revision in bearing for quote in revision.new),
            {True: YES, False: NO, None: ""}[ticks.get(index)],
            comment.response,
            "" if comment.start is None else str(comment.start),
            key,
        )


def remark_rows(result: Result, rules: Sequence[Rule], key: str) -> Iterator[RemarkRow]:
    """What the rules say before she has edited any remark, beside her edits."""
    origin, review = Origin.of(result), result.review or Review()
    said = feedback(corrected(replace(result, review=replace(review, remarks=[]))), rules)
    hers = {remark.rule: remark.text for remark in review.remarks}
    listed = [
        (note.rule.name, note.rule.title, note.rule.say, goes_to)
        for notes, goes_to in ((said.for_student, "student"), (said.suggestions, "teacher"))
        for note in notes
    ]
    shown = {name for name, *_ in listed}
    listed += [(name, "", "", "") for name in hers if name not in shown]
    for name, title, remark, goes_to in listed:
        words = hers.get(name)
        action = _action(words, goes_to)
        who = origin.student, _step(origin)
        yield RemarkRow(*who, title, remark, goes_to, action, words or "", name, key)


def _action(her_words: str | None, goes_to: str) -> str:
    if her_words == "":
        return REMOVE
    return PASS_ON if her_words and goes_to == "teacher" else ""


def pair_row(outcome: Outcome, key: str) -> PairRow:
    origin = Origin.of(outcome)
    who = origin.student, origin.section, _step(origin)
    if isinstance(outcome, Failure):
        return PairRow(*who, "", "", "", outcome.error.message, outcome.id, key, pack(outcome))
    review, thesis = outcome.review or Review(), corrected(outcome).thesis
    theses = (joined(thesis.old), joined(thesis.new)) if thesis else ("", "")
    # What a cell shows is left to that cell, so that clearing it takes the correction back.
    shown = {at for at, _, _ in labelled_changes(outcome)} if _has_label_rows(outcome) else set()
    unshown = Review([each for each in review.labels if each.revision not in shown], review.thesis)
    record = replace(outcome, review=unshown if unshown != Review() else None)
    return PairRow(*who, review.note, *theses, "", outcome.id, key, pack(record))
