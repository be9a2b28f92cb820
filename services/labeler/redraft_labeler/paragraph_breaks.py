"""Paragraph breaks that came or went between sentences that both drafts have."""

from itertools import pairwise

from redraft_core.records import ParagraphBreaks
from redraft_labeler.essay import Essay
from redraft_labeler.features import Lattice
from redraft_labeler.regroup import Group


def count_paragraph_breaks(lattice: Lattice, groups: list[Group]) -> ParagraphBreaks:
    old, new = lattice.old, lattice.new
    kept = [
        group
        for group in groups
        if group.old and group.new and not group.moved
        if old.sentences[group.old[0]].part == new.sentences[group.new[0]].part == "body"
    ]
    gains = [_breaks(new, group.new) - _breaks(old, group.old) for group in kept]
    gains += [
        _breaks(new, [a.new[-1], b.new[0]]) - _breaks(old, [a.old[-1], b.old[0]])
        for a, b in pairwise(kept)
    ]
    return ParagraphBreaks(
        sum(max(gain, 0) for gain in gains), sum(max(-gain, 0) for gain in gains)
    )


def _breaks(essay: Essay, sentences: list[int]) -> int:
    return len({essay.sentences[k].paragraph for k in sentences}) - 1
