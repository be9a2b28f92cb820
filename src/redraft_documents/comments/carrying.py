"""Carrying comments from one text to the same passages in another version of it."""

import re
import sys
from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Sequence
from itertools import pairwise

from msgspec.structs import replace
from rapidfuzz import process
from rapidfuzz.distance import Indel

from redraft_core.records import Comment
from redraft_core.words import token_spans, tokens

# From a first token to just past a last.
_Run = tuple[int, int]

_SENTENCE_END = re.compile(r"""[.!?]["'”’)]*\s|\n[^\S\n]*(?=[A-Z])""")
# In tokens. Text without full stops is cut into pieces, which keeps each comparison small.
_LONGEST_SENTENCE = 80
_CONTEXTS = (8, 3, 0)
_SHORTEST_UNIQUE = 4
# How alike a sentence must be to its counterpart: anywhere, and between its neighbours' own.
_ALIKE, _ALIKE_IN_PLACE = 0.6, 0.3
# In sentences: how far off a neighbour may be, and how many may have been rewritten as one.
_REACH, _MOST_REWRITTEN = 4, 2


def carried(comments: Sequence[Comment], source: str, target: str) -> list[Comment]:
    """The comments on `source`, in order, anchored in `target`; or general, where that fails."""
    if source == target or all(comment.start is None for comment in comments):
        return list(comments)
    carrier = _Carrier(source, target)
    moved = []
    for comment in comments:
        place = None
        if comment.start is not None and comment.end is not None:
            place = carrier.place(comment.start, comment.end)
        start, end = place or (None, None)
        moved.append(replace(comment, start=start, end=end))
    return moved


class _Tokens:
    """A text with one character for each token, so that strings' own methods compare words."""

    def __init__(self, text: str, codes: dict[str, int]) -> None:
        spans = token_spans(text, 0, len(text))
        self.starts, self.ends = [span[0] for span in spans], [span[1] for span in spans]
        numbers = (codes.setdefault(token.casefold(), len(codes)) for token in tokens(text))
        self.code = "".join(chr(number % sys.maxunicode) for number in numbers)
        ends = {bisect_left(self.starts, end.end()) for end in _SENTENCE_END.finditer(text)}
        runs = pairwise(sorted({0, *ends, len(spans)}))
        # Each sentence's first token, and then the number of tokens.
        self.edges = [at for run in runs for at in range(*run, _LONGEST_SENTENCE)] + [len(spans)]
        self.sentences = [self.code[first:last] for first, last in pairwise(self.edges)]

    def sentence_of(self, token: int) -> int:
        return bisect_right(self.edges, token) - 1


