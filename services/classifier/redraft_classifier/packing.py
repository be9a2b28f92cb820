"""Sequences of unlike length, laid out so that next to no work is spent on padding."""

from collections import deque
from collections.abc import Sequence
from itertools import chain
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from redraft_core.handoff import Tagged
from redraft_core.net import Indices
from redraft_core.network_input.tagging import KEPT


class PackedSequences(NamedTuple):
    # One entry a token, the sequences end to end.
    ids: Indices
    tags: Indices
    positions: Indices
    cells: Indices
    # Attention works on a grid whose rows short sequences share. `cells` places each token in
    # it; these give each cell's token and sequence. Cells attend within their sequence alone.
    grid: Indices
    owners: Indices
    # A row a sequence: its tokens, and each one's share of the pooled vector.
    members: Indices
    shares: NDArray[np.float32]


def pack(sequences: Sequence[Tagged]) -> PackedSequences:
    sizes = [len(sequence.ids) for sequence in sequences]
    total, width = sum(sizes), max(sizes)
    ids = np.fromiter(chain.from_iterable(s.ids for s in sequences), np.int64, total)
    tags = np.fromiter(chain.from_iterable(s.tags for s in sequences), np.int64, total)
    real = np.arange(width) < np.array(sizes)[:, None]
    owner, positions = np.nonzero(real)
    starts, rows = _fill_rows(sizes, width)
    cells = np.array(starts)[owner] + positions
    grid, owners = np.zeros((rows, width), np.int64), np.full((rows, width), -1, np.int64)
    members = np.zeros(real.shape, np.int64)
    grid.flat[cells] = members[real] = np.arange(total)
    owners.flat[cells] = owner
    changed = real & (tags[members] != KEPT)
    shares = (changed / changed.sum(1, keepdims=True)).astype(np.float32)
    return PackedSequences(
        ids, tags, np.ascontiguousarray(positions), cells, grid, owners, members, shares
    )


def _fill_rows(sizes: list[int], width: int) -> tuple[list[int], int]:
    """Each sequence's first cell, and the number of rows: the longest left, then the shortest."""
    waiting = deque(sorted(range(len(sizes)), key=sizes.__getitem__))
    starts, rows = [0] * len(sizes), 0
    while waiting:
        used = 0
        for end, take in ((-1, waiting.pop), (0, waiting.popleft)):
            while waiting and used + sizes[waiting[end]] <= width:
                sequence = take()
                starts[sequence] = rows * width + used
                used += sizes[sequence]
        rows += 1
    return starts, rows
