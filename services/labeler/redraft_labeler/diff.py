"""What changed inside a sentence, word by word."""

from typing import NamedTuple

from rapidfuzz.distance import Indel

from redraft_core.records import Edit, Span
from redraft_core.words import token_spans


class Hunk(NamedTuple):
    """Old tokens that gave way to new ones; either run may be empty."""

    old_start: int
    old_end: int
    new_start: int
    new_end: int


def hunks(old: list[str], new: list[str]) -> list[Hunk]:
    found, i, j = [], 0, 0
    for same in Indel.editops(old, new).as_matching_blocks():
        if (same.a, same.b) != (i, j):
            found.append(Hunk(i, same.a, j, same.b))
        i, j = same.a + same.size, same.b + same.size
    return found


def edits(changed: list[Hunk], old_text: str, old: Span, new_text: str, new: Span) -> list[Edit]:
    """Hunks as spans of the drafts. An inserted word comes with the space before it."""
    old_places = token_spans(old_text, old.start, old.end)
    new_places = token_spans(new_text, new.start, new.end)
    found = []
    for hunk in changed:
        a = _between(old_places, hunk.old_start, hunk.old_end, old)
        b = _between(new_places, hunk.new_start, hunk.new_end, new)
        old_gap, new_gap = old_text[a.start : a.end], new_text[b.start : b.end]
        if old_gap[-1:].isspace() and new_gap[-1:].isspace():
            old_gap, new_gap = old_gap.rstrip(), new_gap.rstrip()
            a.end, b.end = a.start + len(old_gap), b.start + len(new_gap)
        if old_gap[:1].isspace() and new_gap[:1].isspace():
            a.start, b.start = a.end - len(old_gap.lstrip()), b.end - len(new_gap.lstrip())
        found.append(Edit(a, b))
    return found


def _between(places: list[tuple[int, int]], start: int, end: int, whole: Span) -> Span:
    """All that lies between the unchanged tokens on either side."""
    return Span(
        places[start - 1][1] if start else whole.start,
        places[end][0] if end < len(places) else whole.end,
    )
