"""Trying models on writers that they never saw, which is how a join must meet them."""

from collections.abc import Sequence
from typing import NamedTuple

import msgspec
import numpy as np

from redraft.pipeline import Pipeline
from redraft_aligner.stage import SCORER_FILE, Aligner, align
from redraft_classifier.changes import Changes
from redraft_classifier.join import Opinions
from redraft_core.bundle import Model
from redraft_core.handoff import Labelled, changed_units
from redraft_core.net import Floats, Net
from redraft_core.purposes import Purpose
from redraft_core.records import Pair
from redraft_labeler.stage import Labeler
from redraft_training.aligner import gold_sentences
from redraft_training.corpora.gold import GoldPair, GoldRevision


class Trial(NamedTuple):
    items: list[Labelled]
    opinions: Opinions
    # Each change's right purposes: none where it was aligned wrongly.
    gold: list[list[Purpose]]

    @classmethod
    def concatenate(cls, trials: Sequence["Trial"]) -> "Trial":
        names = trials[0].opinions
        return cls(
            [item for trial in trials for item in trial.items],
            {name: np.vstack([trial.opinions[name] for trial in trials]) for name in names},
            [purposes for trial in trials for purposes in trial.gold],
        )

    def with_roles(self, roles: Floats) -> "Trial":
        """The roles' opinion reads the cues too, so its join needs no other but the encoder's."""
        return self._replace(opinions={"encoder": self.opinions["encoder"], "roles": roles})

    def tables(self) -> tuple[Changes, Opinions, list[list[Purpose]]]:
        return Changes(self.items), self.opinions, self.gold


def labelling_pipeline(model: Model) -> Pipeline:
    """From raw pairs to all that a classifier may be trained on."""
    return Pipeline([Aligner(model), Labeler(model, for_training=True)])


def label_gold(
    model: Model, pairs: Sequence[GoldPair]
) -> list[tuple[Labelled, list[GoldRevision | None]]]:
    """The labeler's output, and each change in the gold: None if that aligns it otherwise."""
    scorer = Net.decode(model.read(SCORER_FILE))
    aligned = [align(scorer, Pair(p.id, p.old, p.new), *gold_sentences(p)) for p in pairs]
    found = []
    for pair, item in zip(pairs, Labeler(model, for_training=True)(aligned), strict=True):
        gold = {msgspec.msgpack.encode((r.old, r.new)): r for r in pair.revisions}
        places = (msgspec.msgpack.encode((unit.old, unit.new)) for unit in changed_units(item))
        found.append((item, [*map(gold.get, places)]))
    return found
