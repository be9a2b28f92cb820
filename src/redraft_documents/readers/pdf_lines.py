"""A PDF page's printed lines, and where they lie."""

import re
from bisect import bisect_left
from ctypes import c_double, c_ushort
from dataclasses import dataclass, field
from math import hypot
from statistics import median
from typing import ClassVar, NamedTuple

import pypdfium2 as pdfium
from pypdfium2 import raw

from redraft_documents.readers.blocks import mend_surrogates
from redraft_documents.readers.document import UNKNOWN
from redraft_documents.readers.english import commonness

# In points: less than any indent, more than the play in a glyph's box.
TOLERANCE = 6
# Word processors number endnotes in Roman.
NOTE_MARK = re.compile(r"\d{1,3}|[ivx]{1,6}(?![a-z])")

# PDFium writes a hyphen that ends a line as U+0002, with no line break after it.
_SEGMENT = re.compile("[^\\s\x02](?:[^\r\n\x02]*[^\\s\x02])?\x02?")
_SPACE = re.compile(r"[^\S\r\n]+")
# TeX's numbers for its ligatures, which Python would take for white space.
_FALSE_SPACE = re.compile("[\x0b\x0c\x1c-\x1f]")
_BEYOND_ASCII = re.compile(r"[^\x00-\x7f]")
_AFTER_SENTENCE = re.compile(r"""[^\W\d]{2}[.!?]["'”’)]*$|\)\.$""")
_SENTENCE_END = re.compile(r"""[.!?:]["'”’)\]]*$""")
# As a share of the type's size: more than any one space, less than the padding of two cells.
_WIDE_GAP = 0.75
_MOST_DROP_CAPS = 20


class Gap(NamedTuple):
    left: float
    right: float


@dataclass(eq=False)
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
    # One for each tab in the text, which stands where words lie far apart.
    gaps: list[Gap] = field(default_factory=list)
    # Whether it opens or closes a paragraph, where a list or a table has settled that.
    opens: bool | None = None
    closes: bool = False
    # The right edge of its column, on a page that has several.
    margin: float | None = None

    @classmethod
    def raised(cls, digits: str) -> str:
        return f"{cls.RAISED}{digits}{cls.RAISED}"

    @property
    def ends_sentence(self) -> bool:
        return _SENTENCE_END.search(self.text[-6:]) is not None

    def runs_on(self, after: "Line") -> bool:
        """Whether the break after this line plainly falls inside a sentence."""
        return not self.ends_sentence and after.text[0].islower() and len(self.text) > 25

    def leaves_room(self, after: "Line", margin: float) -> bool:
        """Whether the next line's first word would have fitted on this one."""
        return self.right + after.first_word + 0.5 * self.size < margin

    def parts(self) -> list["Line"]:
        """The line cut at its wide gaps."""
        if not self.gaps:
            return [self]
        lefts = [self.left, *(gap.right for gap in self.gaps)]
        rights = [*(gap.left for gap in self.gaps), self.right]
        parts = []
        for text, left, right in zip(self.text.split("\t"), lefts, rights, strict=True):
            if words := text.split():
                first_word = (right - left) * len(words[0]) / len(text)
                parts.append(Line(text.strip(), left, right, self.bottom, self.size, first_word))
        parts[0].first_word, parts[0].opens = self.first_word, self.opens
        return parts

    def extend(self, after: "Line") -> None:
        if NOTE_MARK.fullmatch(self.text) and self.size < 0.8 * after.size:
            self.text = self.raised(self.text)
        is_mark = NOTE_MARK.fullmatch(after.text) and after.size < 0.8 * self.size
        width = (after.left - self.right) / self.size if self.size else 0
        if width > _WIDE_GAP:
            self.gaps.append(Gap(self.right, after.left))
        gap = "\t" if width > _WIDE_GAP else " " if width > 0.15 else ""
        self.text += gap + (self.raised(after.text) if is_mark else after.text)
        self.gaps += after.gaps
        self.right = after.right
        if after.size > self.size:
            self.size, self.bottom = after.size, after.bottom


@dataclass
class Page:
    number: int
    height: float
    lines: list[Line]


class _Spaces(NamedTuple):
    """A page's spaces in order: where each starts in its text, and where it lies."""

    starts: list[int]
    gaps: list[Gap]

    def between(self, start: int, end: int) -> "_Spaces":
        own = slice(bisect_left(self.starts, start), bisect_left(self.starts, end))
        return _Spaces(self.starts[own], self.gaps[own])


def layer_text(layer: pdfium.PdfTextPage) -> str:
    """A character's place in this text is its index in the layer."""
    handle, count = layer.raw, layer.count_chars()
    # Asked for all at once, PDFium is ten times as quick. But it then leaves out control codes,
    # which shifts the rest, and replaces some others. So what is in doubt is asked for alone.
    codes = (c_ushort * (count + 1))()
    is_whole = raw.FPDFText_GetText(handle, 0, count, codes) == len(codes)
    text = "".join(map(chr, codes[:count])) if is_whole else UNKNOWN * count
    text = _BEYOND_ASCII.sub(lambda at: chr(raw.FPDFText_GetUnicode(handle, at.start())), text)
    return _FALSE_SPACE.sub(lambda code: chr(0xE000 + ord(code[0])), text)


def find_lines(layer: pdfium.PdfTextPage, text: str) -> list[Line]:
    lines: list[Line] = []
    text, spaces = _measure_spaces(layer, text)
    segments = [_measure(layer, segment, spaces) for segment in _SEGMENT.finditer(text)]
    for line in _with_drop_caps(segments):
        if lines and _continues(lines[-1], line):
            lines[-1].extend(line)
        else:
            lines.append(line)
    return lines


