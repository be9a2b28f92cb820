"""What a PDF prints around the essay: running heads, page numbers and notes."""

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import pairwise
from statistics import median

from redraft_documents.readers.pdf_lines import Line, Page
from redraft_documents.readers.pdf_notes import drop_notes
from redraft_documents.readers.pdf_reflow import usual_pitch

_INCH = 72
# With the usual margins of an inch, no line of the essay is nearer to the edge.
_MARGIN = 0.95 * _INCH
_EDGE_LINES = 3
_COUNTER = re.compile(r"(?<!\d)\d{1,3}(?!\d)")
_NUMBERED = re.compile(r"(.{0,60}?[\s|])??[-–]?(\d{1,3})[-–]?(?: ?(?:of|/) ?\d{1,3}| [-–])?")
_PAGE_WORD = re.compile(r"\W*(?:page|pg|p)?\W*", re.IGNORECASE)
# What browsers print at the edges, beside the page's title.
_STAMP = re.compile(r"\w://|^about:|\b\d{1,4}[/.-]\d\d?[/.-]\d{2,4},? \d\d?[:.]\d\d")

_Signature = tuple[str, int]


def without_furniture(pages: list[Page]) -> list[Page]:
    size = median(line.size for page in pages for line in page.lines for _ in line.text.split())
    edges = [edge for page in pages for edge in _edges(page)]
    repeats = Counter(
        signature
        for edge in edges
        for signature in {each for line in edge.lines for each in _signatures(line, edge.page)}
    )
    # A title page may have no head, and left and right pages may have their own.
    layout = _Layout(size, _pitch(pages, size), repeats, max(2, (len(pages) - 1) // 2))
    head = layout.furniture(edges[0])
    layout.top_of_text = max(
        (each.bottom for each in pages[0].lines if each not in head), default=0
    )
    furniture = {line for edge in edges for line in layout.furniture(edge)}
    for page in pages:
        page.lines = [line for line in page.lines if line not in furniture]
    drop_notes(pages, size)
    return pages


@dataclass
class _Edge:
    """The outermost lines at a page's top or bottom, from the edge inward."""

    page: Page
    is_top: bool
    lines: list[Line]
    # The room between each line and the next one inward.
    rooms: list[float]

    def depth(self, line: Line) -> float:
        return self.page.height - line.bottom if self.is_top else line.bottom


def _edges(page: Page) -> Iterator[_Edge]:
    rising = sorted(page.lines, key=lambda line: line.bottom)
    for is_top, ordered in ((True, rising[::-1]), (False, rising)):
        rooms = [abs(a.bottom - b.bottom) for a, b in pairwise(ordered[: _EDGE_LINES + 1])]
        edge = _Edge(page, is_top, [], [*rooms, 0])
        edge.lines = [line for line in ordered[:_EDGE_LINES] if edge.depth(line) < 2 * _INCH]
        yield edge


def _pitch(pages: list[Page], size: float) -> float:
    """With no wrapped line to measure, that of the closest lines, and at most double spacing."""
    steps = (a.bottom - b.bottom for page in pages for a, b in pairwise(page.lines))
    closest = min((step for step in steps if size < step < 2.4 * size), default=2.4 * size)
    return pitch if (pitch := usual_pitch(pages)) < float("inf") else closest


def _signatures(line: Line, page: Page) -> Iterator[_Signature]:
    """Two lines share one if they are the same but for a number that counts the pages."""
    level = round(line.bottom / 4)
    yield line.text, level
    for number in list(_COUNTER.finditer(line.text))[-8:]:
        counted = f"\0{int(number[0]) - page.number}\0"
        yield line.text[: number.start()] + counted + line.text[number.end() :], level


@dataclass
class _Layout:
    size: float
    pitch: float
    repeats: Counter[_Signature]
    fewest_repeats: int
    top_of_text: float = float("inf")

    def furniture(self, edge: _Edge) -> list[Line]:
        """Lines that look like a head or foot, if they also stand apart from the essay."""
        count = 0
        for place, (line, room) in enumerate(zip(edge.lines, edge.rooms, strict=False), 1):
            in_margin = edge.depth(line) < _MARGIN
            is_apart = room > (1.15 if in_margin else 1.3) * self.pitch or (in_margin and not room)
            if self._is_repeated(line, edge.page) or self._is_print_stamp(line, edge):
                count = place if is_apart or in_margin else count
            elif self._is_page_number(line, edge) or self._is_stray(line, edge, room):
                is_bare = _PAGE_WORD.fullmatch(_COUNTER.sub("", line.text))
                count = place if is_apart or is_bare else count
            else:
                break
        return edge.lines[:count]

    def _is_repeated(self, line: Line, page: Page) -> bool:
        return any(self.repeats[each] >= self.fewest_repeats for each in _signatures(line, page))

    def _is_print_stamp(self, line: Line, edge: _Edge) -> bool:
        is_small = line.size < 0.9 * self.size and bool(line.gaps or not line.ends_sentence)
        return edge.depth(line) < 0.55 * _INCH and (is_small or bool(_STAMP.search(line.text)))

    def _is_page_number(self, line: Line, edge: _Edge) -> bool:
        if not (numbered := _NUMBERED.fullmatch(line.text.replace(Line.RAISED, ""))):
            return False
        words, is_own = (numbered[1] or "").split(), int(numbered[2]) == edge.page.number
        is_bare = bool(_PAGE_WORD.fullmatch("".join(words)))
        if edge.depth(line) < 0.85 * _INCH:
            return is_bare or (is_own and sum(map(str.islower, words)) <= 4)
        # Deeper in the page, `Reason 2` is a heading, unless it is set off to the right.
        is_off = line.left > 4 * _INCH or bool(line.gaps)
        return is_own and (is_off or is_bare)

    def _is_stray(self, line: Line, edge: _Edge, room: float) -> bool:
        """A head or foot that no other page repeats."""
        if line.ends_sentence or len(edge.page.lines) < 2:
            return False
        if edge.is_top:
            is_high = line.bottom > self.top_of_text + line.size and edge.depth(line) < 0.85 * _INCH
            return is_high and len(line.text) < 60
        return edge.depth(line) < _MARGIN and room > 3 * self.pitch
