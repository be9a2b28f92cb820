"""A tokenized draft with its parts of speech and its paragraphs, each worked out if asked for."""

from collections.abc import Iterable, Sequence
from functools import cached_property
from itertools import groupby

import numpy as np

from redraft_core.handoff import Sentence
from redraft_core.net import Indices
from redraft_core.records import Span
from redraft_core.tokenized import COMPARED_CHARACTERS, Split, TokenizedDraft
from redraft_labeler.lexicon import TAGS, Lexicon

_TAG_COLUMN = {tag: column for column, tag in enumerate(TAGS)}


class Essay(TokenizedDraft):
    def __init__(
        self, lexicon: Lexicon, text: str, sentences: Sequence[Sentence], split: Split
    ) -> None:
        super().__init__(text, sentences, split)
        self.lexicon = lexicon

    def span(self, first: int, last: int) -> Span:
        return Span(self.sentences[first].start, self.sentences[last].end)

    def tokens_of(self, sentences: Iterable[int]) -> list[str]:
        found: list[str] = []
        for index in sentences:
            found += self.tokens[index]
        return found

    @cached_property
    def spelled(self) -> list[str]:
        return [" ".join(found)[:COMPARED_CHARACTERS] for found in self.tokens]

    @cached_property
    def tag_counts(self) -> Indices:
        """A row a sentence, and an empty last one for a cursor that has left the draft."""
        tags = self.lexicon.tags(self.tokens_of(range(len(self))))
        columns = np.fromiter(map(_TAG_COLUMN.__getitem__, tags), np.int64)
        rows = np.arange(len(self)).repeat([len(found) for found in self.tokens])
        counts = np.bincount(rows * len(TAGS) + columns, minlength=(len(self) + 1) * len(TAGS))
        return counts.reshape(-1, len(TAGS))

    @cached_property
    def paragraphs(self) -> list[range]:
        """The sentences of each sentence's paragraph."""
        found: list[range] = []
        for _, run in groupby(sentence.paragraph for sentence in self.sentences):
            size = len(list(run))
            found += [range(len(found), len(found) + size)] * size
        return found

    @cached_property
    def body(self) -> range:
        inside = [k for k, sentence in enumerate(self.sentences) if sentence.part == "body"]
        return range(inside[0], inside[-1] + 1) if inside else range(len(self))

    def frames(self, index: int) -> tuple[bool, bool]:
        """Whether a sentence is in the introduction, and in the conclusion.

        A draft of one paragraph has neither.
        """
        paragraph = self.paragraphs[index]
        first, last = self.body.start in paragraph, self.body[-1] in paragraph
        return first and not last, last and not first
