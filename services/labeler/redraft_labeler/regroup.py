"""What EditSequences cannot say: splits, merges and moves, found after mutation."""

import math
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import groupby, pairwise

import numpy as np
from rapidfuzz.distance import Indel, LCSseq

from redraft_core.net import Floats, Net
from redraft_labeler.essay import Essay
from redraft_labeler.features import Lattice
from redraft_labeler.sequence import Cursors, cursors

# The share of their words, in order, that a moved sentence keeps.
_MOVED = 0.75
# Sentences on one side of a split or merge.
MOST_PARTS = 8


@dataclass
class Group:
    """A revision as sentence numbers, with the CRF's probability of each purpose."""

    old: list[int]
    new: list[int]
    marginals: Floats | None = None
    moved: bool = False


def groups_along(path: str, start: Cursors) -> list[Group]:
    """A path's one-to-one revisions."""
    return [
        Group([] if step == "A" else [i], [] if step == "D" else [j])
        for step, (i, j) in zip(path, cursors(path, start), strict=True)
    ]


@dataclass
class Neighbour:
    """A lone sentence that may be part of the aligned pair next to it."""

    host: Group
    lone: Group
    features: list[float]


def possible_joins(lattice: Lattice, groups: list[Group]) -> Iterator[Neighbour]:
    lone_old = {group.old[0]: group for group in groups if not group.new}
    lone_new = {group.new[0]: group for group in groups if not group.old}
    for host in groups:
        if not (host.old and host.new) or host.moved:
            continue
        sides = (
            (lattice.old, host.old, lattice.new, host.new, lone_new),
            (lattice.new, host.new, lattice.old, host.old, lone_old),
        )
        for essay, whole, other, parts, lone in sides:
            if len(whole) > 1 or len(parts) >= MOST_PARTS:
                continue
            for index in (parts[0] - 1, parts[-1] + 1):
                if index in lone and essay.tokens[whole[0]] != other.tokens[parts[0]]:
                    yield Neighbour(
                        host, lone[index], _join_features(essay, whole[0], other, parts, index)
                    )


def _join_features(
    essay: Essay, whole: int, other: Essay, parts: list[int], lone: int
) -> list[float]:
    sentence, extra = essay.words[whole], other.words[lone]
    alone = [word for k in parts for word in other.words[k]]
    joined = extra + alone if lone < parts[0] else alone + extra
    matched_alone, matched = (LCSseq.similarity(sentence, side) for side in (alone, joined))
    gain = matched - matched_alone
    unexplained = essay.stems[whole].difference(*(other.stems[k] for k in parts))
    found = len(unexplained & other.stems[lone])
    phrases = len(({*pairwise(sentence)} - {*pairwise(alone)}) & {*pairwise(extra)})
    return [
        gain / (len(extra) + 1),
        gain / (len(sentence) - matched_alone + 1),
        math.log1p(gain),
        math.log1p(phrases),
        found / (len(other.stems[lone]) + 1),
        found / (len(unexplained) + 1),
        matched / (len(sentence) + 1),
        matched / (len(joined) + 1),
        matched_alone / (len(alone) + 1),
        float(lone in other.paragraphs[parts[0]]),
    ]


def join_parts(joiner: Net, lattice: Lattice, groups: list[Group]) -> list[Group]:
    """Splits and merges, the surest first; another round may add a third part."""
    while joins := list(possible_joins(lattice, groups)):
        odds = joiner(np.array([join.features for join in joins]))[:, 0]
        used: set[int] = set()
        absorbed: set[int] = set()
        for k in np.argsort(-odds, kind="stable"):
            host, lone = joins[k].host, joins[k].lone
            if odds[k] > 0 and not used & {id(host), id(lone)}:
                host.old, host.new = sorted(host.old + lone.old), sorted(host.new + lone.new)
                used |= {id(host), id(lone)}
                absorbed.add(id(lone))
        if not absorbed:
            break
        groups = [group for group in groups if id(group) not in absorbed]
    return groups


def join_moves(lattice: Lattice, groups: list[Group]) -> list[Group]:
    """A deleted sentence that was added elsewhere becomes one move, at its new place."""
    deleted = {group.old[0]: group for group in groups if not group.new}
    added = {group.new[0]: group for group in groups if not group.old}
    alike = [
        (-Indel.normalized_similarity(lattice.old.words[i], lattice.new.words[j]), i, j)
        for i, j in lattice.odds
        if i in deleted and j in added
    ]
    gone = set()
    for likeness, i, j in sorted(alike):
        if -likeness >= _MOVED and i in deleted and j in added:
            gone.add(id(deleted.pop(i)))
            move = added.pop(j)
            move.old, move.marginals, move.moved = [i], None, True
    groups = [group for group in groups if id(group) not in gone]
    _clear_false_moves(groups)
    return groups


def join_moved_paragraphs(lattice: Lattice, groups: list[Group]) -> list[Group]:
    """A paragraph whose sentences all moved together, word for word or nearly, is one move."""
    joined: list[Group] = []
    for paragraph, run in groupby(groups, lambda g: g.moved and lattice.new.paragraphs[g.new[0]]):
        moves = list(run)
        old, new = [i for g in moves for i in g.old], [j for g in moves for j in g.new]
        if paragraph and new == [*paragraph] and old == [*lattice.old.paragraphs[old[0]]]:
            moves = [Group(old, new, moved=True)]
        joined += moves
    return joined


def _clear_false_moves(groups: list[Group]) -> None:
    """A match that crosses no other was only missed, not moved."""
    olds = [group.old[0] for group in groups if group.old]
    latest = np.maximum.accumulate(olds)
    earliest = np.minimum.accumulate(olds[::-1])[::-1]
    for group, before, after in zip((g for g in groups if g.old), latest, earliest, strict=True):
        group.moved = group.moved and before != after
