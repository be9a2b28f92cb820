"""Each sentence's probability of each role."""

from collections.abc import Sequence
from itertools import accumulate, groupby, pairwise
from typing import NamedTuple

import numpy as np

from redraft_classifier.argument.runners import DraftOutput, RoleRunner
from redraft_core.handoff import Labelled, LaidOut, Sentence
from redraft_core.net import Floats, Net, log_softmax, sigmoid
from redraft_core.network_input.layout import DraftInput
from redraft_core.records import Span
from redraft_core.roles import ROLES, SUPPORT

_EVIDENCE, _REASONING = map(ROLES.index, SUPPORT)
_NO_PART_OF_IT = 1.0 * (np.array(ROLES) == "other")


class Reading(NamedTuple):
    """One draft, with a row for each of its sentences. Headings and references are `other`."""

    sentences: Sequence[Sentence]
    probabilities: Floats
    # What the network made of each sentence by itself.
    vectors: Floats
    # Each sentence's number, by its start.
    numbers: dict[int, int]
    style: list[float]

    def rows(self, spans: Sequence[Span]) -> list[int]:
        return [self.numbers[span.start] for span in spans]

    def vector(self, span: Span) -> Floats:
        return self.vectors[self.numbers[span.start]]


class Readings(NamedTuple):
    old: Reading
    new: Reading


def support_inputs(output: DraftOutput) -> Floats:
    log_odds = output.logits[:, _EVIDENCE] - output.logits[:, _REASONING]
    return np.concatenate([log_odds[:, None], output.pooled], axis=1)


class RoleReader:
    def __init__(self, runner: RoleRunner, support: Net, temperature: float) -> None:
        self.runner, self.support, self.temperature = runner, support, temperature

    def __call__(self, items: Sequence[Labelled]) -> list[Readings]:
        drafts = [draft for item in items for draft in item.drafts]
        sentences = [side for item in items for side in (item.old, item.new)]
        readings = [*map(_reading, sentences, drafts, self._read(drafts))]
        return [*map(Readings, readings[::2], readings[1::2])]

    def _read(self, drafts: Sequence[LaidOut]) -> list[tuple[Floats, Floats]]:
        """A draft that repeats the one before, as in a student's next step, is read once."""
        runs = [(draft, len(list(copies))) for draft, copies in groupby(drafts)]
        outputs = self.runner([DraftInput.of(draft) for draft, _ in runs])
        reads = zip(self._probabilities(outputs), (o.pooled for o in outputs), strict=True)
        return [read for read, (_, count) in zip(reads, runs, strict=True) for _ in range(count)]

    def _probabilities(self, outputs: Sequence[DraftOutput]) -> list[Floats]:
        """For each draft, the sentences of its body by roles."""
        logits = np.concatenate([output.logits for output in outputs], dtype=float)
        found = np.exp(log_softmax(logits / self.temperature))
        evidence = sigmoid(np.concatenate([self.support(support_inputs(o))[:, 0] for o in outputs]))
        support = found[:, _EVIDENCE] + found[:, _REASONING]
        found[:, _EVIDENCE] = support * evidence
        found[:, _REASONING] = support * (1 - evidence)
        ends = accumulate((len(output.logits) for output in outputs), initial=0)
        return [found[start:end] for start, end in pairwise(ends)]


def _reading(
    sentences: Sequence[Sentence], draft: LaidOut, of_body: tuple[Floats, Floats]
) -> Reading:
    probabilities, vectors = of_body
    if len(vectors) < len(sentences):
        is_body = [sentence.part == "body" for sentence in sentences]
        probabilities = np.tile(_NO_PART_OF_IT, (len(sentences), 1))
        vectors = np.zeros((len(sentences), vectors.shape[1]), np.float32)
        probabilities[is_body], vectors[is_body] = of_body
    numbers = {sentence.start: k for k, sentence in enumerate(sentences)}
    return Reading(sentences, probabilities, vectors, numbers, draft.style)
