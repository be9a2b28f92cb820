"""A teacher's comments, each with its passage and the changes that bear on it."""

from bisect import bisect_left, bisect_right
from dataclasses import dataclass

from redraft_core.records import CommentOutcome, Quote, Result


@dataclass
class Commented:
    # Its place among the result's comments.
    number: int
    comment: CommentOutcome
    # The whole sentences that its anchor touches; none for a general comment.
    sentences: list[Quote]
    # The revisions that hold those sentences, by their places in the result.
    holders: list[int]
    # Whether she ticked it as responded to, or as not.
    tick: bool | None

    @property
    def is_anchored(self) -> bool:
        return bool(self.sentences)


def commented(result: Result) -> list[Commented]:
    if not result.comments:
        return []
    held = [(quote, at) for at, revision in enumerate(result.revisions) for quote in revision.old]
    held.sort(key=lambda each: each[0].start)
    quotes = [quote for quote, _ in held]
    ticks = {tick.comment: tick.responded for tick in result.review.ticks} if result.review else {}
    found = []
    for number, comment in enumerate(result.comments):
        touched = _touched(quotes, comment)
        holders = sorted({at for _, at in held[touched]})
        found.append(Commented(number, comment, quotes[touched], holders, ticks.get(number)))
    return found


def _touched(quotes: list[Quote], comment: CommentOutcome) -> slice:
    if comment.start is None or comment.end is None:
        return slice(0)
    first = bisect_right(quotes, comment.start, key=lambda quote: quote.end)
    after = bisect_left(quotes, comment.end, key=lambda quote: quote.start)
    # A point, or the space between two sentences, belongs to the sentence that it ends.
    return slice(first, after) if first < after else slice(max(after - 1, 0), max(after, 1))