def _measure_spaces(layer: pdfium.PdfTextPage, text: str) -> tuple[str, _Spaces]:
    """The text with the line breaks that PDFium misses in narrow tables, and where spaces lie."""
    handle, measure = layer.raw, raw.FPDFText_GetLooseCharBox
    before, after = raw.FS_RECTF(), raw.FS_RECTF()
    spaces = _Spaces([], [])

    def between_words(space: re.Match[str]) -> str:
        start, end = space.span()
        measure(handle, start - 1, before)
        measure(handle, end, after)
        spaces.starts.append(start)
        spaces.gaps.append(Gap(before.right, after.left))
        is_new_line = after.right < before.left and after.top < (before.top + before.bottom) / 2
        return ("\n" if is_new_line else " ") * (end - start)

    return _SPACE.sub(between_words, text), spaces


def _measure(layer: pdfium.PdfTextPage, segment: re.Match[str], spaces: _Spaces) -> Line:
    text, (start, end) = segment[0], segment.span()
    # Any one character may be a note's raised number, so the largest of three counts.
    middle = start + len(text[: len(text) // 2 + 1].rstrip()) - 1
    # An opening capital may be a drop cap.
    first = start + 1 if text[0].isupper() and text[1:2].isalpha() else start
    size, baseline = max(_type_of(layer, index) for index in (first, max(first, middle), end - 1))
    # In justified text PDFium may imagine a space before the hyphen.
    if text.endswith(" -") and raw.FPDFText_IsGenerated(layer, end - 2):
        gap = layer.get_charbox(end - 1)[0] - layer.get_charbox(end - 3)[2]
        text = text[:-2] + "-" if gap < 0.25 * size else text
    gaps = _wide_gaps(text, start, spaces, size)
    for place in gaps:
        text = f"{text[:place]}\t{text[place + 1 :]}"

    def mark(number: re.Match[str]) -> str:
        is_small = _type_of(layer, start + number.start())[0] < 0.8 * size
        return Line.raised(number[0]) if is_small else number[0]

    left = layer.get_charbox(start)[0]
    return Line(
        text=mend_surrogates(NOTE_MARK.sub(mark, text).replace("\x02", "-")),
        left=left,
        right=layer.get_charbox(end - 1)[2],
        bottom=baseline,
        size=size,
        first_word=layer.get_charbox(start + len(text.split(maxsplit=1)[0]) - 1)[2] - left,
        gaps=list(gaps.values()),
    )


def _wide_gaps(text: str, start: int, spaces: _Spaces, size: float) -> dict[int, Gap]:
    """By their place in a line's text, which begins at `start` of the page's."""
    own = spaces.between(start, start + len(text) - 1)
    widths = [right - left for left, right in own.gaps]
    wide = _WIDE_GAP * size
    if max(widths, default=0) <= wide:
        return {}
    # Justifying widens all the spaces of a sentence alike.
    if sum(word.isalpha() for word in text.split()) > 3 and median(widths) < 3 * size:
        wide = max(wide, 1.4 * min(widths))
    found = {}
    for at, gap, width in zip(own.starts, own.gaps, widths, strict=True):
        place = at - start
        # Typists leave two or three spaces after a sentence.
        is_typed = width <= 2.2 * size and _AFTER_SENTENCE.search(text[max(0, place - 6) : place])
        if width > wide and not is_typed:
            found[place] = gap
    return found


def _type_of(layer: pdfium.PdfTextPage, index: int) -> tuple[float, float]:
    """A character's printed size and baseline. Its box would vary with the letter."""
    handle, matrix, x, y = layer.raw, raw.FS_MATRIX(), c_double(), c_double()
    raw.FPDFText_GetMatrix(handle, index, matrix)
    raw.FPDFText_GetCharOrigin(handle, index, x, y)
    return abs(raw.FPDFText_GetFontSize(handle, index)) * hypot(matrix.c, matrix.d), y.value


def _with_drop_caps(lines: list[Line]) -> list[Line]:
    """A drop cap, whenever it is drawn, opens the highest of the lines beside it."""
    smallest = min((line.size for line in lines), default=0)
    letters = [line for line in lines if len(line.text) <= 2 and line.text[-1].isupper()]
    taken = set()
    for cap in [line for line in letters if line.size > 1.6 * smallest][:_MOST_DROP_CAPS]:
        beside = [
            line
            for line in lines
            if cap.size > 1.6 * line.size
            and -1 < line.left - cap.right < 0.5 * cap.size
            and -1 < line.bottom - cap.bottom < cap.size
        ]
        if first := max(beside, key=lambda line: line.bottom, default=None):
            first.text = _with_initial(cap.text, first.text)
            taken.add(cap)
    return [line for line in lines if line not in taken]


def _with_initial(initial: str, text: str) -> str:
    """`A` and `I` may be words by themselves."""
    rest = text.split()[0].rstrip(",.:;")
    is_word = initial[-1] in "AI" and commonness(rest) > commonness(initial[-1] + rest)
    return f"{initial} {text}" if is_word else initial + text


def _continues(line: Line, after: Line) -> bool:
    """PDFium also breaks the line at a raised number or a change of font."""
    is_level = abs(line.bottom - after.bottom) < 0.6 * max(line.size, after.size)
    return is_level and after.left > line.right - line.size
