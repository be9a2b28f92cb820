"""What a PDF prints around the essay: running heads, page numbers and footnotes."""

import re
from collections import Counter
from statistics import median

from redraft_documents.readers.pdf_reflow import Line, Page, usual_pitch

_INCH = 72
_EDGE_LINES = 3
_DIGITS = re.compile(r"\d+")
_NUMBERED = re.compile(r"(?:.{0,60}[\s|])?[-–]?(\d{1,3})[-–]?(?: ?(?:of|/) ?\d{1,3}| [-–])?")
_NOTE_NUMBER = re.compile(rf"{Line.RAISED}?(\d{{1,3}})")
_RAISED = re.compile(rf"{Line.RAISED}(\d+){Line.RAISED}")


def without_furniture(pages: list[Page]) -> list[Page]:
    pitch = usual_pitch(pages)
    size = median(line.size for page in pages for line in page.lines for _ in line.text.split())
    repeats = Counter(
        signature
        for page in pages
        for signature in {_signature(line) for edge in _edges(page) for line in edge}
    )
    for page in pages:
        head, foot = _edges(page)
        dropped = _running(head, page, repeats) + _running(foot, page, repeats)
        page.lines = [line for line in page.lines if not any(line is gone for gone in dropped)]
    top_of_text = max((line.bottom for line in pages[0].lines), default=0)
    for page in pages:
        _drop_strays(page, pitch, top_of_text)
        _drop_footnotes(page, size)
    return pages


def _edges(page: Page) -> tuple[list[Line], list[Line]]:
    """The outermost lines at the top and at the bottom, each from the edge inward."""
    ordered = sorted(page.lines, key=lambda line: line.bottom)
    head = [line for line in ordered[::-1][:_EDGE_LINES] if line.bottom > page.height - 2 * _INCH]
    return head, [line for line in ordered[:_EDGE_LINES] if line.bottom < 2 * _INCH]


def _signature(line: Line) -> tuple[str, int]:
    return _DIGITS.sub("#", line.text), round(line.bottom / 4)


def _running(edge: list[Line], page: Page, repeats: Counter[tuple[str, int]]) -> list[Line]:
    running = []
    for line in edge:
        numbered = _NUMBERED.fullmatch(line.text)
        in_margin = min(line.bottom, page.height - line.bottom) < 0.85 * _INCH
        is_page_number = numbered and (
            int(numbered[1]) == page.number or (in_margin and len(line.text.split()) <= 4)
        )
        # A line of the essay may happen to end in the number of its page.
        if sum(word.islower() for word in line.text.split()) > 4:
            is_page_number = False
        if not is_page_number and repeats[_signature(line)] < 2:
            break
        running.append(line)
    return running


def _drop_strays(page: Page, pitch: float, top_of_text: float) -> None:
    """Drops a head or foot that no other page repeats, known by the room around it."""
    if len(page.lines) < 2:
        return
    ordered = sorted(page.lines, key=lambda line: line.bottom)
    low, high = ordered[0], ordered[-1]
    is_foot = low.bottom < 1.2 * _INCH and ordered[1].bottom - low.bottom > 3 * pitch
    is_head = high.bottom > max(top_of_text + high.size, page.height - 0.85 * _INCH)
    strays = [low] * (is_foot and not low.ends_sentence) + [high] * (
        is_head and not high.ends_sentence and len(high.text) < 60
    )
    page.lines = [line for line in page.lines if not any(line is gone for gone in strays)]


def _drop_footnotes(page: Page, size: float) -> None:
    """Drops small numbered lines at the foot, and their marks: other readers give no notes."""
    marks = {number for line in page.lines for number in _RAISED.findall(line.text)}
    ordered = sorted(page.lines, key=lambda line: line.bottom)
    notes, ceiling = set(), -1.0
    for line in ordered:
        if line.size > 0.95 * size:
            break
        if (opening := _NOTE_NUMBER.match(line.text)) and opening[1] in marks:
            notes.add(opening[1])
            ceiling = line.bottom
    page.lines = [line for line in page.lines if line.bottom > ceiling]
    for line in page.lines:
        line.text = _RAISED.sub(lambda mark: "" if mark[1] in notes else mark[1], line.text)
    page.lines = [line for line in page.lines if line.text]
