"""Joining printed lines: `capabili-/ties` loses its hyphen and `self-/driving` keeps it."""

import re
from collections.abc import Container
from functools import cache

_WORD = re.compile(r"[^\W\d_]+(?:-[^\W\d_]+)*")
_BROKEN = re.compile(r"(?<![^\W\d_])([^\W\d_]+)[-‐]\n([^\W\d_]+)")
# Lines also break, with no space to put back, beside a dash and inside a number or an address.
_TIGHT = re.compile(r"(?<=\S[-‐–—/])\n|\n(?=—\S)")


def join_lines(paragraphs: list[list[str]]) -> list[str]:
    texts = ["\n".join(lines).replace("\u00ad\n", "") for lines in paragraphs]
    whole = "\n\n".join(texts).lower()
    seen = set(_WORD.findall(_BROKEN.sub(" ", whole)))
    is_soft = {(start, end): _is_soft(start, end, seen) for start, end in _BROKEN.findall(whole)}
    # Word processors hyphenate only when told to, so one sure case decides the doubtful ones.
    hyphenates = any(is_soft.values())

    def mend(broken: re.Match[str]) -> str:
        soft = is_soft.get((broken[1].lower(), broken[2].lower()))
        return broken[1] + ("" if (hyphenates if soft is None else soft) else "-") + broken[2]

    return [_TIGHT.sub("", _BROKEN.sub(mend, text)).replace("\n", " ") for text in texts]


def _is_soft(start: str, end: str, seen: set[str]) -> bool | None:
    """Whether the typesetter made the hyphen, by the essay's own words and then the language's."""
    if f"{start}-{end}" in seen:
        return False
    if start + end in seen:
        return True
    english = _english()
    are_words = start in english and end in english
    if start + end not in english:
        return False if are_words else None
    # Writers spell "pre-existing" and "every-day" with a hyphen too.
    return None if are_words or start in ("pre", "non", "anti", "co", "semi", "multi") else True


@cache
def _english() -> Container[str]:
    from spellchecker import SpellChecker

    return SpellChecker().word_frequency.dictionary
