"""A PDF's printed lines, run together into paragraphs again."""

import re
from collections import Counter
from dataclasses import dataclass
from itertools import groupby, pairwise
from typing import ClassVar

from redraft_documents.readers.blocks import BREAK, join_blocks
from redraft_documents.readers.hyphens import join_lines

_SENTENCE_END = re.compile(r"""[.!?:]["'”’)\]]*$""")
_BULLET = re.compile("^[•◦▪●○■\uf0a7\uf0b7]\\s*")
# In points: less than any indent, more than the play in a glyph's box.
_TOLERANCE = 6


@dataclass
class Line:
    """One printed line. Lengths are in points, from the page's lower left corner."""

    # Stands on both sides of a number in small type, until it is known whether that marks a note.
    RAISED: ClassVar[str] = "\ufdd0"

    text: str
    left: float
    right: float
    bottom: float
    size: float
    first_word: float

    @classmethod
    def raised(cls, digits: str) -> str:
        return f"{cls.RAISED}{digits}{cls.RAISED}"

    @property
    def ends_sentence(self) -> bool:
        return _SENTENCE_END.search(self.text[-6:]) is not None

    def extend(self, after: "Line") -> None:
        if self.text.isdigit() and self.size < 0.8 * after.size:
            self.text = self.raised(self.text)
        is_mark = after.text.isdigit() and after.size < 0.8 * self.size
        gap = " " if after.left - self.right > 0.15 * self.size else ""
        self.text += gap + (self.raised(after.text) if is_mark else after.text)
        self.right = after.right
        if after.size > self.size:
            self.size, self.bottom = after.size, after.bottom


@dataclass
class Page:
    number: int
    height: float
    lines: list[Line]


def usual_pitch(pages: list[Page]) -> float:
    """The distance from line to line inside a paragraph."""
    pitches = Counter(
        round(line.bottom - after.bottom)
        for page in pages
        for line, after in pairwise(page.lines)
        if _runs_on(line, after)
    )
    return pitches.most_common(1)[0][0] if pitches else float("inf")


def reflow(pages: list[Page]) -> str:
    lines = [line for page in pages for line in page.lines]
    if not lines:
        return ""
    pitch = usual_pitch(pages)
    margins = _right_margins(lines)
    paragraphs, opener = [[lines[0].text]], lines[0]
    for (line, after), margin in zip(pairwise(lines), margins, strict=False):
        if _ends_paragraph(line, after, line is opener, margin, pitch):
            paragraphs.append([])
            opener = after
        paragraphs[-1].append(after.text)
    return join_blocks(_BULLET.sub("", text) + BREAK for text in join_lines(paragraphs))


def _runs_on(line: Line, after: Line) -> bool:
    return not line.ends_sentence and after.text[0].islower() and len(line.text) > 25


def _right_margins(lines: list[Line]) -> list[float]:
    """Each line's right margin: the page's, or that of the block quotation that it is in."""
    rights = sorted(line.right for line in lines)
    # One long address may stick out past the margin.
    widest = rights[-1 - len(rights) // 50]
    leftmost = min(line.left for line in lines)
    margins: list[float] = []
    for _, level in groupby(lines, key=lambda line: round(line.left / _TOLERANCE)):
        run = list(level)
        is_inset = run[0].left > leftmost + _TOLERANCE
        is_block = is_inset and any(_runs_on(line, after) for line, after in pairwise(run))
        margins += [max(line.right for line in run) if is_block else widest] * len(run)
    return margins


def _ends_paragraph(line: Line, after: Line, is_first: bool, margin: float, pitch: float) -> bool:
    if _BULLET.match(after.text):
        return True
    if _runs_on(line, after):
        return False
    had_room = line.right + after.first_word + 0.5 * line.size < margin
    is_spaced = line.bottom - after.bottom > 1.12 * pitch + 1
    if had_room or is_spaced or abs(line.size - after.size) > 0.2 * line.size:
        return True
    is_heading = after.text[-1].isalpha() and after.right - after.left < (margin - line.left) / 2
    if line.ends_sentence and is_heading:
        return True
    # In mid-sentence under a first line, an indent is a hanging one, as in a list of sources.
    return after.left > line.left + _TOLERANCE and (line.ends_sentence or not is_first)
