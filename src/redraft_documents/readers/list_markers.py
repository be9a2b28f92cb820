"""A list's bullets and numbers. One format spells them out and another does not, and a new item
renumbers the rest, so they must never show as a change."""

import re
from collections.abc import Container

from redraft_documents.readers.document import Document, Splice

BULLET = re.compile("[•◦▪▫●○■□‣⁃∙·➢➤❖✓✔\uf020-\uf0ff][^\\S\n]*(?=\\S)")
_COUNT = r"\(?(?P<count>\d{1,2}|[A-Za-z]|[ivx]{2,4}|[IVX]{2,4})(?:\.\)|[.)])"
# These may also be a word, a dash, an initial or a number that ends a sentence.
MARKER = re.compile(
    rf"(?:[o§Ø*–\ufffd-](?=\s+[^\d\s])|{_COUNT})(?:[^\S\n]+(?=\S)|(?=[^\W\d_](?!\.)))"
)

_OPENING = re.compile(r"""^[^\S\n]*|(?<=[^\W\d]{2}[.!?:]) +|(?<=[.!?]["”]) +""", re.MULTILINE)


def has_neighbour(count: str, counts: Container[str | None]) -> bool:
    """Whether an item before or after this one is among `counts`."""
    if count.isdigit():
        neighbours = [str(int(count) + step) for step in (-1, 1)]
    else:
        neighbours = [count[:-1] + chr(ord(count[-1]) + step) for step in (-1, 1)]
        neighbours += [count * 2, count[:-1]]
    return any(each in counts for each in neighbours)


def is_initial(marker: re.Match[str]) -> bool:
    """Whether, by itself, it reads as a name's initial or the `p.` of a page."""
    return marker[0][0].isalpha() and marker[0][1:].strip(" ") == "."


def without_differing_markers(old: Document, new: Document) -> tuple[Document, Document]:
    """Both drafts lose their markers, unless they have the same ones on the same items."""
    found = [_candidates(document.text) for document in (old, new)]
    counts = {marker.groupdict().get("count") for own in found for marker in own}
    markers = [[marker for marker in own if _is_item(marker, counts)] for own in found]
    if [*map(_with_opening, markers[0])] == [*map(_with_opening, markers[1])]:
        return old, new
    old_cuts, new_cuts = ([Splice(*marker.span(), "") for marker in own] for own in markers)
    return old.spliced(old_cuts), new.spliced(new_cuts)


def _candidates(text: str) -> list[re.Match[str]]:
    starts = (opening.end() for opening in _OPENING.finditer(text))
    return [found for at in starts if (found := BULLET.match(text, at) or MARKER.match(text, at))]


def _with_opening(marker: re.Match[str]) -> list[str]:
    return marker.string[marker.start() : marker.end() + 8].split()


def _is_item(marker: re.Match[str], counts: Container[str | None]) -> bool:
    count = marker.groupdict().get("count")
    before = marker.string[max(0, marker.start() - 80) : marker.start()].rstrip(" \t\xa0")
    opens_line = before[-1:] in "\n"
    # After a sentence, `(3)` cites a page or a paragraph.
    if count and has_neighbour(count, counts):
        return opens_line or marker[0][0] != "("
    if not opens_line or is_initial(marker):
        return False
    # A line of wrapped text may open with a dash or a number too, but not after a pause.
    is_dash = marker[0][0] in "-–" and marker.string[marker.end()].islower()
    return before[-2:-1] in "\n.!?:" or not (count or is_dash)
