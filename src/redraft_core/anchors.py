"""Which sentences a comment's anchor stands for."""

from bisect import bisect_left, bisect_right
from collections.abc import Sequence

from redraft_core.words import tokens


def anchored_sentences(
    text: str, starts: Sequence[int], ends: Sequence[int], start: int, end: int
) -> tuple[range, bool]:
    """Their numbers, and whether the anchor is only a point.

    A point belongs to the sentence that it ends, or else to the one that holds it or comes before.
    """
    overlapped = range(bisect_right(ends, start), bisect_left(starts, end))
    if overlapped and tokens(text[start:end]):
        return overlapped, False
    number = max(bisect_right(starts, start) - 1, 0)
    if number and ends[number - 1] == start:
        number -= 1
    return range(number, number + 1), True
