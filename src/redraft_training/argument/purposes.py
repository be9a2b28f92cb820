"""The network that reads a change's purpose from its cues and its sentence's role."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from redraft_classifier.argument.purposes import purpose_inputs
from redraft_classifier.argument.reading import Readings, RoleReader
from redraft_classifier.changes import Changes
from redraft_core.bundle import Model
from redraft_core.handoff import Labelled, Unit, changed_units
from redraft_core.net import Floats, Net
from redraft_core.purposes import Purpose
from redraft_core.roles import ROLES
from redraft_training.corpora.gold import GoldPair
from redraft_training.corpora.role_essays import RoleEssay
from redraft_training.corpora.role_pairs import PURPOSE_OF, thinned
from redraft_training.purposes.join import train_cue_net
from redraft_training.purposes.trials import label_gold, labelling_pipeline

# A change's purposes, each with its weight.
Labels = list[tuple[Purpose, float]]
# An entry for each field of `PurposeExamples`.
PurposeExample = tuple[Floats, Purpose, float, str]


class PurposeExamples(NamedTuple):
    rows: Floats
    purposes: NDArray[np.str_]
    weights: Floats
    # The id of each one's pair.
    owners: NDArray[np.str_]

    @classmethod
    def read(
        cls,
        model: Model,
        reader: RoleReader,
        pairs: Sequence[GoldPair],
        essays: Sequence[RoleEssay],
    ) -> "PurposeExamples":
        """Real revisions, and sentences taken from `essays` as if they had just been added."""
        found: list[PurposeExample] = []
        for pair, (item, gold) in zip(pairs, label_gold(model, pairs), strict=True):
            labels = [[(p, pair.weight) for p in r.purposes[:1]] if r else [] for r in gold]
            found += _examples(item, reader([item])[0], labels)
        label = labelling_pipeline(model)
        outputs: Sequence[object] = label([thinned(essay)[0] for essay in essays])
        for essay, output in zip(essays, outputs, strict=True):
            if isinstance(output, Labelled):
                (readings,) = reader([output])
                labels = [_labels(essay, readings, unit) for unit in changed_units(output)]
                found += _examples(output, readings, labels)
        return cls(*map(np.array, zip(*found, strict=True)))

    def without(self, owners: Sequence[str]) -> "PurposeExamples":
        kept = ~np.isin(self.owners, owners)
        return PurposeExamples(
            self.rows[kept], self.purposes[kept], self.weights[kept], self.owners[kept]
        )

    def fit(self, seed: int) -> Net:
        return train_cue_net(self.rows, self.purposes.tolist(), self.weights, seed)


def _labels(essay: RoleEssay, readings: Readings, unit: Unit) -> Labels:
    """Support is shared between evidence and reasoning as their own head would."""
    if unit.operation != "add":
        return []
    roles = [r for r in essay.roles_of(unit.new[0].start, unit.new[0].end) if r in PURPOSE_OF]
    chances = readings.new.probabilities[readings.new.rows(unit.new)[0]] + 1e-9
    shares = chances[[*map(ROLES.index, roles)]]
    return [
        (PURPOSE_OF[role], share / shares.sum()) for role, share in zip(roles, shares, strict=True)
    ]


def _examples(item: Labelled, readings: Readings, labels: list[Labels]) -> Iterator[PurposeExample]:
    if not labels:
        return
    rows = purpose_inputs(Changes([item]).cues, [item], [readings])
    for row, own in zip(rows, labels, strict=True):
        yield from ((row, purpose, weight, item.pair.id) for purpose, weight in own)