class _Carrier:
    def __init__(self, source: str, target: str) -> None:
        codes: dict[str, int] = {}
        self.source, self.target = _Tokens(source, codes), _Tokens(target, codes)
        self._twins: dict[int, int | None] = {}
        self._own = set(self.source.sentences)
        self._places = defaultdict(list)
        for index, sentence in enumerate(self.target.sentences):
            self._places[sentence].append(index)

    def place(self, start: int, end: int) -> tuple[int, int] | None:
        first, last = bisect_right(self.source.ends, start), bisect_left(self.source.starts, end)
        if start < end and first < last:
            run = self._run(first, last)
            return run and (self.target.starts[run[0]], self.target.ends[run[1] - 1])
        before = self._run(last - 1, last) if last else (0, 0)
        point = self.target.ends[before[1] - 1] if before and before[1] else 0
        if last and self.source.ends[last - 1] >= start:
            return before and (point, point)
        # A point that ends no word is what remains of a passage that was deleted.
        count = len(self.target.code)
        after = self._run(last, last + 1) if last < len(self.source.code) else (count, count)
        if before and after and 0 < after[0] - before[1] <= 3 * _LONGEST_SENTENCE:
            return self.target.starts[before[1]], self.target.ends[after[0] - 1]
        if after and after[0] < count:
            return self.target.starts[after[0]], self.target.starts[after[0]]
        return before and (point, point)

    def _run(self, first: int, last: int) -> _Run | None:
        if exact := self._exact(first, last):
            return exact
        own = range(self.source.sentence_of(first), self.source.sentence_of(last - 1) + 1)
        # The ends of a long passage say where all of it lies.
        outer = sorted({*own[:_REACH], *own[-_REACH:]})
        runs = [run for sentence in outer if (run := self._part(sentence, first, last))]
        if not runs:
            return None
        start, end = min(run[0] for run in runs), max(run[1] for run in runs)
        is_scattered = end - start > 2 * (last - first) + _LONGEST_SENTENCE
        return max(runs, key=lambda run: run[1] - run[0]) if is_scattered else (start, end)

    def _exact(self, first: int, last: int) -> _Run | None:
        for context in _CONTEXTS:
            start = max(first - context, 0)
            window = self.source.code[start : last + context]
            at = self.target.code.find(window)
            is_unique = at >= 0 and self.target.code.find(window, at + 1) < 0
            # The same few words in another sentence of the source would not be this passage.
            if (
                is_unique
                and len(window) >= _SHORTEST_UNIQUE
                and self.source.code.count(window) == 1
            ):
                return at + first - start, at + last - start
        return None

    def _part(self, sentence: int, first: int, last: int) -> _Run | None:
        """What corresponds to as much of a passage as lies in this sentence."""
        if not (others := self._counterparts(sentence)):
            return None
        own, whole = self.source.sentences[sentence], self.source.edges[sentence]
        offset, limit = self.target.edges[others.start], self.target.edges[others.stop]
        first, last = max(first - whole, 0), min(last - whole, len(own))
        if last - first == len(own) and len(own) * 2 > limit - offset:
            return offset, limit
        start, end = 0, limit - offset
        for same in Indel.opcodes(own, self.target.code[offset:limit]).as_matching_blocks()[:-1]:
            if same.a <= first:
                start = same.b + min(first - same.a, same.size)
            if last <= same.a + same.size:
                end = same.b + max(last - same.a, 0)
                break
        # Words that the other version lacks are spoken for by their sentence.
        return (offset + start, offset + end) if start < end else (offset, limit)

    def _counterparts(self, sentence: int) -> range:
        """The target's sentences that this one is, or that stand in its place."""
        if (twin := self._twin(sentence)) is not None:
            return range(twin, twin + 1)
        before, after = self._neighbour(sentence, -1), self._neighbour(sentence, 1)
        count = len(self.target.sentences)
        if before is None or after is None or not before < after <= before + 3 * _REACH:
            # Text was moved or much rewritten here, so only likeness next to one side can tell.
            near = [] if before is None else list(range(before + 1, before + _REACH))
            if after is not None:
                near += range(after - _REACH, after)
            between = range(0)
        else:
            between = range(before + 1, after)
            near = list(between)
        # A sentence that both texts have is its own counterpart, and no other's.
        free = {
            at: self.target.sentences[at]
            for at in near
            if 0 <= at < count and self.target.sentences[at] not in self._own
        }
        best = process.extractOne(
            self.source.sentences[sentence],
            free,
            scorer=Indel.normalized_similarity,
            score_cutoff=_ALIKE_IN_PLACE,
        )
        if best:
            return range(best[2], best[2] + 1)
        is_rewritten = len(free) == len(between) <= min(_MOST_REWRITTEN, count - 1)
        return between if is_rewritten else range(0)

    def _neighbour(self, sentence: int, step: int) -> int | None:
        """The twin of the nearest sentence on one side that has one. The texts' ends are twins."""
        for at in range(sentence + step, sentence + step * (_REACH + 1), step):
            if not 0 <= at < len(self.source.sentences):
                return -1 if step < 0 else len(self.target.sentences)
            if (twin := self._twin(at)) is not None:
                return twin
        return None

    def _twin(self, sentence: int) -> int | None:
        """The target's sentence that is much like this one; of equals, that nearest its place."""
        if sentence not in self._twins:
            places = self._likest(self.source.sentences[sentence])
            expected = sentence * len(self.target.sentences) / len(self.source.sentences)
            self._twins[sentence] = min(places, key=lambda at: abs(at - expected), default=None)
        return self._twins[sentence]

    def _likest(self, sentence: str) -> list[int]:
        """Every place of the target's sentence that is most like this one, if any is alike."""
        if sentence in self._places:
            return self._places[sentence]
        best = process.extractOne(
            sentence, self.target.sentences, scorer=Indel.normalized_similarity, score_cutoff=_ALIKE
        )
        return self._places[best[0]] if best else []
