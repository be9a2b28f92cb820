"""Whether an essay is on a topic that a head learnt from. On others it is no better than chance."""

from collections import Counter
from collections.abc import Sequence
from functools import lru_cache

import msgspec
import numpy as np

from redraft_classifier.desirability.subject import RevisionInDrafts
from redraft_core.words import tokens, words

# Characters on either side of a revision.
_REACH = 400
# A topic word is near this share of the head's revisions, and this many times rarer elsewhere.
_COMMON, _RARER = 0.05, 12
# No word of just a few writers is stored.
_LEAST_WRITERS = 3


class TopicTest(msgspec.Struct):
    """A head that learnt from many topics has no such words, and needs none of them."""

    words: frozenset[str]
    # The share of the words near a revision that must be among them.
    least_share: float

    @classmethod
    def fit(
        cls,
        own: Sequence[RevisionInDrafts],
        writers: Sequence[str],
        elsewhere: Sequence[RevisionInDrafts],
    ) -> "TopicTest":
        """Nine in ten of the head's own revisions pass."""
        nearby = [_nearby_words(subject) for subject in own]
        here = Counter(word for found in nearby for word in found)
        there = Counter(word for subject in elsewhere for word in _nearby_words(subject))
        uses = {(word, who) for found, who in zip(nearby, writers, strict=True) for word in found}
        users = Counter(word for word, _ in uses)
        topical = frozenset(
            word
            for word, count in here.items()
            if count / len(own) >= max(_COMMON, _RARER * there[word] / len(elsewhere))
            and users[word] >= _LEAST_WRITERS
        )
        return cls(topical, float(np.quantile([_share(topical, found) for found in nearby], 0.1)))

    def passes(self, subject: RevisionInDrafts) -> bool:
        return _share(self.words, _nearby_words(subject)) >= self.least_share


def _share(topical: frozenset[str], found: set[str]) -> float:
    return len(topical & found) / max(len(found), 1)


def _nearby_words(subject: RevisionInDrafts) -> set[str]:
    """Without the sentence itself, which may have strayed from its essay's topic."""
    draft, spans = (
        (subject.new_draft, subject.new) if subject.new else (subject.old_draft, subject.old)
    )
    start, end = spans[0].start, spans[-1].end
    around = draft[max(start - _REACH, 0) : start].split() + draft[end : end + _REACH].split()
    return set().union(*map(_words_in, around))


@lru_cache(maxsize=20_000)
def _words_in(unspaced: str) -> list[str]:
    return words(tokens(unspaced))
