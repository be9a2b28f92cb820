"""How many printed lines a text takes at most, without knowing the reader's font."""

import re
from collections.abc import Iterator
from itertools import islice, repeat
from math import ceil

# In ems: a little more than the usual sans-serif and serif text faces need.
_WIDTHS = {
    **dict.fromkeys(map(chr, range(0x20, 0x250)), 0.8),
    **dict.fromkeys("abcdeghknopqsuvxyz0123456789?$“”–", 0.57),
    **dict.fromkeys('frt()-/"I', 0.39),
    **dict.fromkeys(" ijl.,;:!'‘’", 0.3),
    **dict.fromkeys("mw", 0.87),
    **dict.fromkeys("MW@%ÆŒæœ", 1.02),
}
_WIDEST = 1.3
_WORD_OR_BREAK = re.compile(r"[^ \r\n]+|\r\n?|\n")


def count_lines(text: str, width: float) -> int:
    if not text:
        return 0
    return 1 if _fits_easily(text, 1, width) else 1 + len([*_breaks(text, width)])


def shortened(text: str, lines: int, width: float) -> str:
    """Cut to so many lines, with an ellipsis where it was cut."""
    if _fits_easily(text, lines, width):
        return text
    breaks = list(islice(_breaks(text, width), lines))
    if len(breaks) < lines:
        return text
    kept = text[: breaks[-1]].rstrip()
    while count_lines(f"{kept}…", width) > lines:
        words, _, last = kept.rpartition(" ")
        kept = words if words and len(last) < width / 2 else kept[:-1]
    return f"{kept}…"


def _fits_easily(text: str, lines: int, width: float) -> bool:
    """Far quicker than wrapping. Two lines in a row hold all but a letter of one full line."""
    if "\n" in text or "\r" in text:
        return False
    return sum(_widths(text)) <= ceil(lines / 2) * (width - _WIDEST)


def _breaks(text: str, width: float) -> Iterator[int]:
    """Where each line but the first starts."""
    widths = _widths(text)
    used = 0.0
    for word in _WORD_OR_BREAK.finditer(text):
        start, end = word.span()
        if text[start] in "\r\n":
            yield end
            used = 0
            continue
        needed = sum(widths[start:end])
        if used and used + needed > width:
            yield start
            used = 0
        if needed <= width:
            used += needed
        else:
            for at in range(start, end):
                if used + widths[at] > width:
                    yield at
                    used = 0
                used += widths[at]
        used += _WIDTHS[" "]


def _widths(text: str) -> list[float]:
    return list(map(_WIDTHS.get, text, repeat(_WIDEST)))
