"""Adapting a bundle's purposes: the encoder is fine-tuned and the join refitted."""

import random
from collections.abc import Iterator, Sequence

import msgspec
import numpy as np
from msgspec.structs import replace

from redraft_classifier.argument.files import SETTINGS_FILE
from redraft_classifier.changes import Changes, changed_units
from redraft_classifier.encoders import CpuEncoder
from redraft_classifier.join import Join, Opinions
from redraft_classifier.stage import ENCODER_FILE, JOIN_FILE, Classifier
from redraft_classifier.weights import dequantise
from redraft_core.bundle import Model
from redraft_core.purposes import Purpose
from redraft_training.purposes.encoder import Example, Schedule, train_encoder
from redraft_training.purposes.join import fit_join
from redraft_training.school.corrections import CorrectedPair

SCHEDULE = Schedule(epochs=4, rate=1e-4, batch=16)


class PurposeTuner:
    def __init__(
        self, base: Model, auxiliary: Sequence[Sequence[CorrectedPair]], schedule: Schedule
    ) -> None:
        graph = base.read(ENCODER_FILE)
        self.start = dequantise(graph)
        self.classifier = Classifier(base, CpuEncoder(graph))
        self.auxiliary = auxiliary
        self.schedule = schedule

    def __call__(self, pairs: Sequence[CorrectedPair]) -> dict[str, bytes]:
        """The files that change. The join meets each half of the students as new to the encoder."""
        pairs = [pair for pair in pairs if any(_gold(pair))]
        students = sorted({pair.student for pair in pairs})
        ordered, logits = [], []
        for half in ({*students[::2]}, {*students[1::2]}):
            unseen = [pair for pair in pairs if pair.student in half]
            graph = self._tune([pair for pair in pairs if pair.student not in half])
            self.classifier.encoder = CpuEncoder(graph)
            logits.append(self.classifier.encode([pair.item for pair in unseen]).logits)
            ordered += unseen
        items = [pair.item for pair in ordered]
        changes, argument = Changes(items), self.classifier.argument
        heard = self.classifier.opinions(changes, np.concatenate(logits))
        gold = [purposes for pair in ordered for purposes in _gold(pair)]
        refitted: dict[str, object] = {JOIN_FILE: _fit_join(changes, heard, gold)}
        if argument:
            roles = argument.opinion(items, changes, argument(items))
            with_roles = _fit_join(changes, {"encoder": heard["encoder"], "roles": roles}, gold)
            refitted[SETTINGS_FILE] = replace(argument.settings, join=with_roles)
        encoded = {name: msgspec.json.encode(content) for name, content in refitted.items()}
        return {ENCODER_FILE: self._tune(pairs), **encoded}

    def _tune(self, pairs: Sequence[CorrectedPair]) -> bytes:
        """No other corpus gives more examples than the school, or the school would be drowned."""
        examples = [*self._examples(pairs, 0)]
        own, chance = len(examples), random.Random(self.schedule.seed)
        for source, corpus in enumerate(self.auxiliary, 1):
            others = [*self._examples(corpus, source)]
            examples += chance.sample(others, min(own, len(others)))
        return train_encoder(self.start, examples, self.schedule, self.classifier.tagger.mask)

    def _examples(self, pairs: Sequence[CorrectedPair], source: int) -> Iterator[Example]:
        for pair in pairs:
            for unit, purposes in zip(changed_units(pair.item), _gold(pair), strict=True):
                if purposes:
                    tagged = self.classifier.tagger.unit(pair.item.pair, unit)
                    yield Example(tagged, purposes, source)


def _fit_join(changes: Changes, heard: Opinions, gold: list[list[Purpose]]) -> Join:
    # A row without a label would count as a wrong answer.
    labelled = np.array([bool(purposes) for purposes in gold])
    opinions = {name: rows[labelled] for name, rows in heard.items()}
    return fit_join(changes.where(labelled), opinions, [*filter(None, gold)])


def _gold(pair: CorrectedPair) -> list[list[Purpose]]:
    return [[row.purpose] if row and row.purpose else [] for row in pair.corrections]
