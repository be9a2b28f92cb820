"""A draft's sentences as tokens, words and stems, by which the stages compare them."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

from redraft_core.handoff import Sentence
from redraft_core.word_cache import WordCache
from redraft_core.words import stems, tokens, words

# Edit distance is quadratic, and the start of a run-on is enough to compare it by.
COMPARED_CHARACTERS = 1_000


class TokenizedSentence(NamedTuple):
    tokens: list[str]
    words: list[str]
    stems: set[str]


Split = Callable[[str], TokenizedSentence]


def _split_word(word: str) -> tuple[tuple[str, ...], ...]:
    found = tokens(word)
    lower_case = words(found)
    return tuple(found), tuple(lower_case), tuple(stems(lower_case))


_WORDS = WordCache(_split_word, 30_000)


def split_sentence(text: str) -> TokenizedSentence:
    """No token spans white space, so each word is split alone, with the marks that touch it."""
    found: list[str] = []
    lower_case: list[str] = []
    stemmed: list[str] = []
    for word in text.split():
        own_tokens, own_words, own_stems = _WORDS[word]
        found += own_tokens
        lower_case += own_words
        stemmed += own_stems
    return TokenizedSentence(found, lower_case, set(stemmed))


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
