"""Paragraph breaks that came or went between sentences that both drafts have."""

from itertools import pairwise

from redraft_core.records import ParagraphBreaks
from redraft_labeler.essay import Essay
from redraft_labeler.features import Lattice
from redraft_labeler.regroup import Group


class _Breaks:
    """In wrapped text a paragraph's end may look just like any line's, and so go unseen."""

    def __init__(self, essay: Essay) -> None:
        neighbours = list(pairwise(essay.sentences))
        gaps = [essay.text[a.end : b.start].lstrip(" \t") for a, b in neighbours]
        self.seen = [a.paragraph != b.paragraph for a, b in neighbours]
        breaking = {gap for gap, seen in zip(gaps, self.seen, strict=True) if seen}
        self.possible = [gap in breaking for gap in gaps]


def count_paragraph_breaks(lattice: Lattice, groups: list[Group]) -> ParagraphBreaks:
    old, new = lattice.old, lattice.new
    kept = [
        group
        for group in groups
        if group.old and group.new and not group.moved
        if old.sentences[group.old[0]].part == new.sentences[group.new[0]].part == "body"
    ]
    # The gaps inside each kept revision, and those from each to the next.
    inside = [(slice(g.old[0], g.old[-1]), slice(g.new[0], g.new[-1])) for g in kept]
    between = [(slice(a.old[-1], b.old[0]), slice(a.new[-1], b.new[0])) for a, b in pairwise(kept)]
    before, after = _Breaks(old), _Breaks(new)
    added = removed = 0
    for gaps, tally in ((inside, sum), (between, any)):
        for i, j in gaps:
            added += max(tally(after.seen[j]) - tally(before.possible[i]), 0)
            removed += max(tally(before.seen[i]) - tally(after.possible[j]), 0)
    return ParagraphBreaks(added, removed)
