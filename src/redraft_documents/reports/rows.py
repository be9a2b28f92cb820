"""Two drafts as the rows of a side-by-side view."""

from collections import deque
from collections.abc import Iterator
from dataclasses import dataclass

from markupsafe import Markup, escape

from redraft_core.changes import word_count
from redraft_core.records import Result, Revision
from redraft_documents.reports.changes import Side, counts, stretches
from redraft_documents.reports.paragraphing import paragraph_openers

_TAGS: dict[Side, str] = {"old": "del", "new": "ins"}


@dataclass
class Row:
    """A change, a run of unchanged sentences, or the gap that a moved sentence left."""

    revision: Revision
    # The revision's place in the result, by which rows link to each other.
    number: int
    old: Markup
    new: Markup
    words: int
    opens_paragraph: bool
    is_vacated: bool = False

    @property
    def kind(self) -> str:
        if counts(self.revision):
            return self.revision.category or "surface"
        return "same" if self.revision.part == "body" else "aside"


def side_by_side(result: Result) -> list[Row]:
    rows: list[Row] = []
    for row in _in_reading_order(result):
        if rows and rows[-1].opens_paragraph and _is_one_opening(rows[-1], row):
            row.opens_paragraph = False
        if rows and _runs_together(rows[-1], row):
            rows[-1].old += " " + row.old
            rows[-1].new += " " + row.new
            rows[-1].words += row.words
        else:
            rows.append(row)
    return rows


def marked(result: Result, revision: Revision, side: Side) -> Markup:
    tag = _TAGS[side]
    pieces = [
        f"<{tag}>{escape(text)}</{tag}>" if is_edited else escape(text)
        for text, is_edited in stretches(result, revision, side)
        if text
    ]
    return Markup("".join(pieces))


def _is_one_opening(row: Row, after: Row) -> bool:
    """Whether one row opens a paragraph in one draft alone, and the next opens it in the other."""
    return (not row.new and bool(after.new)) or (not row.old and not after.new)


def _runs_together(row: Row, after: Row) -> bool:
    both_same = row.revision.operation == after.revision.operation == "nochange"
    return both_same and row.kind == after.kind and not after.opens_paragraph


def _in_reading_order(result: Result) -> Iterator[Row]:
    numbered = list(enumerate(result.revisions))
    old_openers = paragraph_openers(result.old, [q for r in result.revisions for q in r.old])
    new_openers = paragraph_openers(result.new, [q for r in result.revisions for q in r.new])
    moves = [(number, each) for number, each in numbered if each.operation == "move"]
    waiting = deque(sorted(moves, key=lambda move: move[1].old[0].start))

    def vacated(before: int) -> Iterator[Row]:
        while waiting and waiting[0][1].old[0].start < before:
            number, move = waiting.popleft()
            old = marked(result, move, "old")
            opens = move.old[0].start in old_openers
            yield Row(move, number, old, Markup(), words=0, opens_paragraph=opens, is_vacated=True)

    for number, revision in numbered:
        has_moved = revision.operation == "move"
        if revision.old and not has_moved:
            yield from vacated(revision.old[0].start)
        first = (revision.new or revision.old)[0]
        opens = first.start in (new_openers if revision.new else old_openers)
        old = Markup() if has_moved else marked(result, revision, "old")
        words = word_count(revision.new or revision.old)
        yield Row(revision, number, old, marked(result, revision, "new"), words, opens)
    yield from vacated(len(result.old))
