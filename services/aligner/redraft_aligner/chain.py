"""The dynamic programme: the heaviest set of matches that keeps both drafts' order."""

from bisect import bisect_left
from collections.abc import Iterable

Link = tuple[int, int]


def heaviest_chain(matches: Iterable[tuple[int, int, float]]) -> list[Link]:
    """Takes (old, new, weight) in any order. Its time follows their number, not the lattice's."""
    # The best chain that ends at or before each column: columns and totals both rise.
    columns, totals = [-1], [0.0]
    ends: list[tuple | None] = [None]
    for old, new, weight in sorted(matches, key=lambda match: (match[0], -match[1])):
        place = bisect_left(columns, new)
        total = totals[place - 1] + weight
        if weight <= 0 or (
            place < len(columns) and columns[place] == new and totals[place] >= total
        ):
            continue
        beaten = place
        while beaten < len(columns) and totals[beaten] <= total:
            beaten += 1
        ends[place:beaten] = [(old, new, ends[place - 1])]
        columns[place:beaten], totals[place:beaten] = [new], [total]
    links, end = [], ends[-1]
    while end:
        links.append((end[0], end[1]))
        end = end[2]
    return links[::-1]
