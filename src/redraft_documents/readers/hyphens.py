"""Joining printed lines: `capabili-/ties` loses its hyphen and `self-/driving` keeps it."""

import re

from redraft_documents.readers.english import commonness

_PREFIXES = ("pre", "non", "anti", "co", "semi", "multi")
_WORD = re.compile(r"[^\W\d_]+(?:-[^\W\d_]+)*")
_AT_LINE_END = re.compile(r"[-‐]\n")
_BROKEN = re.compile(r"(?<![^\W\d_])([^\W\d_]++)[-‐]\n([^\W\d_]+)")
# As in `short- and long-term` and `two- to three-hour`, but not in `how-to guide`.
_SUSPENDED = re.compile(
    r"(?<![^\W\d_])([^\W\d_]++|\d)([-‐])\n(?=(and|n?or|&)\s|(to|through|versus)\s\w+-)"
)
# Lines also break, with no space to put back, beside a dash and inside a number or an address.
_TIGHT = re.compile(r"\n(?:(?<=\S[-‐–—/]\n)|(?=—\S))")


def join_lines(paragraphs: list[list[str]]) -> list[str]:
    texts = ["\n".join(lines).replace("\u00ad\n", "") for lines in paragraphs]
    if any(map(_AT_LINE_END.search, texts)):
        texts = _with_words_joined(texts)
    return [_TIGHT.sub("", text).replace("\n", " ") for text in texts]


def _with_words_joined(texts: list[str]) -> list[str]:
    texts = [_SUSPENDED.sub(_keep_apart, text) for text in texts]
    whole = "\n\n".join(texts).lower()
    seen = set(_WORD.findall(_BROKEN.sub(" ", whole)))
    is_soft = {(start, end): _is_soft(start, end, seen) for start, end in _BROKEN.findall(whole)}
    # Word processors hyphenate only when told to, so one sure case decides the doubtful ones.
    hyphenates = any(is_soft.values())

    def mend(broken: re.Match[str]) -> str:
        soft = is_soft.get((broken[1].lower(), broken[2].lower()))
        loses_hyphen = hyphenates if soft is None else soft
        return broken[1] + ("" if loses_hyphen else "-") + broken[2]

    return [_BROKEN.sub(mend, text) for text in texts]


def _keep_apart(found: re.Match[str]) -> str:
    start, hyphen, end = found[1], found[2], found[3] or found[4]
    is_one_word = commonness(start + end) and start.lower() not in _PREFIXES
    return found[0] if is_one_word else f"{start}{hyphen} "


def _is_soft(start: str, end: str, seen: set[str]) -> bool | None:
    """Whether the typesetter made the hyphen, by the essay's own words and then the language's."""
    if f"{start}-{end}" in seen:
        return False
    if start + end in seen:
        return True
    are_words = commonness(start) and commonness(end)
    if not commonness(start + end):
        return False if are_words else None
    # Writers spell "pre-existing" and "every-day" with a hyphen too.
    return None if are_words or start in _PREFIXES else True
