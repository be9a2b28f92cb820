"""Where a draft's paragraphs lie: one a line, unless the lines were wrapped at a margin."""

import re
from itertools import pairwise
from statistics import median_low
from typing import NamedTuple

SENTENCE_END = re.compile(r"""[.!?…:]["'”’)\]]*$""")

# The tab after a list's bullet or number parts no cells.
_ROW = re.compile(r"(?:\w|\S{4}|\s\S+) *\t")
_CELL = re.compile(r"\S(?:[^\t]*\S)?")

# A margin outside this range is no margin: such lines are list items or whole paragraphs.
_NARROWEST, _WIDEST = 20, 200
# The share of a wrapped text that lies in lines which stop in mid-sentence is at least this.
_WRAPPED_SHARE = 0.25


class _Line(NamedTuple):
    start: int
    text: str
    indent: int
    blanks_before: int

    @property
    def width(self) -> int:
        return self.indent + len(self.text)

    @property
    def ends_sentence(self) -> bool:
        return SENTENCE_END.search(self.text[-6:]) is not None


def find_paragraphs(text: str) -> list[tuple[int, int]]:
    """Start and end of each paragraph, without the white space around it."""
    lines = _lines(text)
    run_ons = [(line, after) for line, after in pairwise(lines) if _runs_on(line, after)]
    in_run_ons = sum(len(line.text) for line, _ in run_ons)
    is_wrapped = in_run_ons > _WRAPPED_SHARE * sum(len(line.text) for line in lines)
    wrapping = _Wrapping(run_ons) if is_wrapped else None
    spans: list[tuple[int, int]] = []
    for index, line in enumerate(lines):
        joins = index and wrapping and wrapping.joins(lines[index - 1], line)
        start = spans.pop()[0] if joins else line.start
        spans.append((start, line.start + len(line.text)))
    return _with_cells(text, spans) if "\t" in text else spans


def _with_cells(text: str, spans: list[tuple[int, int]]) -> list[tuple[int, int]]:
    """Rows of a table that was typed with tabs give a paragraph a cell, as any other table does."""
    are_rows = [
        end - start <= _WIDEST and bool(_ROW.search(text[start:end])) for start, end in spans
    ]
    found = []
    for index, span in enumerate(spans):
        in_table = are_rows[index] and sum(are_rows[max(0, index - 1) : index + 2]) > 1
        found += [cell.span() for cell in _CELL.finditer(text, *span)] if in_table else [span]
    return found


def _lines(text: str) -> list[_Line]:
    lines = []
    offset = blanks = 0
    for raw in text.splitlines(keepends=True):
        if content := raw.strip():
            indent = len(raw) - len(raw.lstrip())
            lines.append(_Line(offset + indent, content, indent, blanks))
        blanks = 0 if content else blanks + 1
        offset += len(raw)
    return lines


def _runs_on(line: _Line, after: _Line) -> bool:
    """Whether the break between two lines plainly falls inside a sentence."""
    return (
        _NARROWEST <= len(line.text) <= _WIDEST
        and not line.ends_sentence
        and (after.text[0].islower() or (line.text.isupper() and after.text.isupper()))
    )


def _reach(line: _Line, after: _Line) -> int:
    """How wide the line would be with the next word on it."""
    return line.width + 1 + len(after.text.split(maxsplit=1)[0])


class _Wrapping:
    """How a text was wrapped, learnt from the breaks that fall inside its sentences."""

    def __init__(self, run_ons: list[tuple[_Line, _Line]]) -> None:
        self.blanks = median_low(after.blanks_before for _, after in run_ons)
        self.indent = median_low(after.indent for _, after in run_ons)
        widths = sorted(line.width for line, _ in run_ons)
        reaches = sorted(_reach(line, after) for line, after in run_ons)
        strays = len(run_ons) // 10
        self.margin = widths[-1 - strays]
        # Text copied from a page was wrapped by its printed width, so its lines vary in length.
        is_exact = reaches[strays] > self.margin
        self.full = self.margin if is_exact else 0.9 * reaches[strays]

    def joins(self, line: _Line, after: _Line) -> bool:
        if after.blanks_before > self.blanks:
            return False
        if _runs_on(line, after):
            return True
        if _reach(line, after) < self.full:
            return False
        if not line.ends_sentence:
            return after.text[0].islower() or after.indent <= max(self.indent, line.indent)
        is_unwrapped = max(line.width, after.width) > 1.5 * self.margin
        is_heading = after.width < self.margin / 2 and after.text[-1].isalnum()
        return not (after.indent > self.indent or is_unwrapped or is_heading)
