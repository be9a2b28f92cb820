"""How many printed lines a text takes at most, without knowing the reader's font."""

import re
from collections.abc import Iterator
from itertools import islice, repeat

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
    return 1 + sum(1 for _ in _breaks(text, width)) if text else 0


def shortened(text: str, lines: int, width: float) -> str:
    """Cut to so many lines, with an ellipsis where it was cut."""
    if len(breaks := list(islice(_breaks(text, width), lines))) < lines or not text:
        return text
    kept = text[: breaks[-1]].rstrip()
    while count_lines(f"{kept}…", width) > lines:
        words, _, last = kept.rpartition(" ")
        kept = words if words and len(last) < width / 2 else kept[:-1]
    return f"{kept}…"


def _breaks(text: str, width: float) -> Iterator[int]:
    """Where each line but the first starts."""
    used = 0.0
    for word in _WORD_OR_BREAK.finditer(text):
        if word[0][0] in "\r\n":
            yield word.end()
            used = 0
            continue
        needed = _width(word[0])
        if used and used + needed > width:
            yield word.start()
            used = 0
        if needed <= width:
            used += needed
        else:
            for at, character in enumerate(word[0], word.start()):
                if used + _width(character) > width:
                    yield at
                    used = 0
                used += _width(character)
        used += _WIDTHS[" "]


def _width(word: str) -> float:
    return sum(map(_WIDTHS.get, word, repeat(_WIDEST)))
