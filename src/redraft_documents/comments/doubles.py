"""The same comment, met in two files."""

from collections import defaultdict
from collections.abc import Callable, Sequence

from redraft_core.records import Comment
from redraft_core.words import tokens

# In characters: a note in a margin lands some way from the words that it is about.
_NEAR = 80
# A teacher writes `awkward` in many places, but hardly a longer comment twice.
_LONGEST_STOCK_TOKENS = 6


def doubles(known: Sequence[Comment], found: Sequence[Comment]) -> dict[int, int]:
    """For each of `found` that is among `known`, both indexes. All are anchored in one text."""
    unclaimed: dict[str, list[int]] = defaultdict(list)
    for index, comment in enumerate(known):
        unclaimed[_wording(comment)].append(index)
    wordings = [*map(_wording, found)]
    claimed: dict[int, int] = {}
    tests: tuple[Callable[[float, str], bool], ...] = (
        lambda gap, _: gap <= 0,
        lambda gap, _: gap <= _NEAR,
        lambda _, wording: wording.count(" ") >= _LONGEST_STOCK_TOKENS,
    )
    for is_same in tests:
        for index, wording in enumerate(wordings):
            if index not in claimed and (rivals := unclaimed[wording]):
                gap, nearest = min((_gap(known[at], found[index]), at) for at in rivals)
                if is_same(gap, wording):
                    claimed[index] = nearest
                    rivals.remove(nearest)
    return claimed


def without_doubles(known: Sequence[Comment], found: Sequence[Comment]) -> list[Comment]:
    again = doubles(known, found) if found else {}
    return [comment for index, comment in enumerate(found) if index not in again]


def _wording(comment: Comment) -> str:
    return " ".join(tokens(comment.text)).casefold()


def _gap(one: Comment, other: Comment) -> int:
    """One that has lost its place could be any of those that no other has claimed."""
    if one.start is None or one.end is None or other.start is None or other.end is None:
        return _NEAR
    return max(one.start, other.start) - min(one.end, other.end)
