"""A draft's sentences, with what the labeler needs of each worked out once and only if asked."""

from collections.abc import Sequence
from functools import cached_property

import numpy as np

from redraft_core.handoff import Sentence
from redraft_core.net import Floats
from redraft_core.records import Span
from redraft_core.words import stems, tokens, words
from redraft_labeler.lexicon import TAGS, Lexicon

_TAG_COLUMN = {tag: column for column, tag in enumerate(TAGS)}
# Edit distance is quadratic, and the start of a run-on is enough to compare it by.
_COMPARED_CHARACTERS = 1_000


class Essay:
    def __init__(self, lexicon: Lexicon, text: str, sentences: Sequence[Sentence]) -> None:
        self.lexicon = lexicon
        self.text = text
        self.sentences = sentences
        self.tokens = [tokens(text[s.start : s.end]) for s in sentences]

    def __len__(self) -> int:
        return len(self.sentences)

    def span(self, first: int, last: int) -> Span:
        return Span(self.sentences[first].start, self.sentences[last].end)

    @cached_property
    def words(self) -> list[list[str]]:
        return [words(found) for found in self.tokens]

    @cached_property
    def stems(self) -> list[set[str]]:
        return [set(stems(found)) for found in self.words]

    @cached_property
    def spelled(self) -> list[str]:
        return [" ".join(found)[:_COMPARED_CHARACTERS] for found in self.tokens]

    @cached_property
    def tag_counts(self) -> Floats:
        """A row a sentence, and an empty one for a cursor that has left the draft."""
        tag, width = self.lexicon.tag, len(TAGS)
        cells = [
            row * width + _TAG_COLUMN[tag(token)]
            for row, found in enumerate(self.tokens)
            for token in found
        ]
        return np.bincount(cells, minlength=(len(self) + 1) * width).reshape(-1, width) * 1.0

    @cached_property
    def paragraphs(self) -> list[range]:
        """The sentences of each sentence's paragraph."""
        found: list[range] = []
        for end in range(1, len(self) + 1):
            if (
                end == len(self)
                or self.sentences[end].paragraph != self.sentences[end - 1].paragraph
            ):
                found += [range(len(found), end)] * (end - len(found))
        return found

    @cached_property
    def body(self) -> range:
        inside = [k for k, sentence in enumerate(self.sentences) if sentence.part == "body"]
        return range(inside[0], inside[-1] + 1) if inside else range(len(self))

    def frames(self, index: int) -> tuple[bool, bool]:
        """Whether a sentence is in the introduction, and in the conclusion.

        A draft of one paragraph has neither.
        """
        first, last = (end in self.paragraphs[index] for end in (self.body.start, self.body[-1]))
        return first and not last, last and not first
