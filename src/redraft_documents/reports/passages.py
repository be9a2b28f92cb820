"""A teacher's comments, each with its passage and the changes that bear on it."""

import re
from dataclasses import dataclass, field
from typing import NamedTuple

from redraft_core.anchors import anchored_sentences
from redraft_core.records import CommentOutcome, Result

# Hundreds of comments may each mark the whole essay, so each shows only so much of it.
_MOST_QUOTED_CHARACTERS = 600
_MOST_SHOWN_CHARACTERS = 1_500
_MOST_SHOWN_TIES = 3
# An anchor this short is hard to find again, so it is shown among its neighbours.
_FEW_CHARACTERS = 24


@dataclass
class Commented:
    # Its place among the result's comments.
    number: int
    comment: CommentOutcome
    # Whether she ticked it as responded to, or as not.
    tick: bool | None
    # The words that she marked, or a point's sentence. Empty for a general comment.
    passage: str = ""
    # Whether those words are only part of their sentences.
    is_partial: bool = False
    # What comes just before and after a few marked words.
    around: tuple[str, str] = ("", "")
    # The revisions that hold them, by their places in the result.
    holders: list[int] = field(default_factory=list)

    @property
    def is_anchored(self) -> bool:
        return bool(self.holders)


class Shown(NamedTuple):
    """Revisions by their places in the result, and those for which there is no room."""

    numbers: list[int]
    left_out: list[int]


def commented(result: Result) -> list[Commented]:
    if not result.comments:
        return []
    held = sorted(
        (quote.start, quote.end, number)
        for number, revision in enumerate(result.revisions)
        for quote in revision.old
    )
    ticks = {tick.comment: tick.responded for tick in result.review.ticks} if result.review else {}
    found = [Commented(at, comment, ticks.get(at)) for at, comment in enumerate(result.comments)]
    if not held:
        return found
    starts, ends, owners = zip(*held, strict=True)
    for each in found:
        start, end = each.comment.start, each.comment.end
        if start is None or end is None:
            continue
        sentences, is_point = anchored_sentences(result.old, starts, ends, start, end)
        first, last = starts[sentences[0]], ends[sentences[-1]]
        start, end = (first, last) if is_point else (max(start, first), min(end, last))
        cut = min(end, start + _MOST_QUOTED_CHARACTERS)
        each.passage = " ".join(result.old[start:cut].split()) + ("…" if cut < end else "")
        # She may have left out the full stop.
        each.is_partial = end - start < last - first - 1
        if each.is_partial and end - start <= _FEW_CHARACTERS:
            each.around = _around(result.old, start, end, first, last)
        each.holders = sorted({*owners[sentences.start : sentences.stop]})
    return found


def _around(text: str, start: int, end: int, first: int, last: int) -> tuple[str, str]:
    """Whole words from between `first` and `last`."""
    marked = text[start:end]
    start, end = end - len(marked.lstrip()), start + len(marked.rstrip())
    before = re.sub(r"\s+", " ", text[max(first, start - _FEW_CHARACTERS) : start])
    after = re.sub(r"\s+", " ", text[end : min(last, end + _FEW_CHARACTERS)])
    if start - _FEW_CHARACTERS > first:
        before = "…" + before.partition(" ")[2]
    if end + _FEW_CHARACTERS < last:
        after = after.rpartition(" ")[0] + "…"
    return before, after


def in_place(result: Result, each: Commented) -> Shown:
    """The passage, with what was added or changed beside it. Its changes show first."""
    numbers = sorted({*each.holders, *each.comment.revisions})
    bearing = set(each.comment.revisions)
    return _fitting(result, sorted(numbers, key=lambda at: at not in bearing), len(numbers))


def tied(result: Result, each: Commented) -> Shown:
    """The changes of the kind that a general comment asks about, surest first."""
    numbers = sorted(each.comment.revisions, key=lambda at: -(result.revisions[at].confidence or 0))
    return _fitting(result, numbers, _MOST_SHOWN_TIES)


def _fitting(result: Result, numbers: list[int], most: int) -> Shown:
    room, count = _MOST_SHOWN_CHARACTERS, 0
    for number in numbers[:most]:
        sides = result.revisions[number].old, result.revisions[number].new
        room -= max(sum(len(quote.text) for quote in side) for side in sides)
        if room < 0:
            break
        count += 1
    return Shown(sorted(numbers[:count]), sorted(numbers[count:]))
