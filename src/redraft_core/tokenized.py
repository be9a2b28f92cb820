"""A draft's sentences as tokens, words and stems, by which the stages compare them."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

from redraft_core.handoff import Sentence
from redraft_core.words import stems, tokens, words

# Edit distance is quadratic, and the start of a run-on is enough to compare it by.
COMPARED_CHARACTERS = 1_000


class TokenizedSentence(NamedTuple):
    tokens: list[str]
    words: list[str]
    stems: set[str]


Split = Callable[[str], TokenizedSentence]


def split_sentence(text: str) -> TokenizedSentence:
    found = tokens(text)
    lower_case = words(found)
    return TokenizedSentence(found, lower_case, set(stems(lower_case)))


class TokenizedDraft:
    """Drafts that are given one cached `split` share the work on the sentences that they share."""

    def __init__(
        self, text: str, sentences: Sequence[Sentence], split: Split = split_sentence
    ) -> None:
        self.text = text
        self.sentences = sentences
        found = [split(text[sentence.start : sentence.end]) for sentence in sentences]
        self.tokens = [sentence.tokens for sentence in found]
        self.words = [sentence.words for sentence in found]
        self.stems = [sentence.stems for sentence in found]

    def __len__(self) -> int:
        return len(self.sentences)
