"""The four ways to train the network on several corpora: STL, Union, MTL and TL."""

import copy
import math
import random
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import islice

import numpy as np
import torch
from numpy.typing import NDArray

from redraft_training.desirability.bilstm.augmentation import Augmenter, LabelledTexts, Texts
from redraft_training.desirability.bilstm.encodings import FrozenEncoder
from redraft_training.desirability.bilstm.network import BiLstmNetwork
from redraft_training.desirability.bilstm.settings import Regime, StudySettings

Corpora = Mapping[str, Sequence[LabelledTexts]]
LabelledBatch = tuple[list[torch.Tensor], torch.Tensor]

# Sorting this many batches by length saves padding and leaves their make-up random.
_SORTED_BATCHES = 4


@dataclass
class TrainedModel:
    encoder: FrozenEncoder
    network: BiLstmNetwork
    task: int = 0

    def logits(self, pairs: Sequence[Texts]) -> NDArray[np.float64]:
        states = [sequence.float() for sequence in self.encoder(pairs)]
        with torch.no_grad():
            return self.network.eval()(states, self.task).double().cpu().numpy()


class Trainer:
    """Trains on what it is given and nothing else: hand it training folds only."""

    def __init__(
        self, encoder: FrozenEncoder, augmenter: Augmenter, settings: StudySettings, seed: int
    ) -> None:
        self.encoder = encoder
        self.augmenter = augmenter
        self.settings = settings
        self.seed = seed
        self._alone: dict[tuple[LabelledTexts, ...], BiLstmNetwork] = {}

    def train(self, regime: Regime, corpora: Corpora, target: str) -> TrainedModel:
        if regime.kind == "stl":
            return TrainedModel(self.encoder, self._single(corpora[target]))
        if regime.kind == "tl":
            source = copy.deepcopy(self._single(corpora[regime.source]))
            return TrainedModel(self.encoder, self._fit([corpora[target]], [0], source))
        tasks = {name: place if regime.kind == "mtl" else 0 for place, name in enumerate(corpora)}
        network = self._fit(list(corpora.values()), list(tasks.values()))
        return TrainedModel(self.encoder, network, tasks[target])

    def _single(self, examples: Sequence[LabelledTexts]) -> BiLstmNetwork:
        """Kept by its very examples: an auxiliary source is the same in every fold."""
        key = tuple(examples)
        if key not in self._alone:
            self._alone[key] = self._fit([examples], [0])
        return self._alone[key]

    def _fit(
        self,
        corpora: list[Sequence[LabelledTexts]],
        tasks: list[int],
        network: BiLstmNetwork | None = None,
    ) -> BiLstmNetwork:
        """Takes a batch from each corpus in turn, equally many from each."""
        settings = self.settings
        torch.manual_seed(self.seed)
        chance = random.Random(self.seed)
        network = network or BiLstmNetwork(self.encoder.width, settings.units, max(tasks) + 1)
        network.to(self.encoder.device).train()
        optimizer = torch.optim.Adam(network.parameters(), settings.learning_rate, fused=True)
        epoch = max(settings.examples, *map(len, corpora))
        rounds = settings.epochs * math.ceil(epoch / settings.batch_size)
        streams = [self._batches(examples, chance) for examples in corpora]
        for batches in islice(zip(*streams, strict=True), rounds):
            for task, (sequences, labels) in zip(tasks, batches, strict=True):
                with self.encoder.precision():
                    logits = network(sequences, task)
                optimizer.zero_grad()
                torch.nn.functional.binary_cross_entropy_with_logits(logits, labels).backward()
                optimizer.step()
        return network

    def _batches(
        self, examples: Sequence[LabelledTexts], chance: random.Random
    ) -> Iterator[LabelledBatch]:
        enlarged = self.augmenter.enlarge(examples, self.settings.examples)
        states = self.encoder([texts for texts, _ in enlarged])
        labels = torch.tensor([float(label) for _, label in enlarged], device=self.encoder.device)
        size = self.settings.batch_size
        while True:
            order = chance.sample(range(len(states)), len(states))
            for start in range(0, len(order), _SORTED_BATCHES * size):
                pool = order[start : start + _SORTED_BATCHES * size]
                pool.sort(key=lambda place: states[place].shape[0])
                batches = [pool[first : first + size] for first in range(0, len(pool), size)]
                for batch in chance.sample(batches, len(batches)):
                    yield [states[place] for place in batch], labels[batch]
