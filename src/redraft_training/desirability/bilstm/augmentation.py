"""Synonym replacement, which enlarges a training fold."""

import random
import re
from collections.abc import Mapping, Sequence

from sklearn.feature_extraction.text import ENGLISH_STOP_WORDS

Texts = tuple[str, str]
LabelledTexts = tuple[Texts, bool]

REPLACED_SHARE = 0.15
_WORD = re.compile(r"[A-Za-z]{3,}(?!['’])\b")


class Augmenter:
    def __init__(self, synonyms: Mapping[str, Sequence[str]]) -> None:
        self.synonyms = synonyms

    def enlarge(self, examples: Sequence[LabelledTexts], size: int) -> list[LabelledTexts]:
        """All the examples, then variants of each in turn until there are `size`."""
        enlarged = list(examples)
        for place in range(len(examples), size):
            number, source = divmod(place, len(examples))
            texts, label = examples[source]
            enlarged.append((self.variant(texts, number), label))
        return enlarged

    def variant(self, texts: Texts, number: int) -> Texts:
        """Depends on this revision alone, so all folds and seeds share one encoding of it.

        A word changes alike on both sides: otherwise the variant would gain an edit.
        """
        chance = random.Random(f"{number} {texts}")
        words = _WORD.findall(" ".join(texts).lower())
        known = sorted({word for word in words if word in self.synonyms} - ENGLISH_STOP_WORDS)
        count = min(len(known), max(1, round(REPLACED_SHARE * len(set(words)))))
        swaps = {word: chance.choice(self.synonyms[word]) for word in chance.sample(known, count)}
        old, new = (_WORD.sub(lambda w: swaps.get(w[0].lower(), w[0]), text) for text in texts)
        return old, new
