"""Spaces mended around punctuation. Other white space is a file's doing, and no change."""

from itertools import pairwise

from redraft_core.records import Edit, Span
from redraft_core.words import token_spans
from redraft_labeler.features import Lattice
from redraft_labeler.regroup import MOST_PARTS, Group

_MARKS = frozenset(",;:.?!")


def mended_spaces(old_text: str, old: Span, new_text: str, new: Span) -> list[Edit]:
    """The two passages have the same tokens."""
    if old_text[old.start : old.end] == new_text[new.start : new.end]:
        return []
    old_gaps, new_gaps = _gaps(old_text, old), _gaps(new_text, new)
    return [
        Edit(before, after)
        for before, after in zip(old_gaps, new_gaps, strict=True)
        if _is_mended(old_text, before, new_text, after)
    ]


def join_mended_ends(lattice: Lattice, groups: list[Group]) -> list[Group]:
    """Unchanged sentences become one revision where the space between them was mended."""
    joined = groups[:1]
    for earlier, later in pairwise(groups):
        if len(joined[-1].new) < MOST_PARTS and _gained_a_space(lattice, earlier, later):
            first = joined.pop()
            joined.append(Group(first.old + later.old, first.new + later.new))
        else:
            joined.append(later)
    return joined


def _gained_a_space(lattice: Lattice, earlier: Group, later: Group) -> bool:
    if any(len(g.old) != 1 or len(g.new) != 1 or g.moved for g in (earlier, later)):
        return False
    old, new = lattice.old, lattice.new
    before = Span(old.sentences[earlier.old[0]].end, old.sentences[later.old[0]].start)
    after = Span(new.sentences[earlier.new[0]].end, new.sentences[later.new[0]].start)
    return (
        _is_mended(old.text, before, new.text, after)
        and later.new[0] in new.paragraphs[earlier.new[0]]
        and all(lattice.identical((g.old[0], g.new[0])) for g in (earlier, later))
    )


def _gaps(text: str, passage: Span) -> list[Span]:
    places = token_spans(text, passage.start, passage.end)
    return [Span(end, start) for (_, end), (start, _) in pairwise(places)]


def _is_mended(old_text: str, old: Span, new_text: str, new: Span) -> bool:
    left, right = old_text[old.start - 1], old_text[old.end]
    had, has = old_text[old.start : old.end], new_text[new.start : new.end]
    if not had and has.isspace():
        return left in _MARKS and right.isalpha()
    return not has and had == " " and left.isalnum() and right in _MARKS
