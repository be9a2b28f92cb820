"""The same words cut into other sentences, as when a run-on is mended.

A part of a long run-on is too unlike the whole for the aligner, so here words are aligned.
"""

from collections import Counter
from collections.abc import Iterator
from itertools import groupby

from rapidfuzz.distance import LCSseq

from redraft_labeler.essay import Essay
from redraft_labeler.features import Lattice
from redraft_labeler.regroup import MOST_PARTS, Group

# Two sentences belong together if they share so much of the shorter, or so long a run of words.
_CONTAINED, _RUN = 0.6, 3
# The share of the words that are kept: where one side is one sentence, and where neither is.
_KEPT_OF_ONE, _KEPT_OF_SEVERAL = 0.7, 0.85
# Aligning is quadratic, and a stretch this long was rewritten, not punctuated.
_MOST_WORDS = 3_000


def join_recuts(lattice: Lattice, groups: list[Group]) -> list[Group]:
    """`groups` are one to one, and in order."""

    def is_unchanged(group: Group) -> bool:
        return bool(group.old and group.new) and lattice.identical((group.old[0], group.new[0]))

    joined: list[Group] = []
    for unchanged, run in groupby(groups, is_unchanged):
        stretch = list(run)
        recuts = [] if unchanged or len(stretch) < 2 else list(_recuts(lattice, stretch))
        joined += _around(recuts, stretch) if recuts else stretch
    return joined


def _words(essay: Essay, sentences: list[int]) -> tuple[list[str], list[int]]:
    """Blind to apostrophes and endings, and each with its sentence."""
    found = [word.replace("'", "")[:5] for k in sentences for word in essay.words[k]]
    return found, [k for k in sentences for _ in essay.words[k]]


def _recuts(lattice: Lattice, stretch: list[Group]) -> Iterator[Group]:
    old, old_owners = _words(lattice.old, [i for group in stretch for i in group.old])
    new, new_owners = _words(lattice.new, [j for group in stretch for j in group.new])
    if not (old and new) or max(len(old), len(new)) > _MOST_WORDS:
        return
    shared: Counter[tuple[int, int]] = Counter()
    long_runs = set()
    for a, b, size in LCSseq.editops(old, new).as_matching_blocks():
        owners = zip(old_owners[a : a + size], new_owners[b : b + size], strict=True)
        for cell, run in groupby(owners):
            length = len(list(run))
            shared[cell] += length
            if length >= _RUN:
                long_runs.add(cell)

    def is_contained(i: int, j: int) -> bool:
        shorter = min(len(lattice.old.words[i]), len(lattice.new.words[j]))
        return shared[i, j] >= max(_CONTAINED * shorter, 2)

    contained = [cell for cell in shared if is_contained(*cell)]
    for loose in _connected(sorted({*contained, *long_runs})):
        if _keeps(lattice, loose, shared, _KEPT_OF_SEVERAL):
            yield loose
            continue
        inside = [(i, j) for i, j in contained if i in loose.old and j in loose.new]
        for group in _connected(inside):
            is_one = min(len(group.old), len(group.new)) == 1
            if is_one and _keeps(lattice, group, shared, _KEPT_OF_ONE):
                yield group


def _connected(links: list[tuple[int, int]]) -> list[Group]:
    """Links that share a sentence, with any sentence that lies between them."""
    groups: list[Group] = []
    for i, j in links:
        if groups and (i == groups[-1].old[-1] or j == groups[-1].new[-1]):
            first = groups.pop()
            groups.append(Group([*range(first.old[0], i + 1)], [*range(first.new[0], j + 1)]))
        else:
            groups.append(Group([i], [j]))
    return groups


def _keeps(lattice: Lattice, group: Group, shared: Counter[tuple[int, int]], share: float) -> bool:
    if not 1 < max(len(group.old), len(group.new)) <= MOST_PARTS:
        return False
    kept = sum(shared[i, j] for i in group.old for j in group.new)
    old = sum(len(lattice.old.words[i]) for i in group.old)
    new = sum(len(lattice.new.words[j]) for j in group.new)
    return 2 * kept >= share * (old + new)


def _around(recuts: list[Group], stretch: list[Group]) -> list[Group]:
    """The recuts in their places. A match that touches or crosses one is undone."""
    for recut in recuts:
        before: list[Group] = []
        after: list[Group] = []
        for group in stretch:
            sides = (group.old, recut.old), (group.new, recut.new)
            is_before = all(k < parts[0] for own, parts in sides for k in own)
            is_after = all(k > parts[-1] for own, parts in sides for k in own)
            if is_before or is_after:
                (before if is_before else after).append(group)
                continue
            if group.old and group.new and group.old[0] in recut.old:
                recut.marginals = group.marginals
            before += [Group([i], []) for i in group.old if i < recut.old[0]]
            before += [Group([], [j]) for j in group.new if j < recut.new[0]]
            after += [Group([i], []) for i in group.old if i > recut.old[-1]]
            after += [Group([], [j]) for j in group.new if j > recut.new[-1]]
        stretch = [*before, recut, *after]
    return stretch
