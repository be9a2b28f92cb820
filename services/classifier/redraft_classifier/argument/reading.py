"""Each sentence's probability of each role."""

from collections.abc import Sequence
from functools import cache
from typing import NamedTuple

import numpy as np

from redraft_classifier.argument.layout import DraftInput, Layout
from redraft_classifier.argument.runners import DraftOutput, RoleRunner
from redraft_core.handoff import Labelled, Sentence
from redraft_core.net import Floats, Net, log_softmax, sigmoid
from redraft_core.records import Span
from redraft_core.roles import ROLES, SUPPORT

_SUPPORT = [*map(ROLES.index, SUPPORT)]
_NO_PART_OF_IT = 1.0 * (np.array(ROLES) == "other")


class Reading(NamedTuple):
    """One draft, with a row for each of its sentences. Headings and references are `other`."""

    sentences: Sequence[Sentence]
    probabilities: Floats
    # Each sentence's number, by its start.
    numbers: dict[int, int]
    # How the draft is written: the means and spread of its sentences' and words' lengths.
    style: list[float]

    def rows(self, spans: Sequence[Span]) -> list[int]:
        return [self.numbers[span.start] for span in spans]


class Readings(NamedTuple):
    old: Reading
    new: Reading


def body_of(sentences: Sequence[Sentence]) -> list[int]:
    return [k for k, sentence in enumerate(sentences) if sentence.part == "body"]


def support_inputs(read: DraftOutput) -> Floats:
    evidence, reasoning = read.logits[:, _SUPPORT].T
    return np.c_[evidence - reasoning, read.pooled]


class RoleReader:
    def __init__(
        self, layout: Layout, runner: RoleRunner, support: Net, temperature: float
    ) -> None:
        self.layout, self.runner = layout, runner
        self.support, self.temperature = support, temperature

    def __call__(self, items: Sequence[Labelled]) -> list[Readings]:
        texts = [text for item in items for text in (item.pair.old, item.pair.new)]
        sentences = [side for item in items for side in (item.old, item.new)]
        readings = self.read(texts, sentences)
        return [*map(Readings, readings[::2], readings[1::2])]

    def read(self, texts: Sequence[str], sentences: Sequence[Sequence[Sentence]]) -> list[Reading]:
        drafts = lay_out(self.layout, texts, sentences)
        return [*map(self._reading, texts, sentences, drafts, self.runner(drafts))]

    def _reading(
        self, text: str, sentences: Sequence[Sentence], draft: DraftInput, read: DraftOutput
    ) -> Reading:
        found = np.exp(log_softmax(read.logits.astype(float) / self.temperature))
        evidence = sigmoid(self.support(support_inputs(read)))
        found[:, _SUPPORT] = (
            found[:, _SUPPORT].sum(1, keepdims=True) * np.c_[evidence, 1 - evidence]
        )
        probabilities, body = np.tile(_NO_PART_OF_IT, (len(sentences), 1)), body_of(sentences)
        probabilities[body] = found
        words = text[sentences[body[0]].start : sentences[body[-1]].end].split()
        lengths, letters = np.log(draft.lengths), np.fromiter(map(len, words), int).clip(max=16)
        style = [np.log(len(words)), lengths.mean(), lengths.std(), letters.mean(), letters.std()]
        numbers = {sentence.start: k for k, sentence in enumerate(sentences)}
        return Reading(sentences, probabilities, numbers, style)


def lay_out(
    layout: Layout, texts: Sequence[str], sentences: Sequence[Sequence[Sentence]]
) -> list[DraftInput]:
    # Most sentences stand in both drafts.
    pieces = cache(layout.pieces)
    bodies = [[each[k] for k in body_of(each)] for each in sentences]
    return [
        layout.draft([pieces(text[s.start : s.end]) for s in body], [s.paragraph for s in body])
        for text, body in zip(texts, bodies, strict=True)
    ]
