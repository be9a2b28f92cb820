"""Characters that a file does not name. The other draft usually shows what they were."""

import re
from collections.abc import Iterator, Mapping

from rapidfuzz.distance import Indel

from redraft_documents.readers.document import UNKNOWN, Document, Splice

LOST_LETTERS = "lost_letters"
# Letters that fonts draw as one shape, the longest first.
LIGATURES = ("ffi", "ffl", "tti", "ttf", "ti", "tt", "tf", "ft", "fi", "fl", "ff", "Th")

# What an encoding or a font may fail to name, besides ligatures.
_NAMELESS = re.compile(r"[^\x00-\x7f]|['\"]")
_WORD = re.compile(r"\S+")
# With no letter beside it, it was a symbol, and the words are whole without it.
_LONE_UNKNOWN = re.compile(rf" ?(?<![\w{UNKNOWN}]){UNKNOWN}+(?![\w{UNKNOWN}])")
# In words. A longer passage that differs throughout was rewritten.
_LONGEST_PASSAGE = 40
_LONGEST_WORD = 30


def warn_of_unknown(document: Document, name: str) -> Document:
    if UNKNOWN not in document.text:
        return document
    return document.having_lost([UNKNOWN], UNKNOWN).warn(
        LOST_LETTERS,
        f"{name} has letters or symbols that its font or encoding does not name. Redraft takes "
        "them from the other draft where it can, so a change to one may be missed.",
    )


def restored(document: Document, other: Document) -> Document:
    """With each word that lost letters taken from the same place in the other draft."""
    if not document.lost:
        return document
    return document.spliced(_restorations(document, other.text.split())).sub(_LONE_UNKNOWN, "")


def _restorations(document: Document, others: list[str]) -> Iterator[Splice]:
    own = list(_WORD.finditer(document.text))
    own_start = other_start = 0
    for same in Indel.opcodes([word[0] for word in own], others).as_matching_blocks():
        words, wholes = own[own_start : same.a], others[other_start : same.b]
        own_start, other_start = same.a + same.size, same.b + same.size
        if not 0 < len(words) <= _LONGEST_PASSAGE:
            continue
        start, end = words[0].start(), words[-1].end()
        for whole in wholes[:_LONGEST_PASSAGE]:
            damaged = _damaged(whole, document.lost)
            if damaged and (found := damaged.search(document.text, start, end)):
                yield Splice(*found.span(), whole)
                start = found.end()


def _damaged(word: str, lost: Mapping[str, str]) -> re.Pattern[str] | None:
    """What the word may look like with letters lost; None if it has none to lose."""
    joined = [each for each in LIGATURES if each in lost and each in word]
    if len(word) > _LONGEST_WORD or UNKNOWN in word or not (joined or _NAMELESS.search(word)):
        return None

    def stand_in(letters: re.Match[str]) -> str:
        if letters[0] in joined:
            one = f"(?:{lost[letters[0]]})"
            # Of three letters, a font may join any two.
            return f"{letters[0][0]}?{one}{letters[0][2]}?" if len(letters[0]) == 3 else one
        is_nameless = _NAMELESS.match(letters[0])
        return f"[{letters[0]}{UNKNOWN}]" if is_nameless else re.escape(letters[0])

    pattern = re.sub("|".join([*joined, "."]), stand_in, word)
    return re.compile(rf"(?<!\S)(?=\S){pattern}(?<=\S)(?!\S)")
