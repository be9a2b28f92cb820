"""Adapting a bundle's purposes: the encoder is fine-tuned and the join refitted."""

import random
from collections.abc import Iterator, Sequence

import msgspec
import numpy as np
from msgspec.structs import replace

from redraft_classifier.changes import Changes
from redraft_classifier.encoders import ENCODER_FILE, CpuEncoder
from redraft_classifier.stage import Classifier
from redraft_classifier.weights import dequantise
from redraft_core.bundle import Model
from redraft_core.description import JOIN_FILE, Join
from redraft_core.network_input.tagging import TOKENIZER_FILE, shared_tagger
from redraft_core.purposes import Purpose
from redraft_core.role_files import SETTINGS_FILE
from redraft_training.folds import halves
from redraft_training.purposes.encoder import Example, Schedule, train_encoder
from redraft_training.purposes.join import fit_join
from redraft_training.purposes.trials import Trial
from redraft_training.school.corrections import CorrectedPair

SCHEDULE = Schedule(epochs=4, rate=1e-4, batch=16)


class PurposeTuner:
    def __init__(
        self, base: Model, auxiliary: Sequence[Sequence[CorrectedPair]], schedule: Schedule
    ) -> None:
        graph = base.read(ENCODER_FILE)
        self.start = dequantise(graph)
        self.classifier = Classifier(base, CpuEncoder(graph))
        self.mask = shared_tagger(base.read(TOKENIZER_FILE)).mask
        self.auxiliary = auxiliary
        self.schedule = schedule

    def __call__(self, pairs: Sequence[CorrectedPair]) -> dict[str, bytes]:
        """The files that change. The join meets each half of the students as new to the encoder."""
        pairs = [pair for pair in pairs if any(_gold(pair))]
        by_student = halves(pairs, lambda pair: pair.student)
        trial = Trial.concatenate([self._try(seen, unseen) for seen, unseen in by_student])
        refitted: dict[str, object] = {JOIN_FILE: _fit_join(trial)}
        if argument := self.classifier.argument:
            roles = argument.opinion(trial.items, Changes(trial.items), argument(trial.items))
            with_roles = _fit_join(trial.with_roles(roles))
            refitted[SETTINGS_FILE] = replace(argument.settings, join=with_roles)
        encoded = {name: msgspec.json.encode(content) for name, content in refitted.items()}
        return {ENCODER_FILE: self._tune(pairs), **encoded}

    def _try(self, seen: Sequence[CorrectedPair], unseen: Sequence[CorrectedPair]) -> Trial:
        items = [pair.item for pair in unseen]
        logits = CpuEncoder(self._tune(seen))(item.tagged for item in items).logits
        heard = self.classifier.opinions(Changes(items), logits)
        return Trial(items, heard, [purposes for pair in unseen for purposes in _gold(pair)])

    def _tune(self, pairs: Sequence[CorrectedPair]) -> bytes:
        """No other corpus gives more examples than the school, or the school would be drowned."""
        examples = [*self._examples(pairs, 0)]
        own, chance = len(examples), random.Random(self.schedule.seed)
        for source, corpus in enumerate(self.auxiliary, 1):
            others = [*self._examples(corpus, source)]
            examples += chance.sample(others, min(own, len(others)))
        return train_encoder(self.start, examples, self.schedule, self.mask)

    def _examples(self, pairs: Sequence[CorrectedPair], source: int) -> Iterator[Example]:
        for pair in pairs:
            for tagged, purposes in zip(pair.item.tagged, _gold(pair), strict=True):
                if purposes:
                    yield Example(tagged, purposes, source)


def _fit_join(trial: Trial) -> Join:
    changes, heard, gold = trial.tables()
    # A row without a label would count as a wrong answer.
    labelled = np.array([bool(purposes) for purposes in gold])
    opinions = {name: rows[labelled] for name, rows in heard.items()}
    return fit_join(changes.where(labelled), opinions, [*filter(None, gold)])


def _gold(pair: CorrectedPair) -> list[list[Purpose]]:
    return [[row.purpose] if row and row.purpose else [] for row in pair.corrections]
