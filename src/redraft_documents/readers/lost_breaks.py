"""Paragraph breaks that a printed page could not show. The other draft says whether they are."""

import re

from redraft_documents.readers.document import Document, Seam

_WORDS = 2
_LONGEST_WRAPPED = 120
_AFTER_SENTENCE = re.compile(r"""(?<=[.!?:"'”’)\]])\s+(?=\S)""")


def seam(before: str, after: str) -> Seam:
    """A place between two texts, known by the words on either side."""
    return " ".join(before[-80:].split()[-_WORDS:]), " ".join(after[:80].split()[:_WORDS])


def with_breaks_of(other: Document, document: Document) -> Document:
    """A doubtful place is a break if the other draft has one before the same words."""
    if not document.doubtful_breaks:
        return document
    breaks = [_seam_at(gap) for gap in _AFTER_SENTENCE.finditer(other.text) if _is_break(gap)]
    joins = {_seam_at(gap) for gap in _AFTER_SENTENCE.finditer(other.text) if not _is_break(gap)}
    # The words on one side may have been revised.
    known = {*breaks, *((None, after) for _, after in breaks)} - {(None, each[1]) for each in joins}

    def settled(gap: re.Match[str]) -> str:
        place = _seam_at(gap)
        is_break = place in document.doubtful_breaks and {place, (None, place[1])} & known
        return "\n\n" if is_break else gap[0]

    return document.sub(_AFTER_SENTENCE, settled)


def _seam_at(gap: re.Match[str]) -> Seam:
    text, start, end = gap.string, gap.start(), gap.end()
    return seam(text[max(start - 80, 0) : start], text[end : end + 80])


def _is_break(gap: re.Match[str]) -> bool:
    """In text that is wrapped by hand, one line break is none."""
    start = gap.string.rfind("\n", max(gap.start() - _LONGEST_WRAPPED, 0), gap.start())
    is_long = start < 0 and gap.start() > _LONGEST_WRAPPED
    return gap[0].count("\n") > (0 if is_long else 1)
