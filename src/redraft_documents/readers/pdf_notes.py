"""A PDF's footnotes and endnotes, which are dropped with their marks: other readers give none."""

import re
from collections.abc import Container, Iterable, Sequence
from itertools import takewhile

from redraft_documents.readers.pdf_lines import NOTE_MARK, Line, Page

_NOTE_NUMBER = re.compile(rf"{Line.RAISED}?({NOTE_MARK.pattern})")
_RAISED = re.compile(rf"{Line.RAISED}(\w+){Line.RAISED}")


def drop_notes(pages: Sequence[Page], size: float) -> None:
    """Notes are small numbered lines at the foot of a page, or at the end of the essay."""
    for page in pages:
        rising = sorted(page.lines, key=lambda line: line.bottom)
        _drop([page], takewhile(lambda line: line.size <= 0.95 * size, rising))
    backward = (line for page in pages[::-1] for line in page.lines[::-1])
    _drop(pages, takewhile(lambda line: line.size <= 0.95 * size, backward))
    _unmark(pages, ())


def _drop(pages: Sequence[Page], small: Iterable[Line]) -> None:
    """Of the `small` lines, from the last one up, those as far as the highest that opens a note."""
    lines = list(small)
    openings = [found[1] if (found := _NOTE_NUMBER.match(line.text)) else None for line in lines]
    # A note's own number may be raised too, and is no mark.
    own = set(lines)
    marks = {
        mark[1]
        for page in pages
        for line in page.lines
        for mark in _RAISED.finditer(line.text)
        if mark.start() or line not in own
    }
    count = max((place for place, number in enumerate(openings, 1) if number in marks), default=0)
    notes = set(lines[:count])
    for page in pages:
        page.lines = [line for line in page.lines if line not in notes]
    _unmark(pages, marks.intersection(openings), keeps_others=True)


def _unmark(pages: Sequence[Page], notes: Container[str], keeps_others: bool = False) -> None:
    """Takes out the marks of these notes. Other raised numbers stay marked, or become text."""

    def rest(mark: re.Match[str]) -> str:
        if mark[1] in notes:
            return ""
        return mark[0] if keeps_others else mark[1]

    for page in pages:
        for line in page.lines:
            line.text = _RAISED.sub(rest, line.text)
        page.lines = [line for line in page.lines if line.text.strip()]
