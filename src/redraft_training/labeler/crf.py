"""Training the CRF and the joiner of splits and merges."""

from collections import Counter
from collections.abc import Mapping, Sequence
from typing import NamedTuple

import msgspec
import numpy as np
from rapidfuzz.distance import Indel
from sklearn_crfsuite import CRF

from redraft_core.handoff import Aligned, Sentence
from redraft_core.net import Net
from redraft_core.purposes import Purpose
from redraft_labeler.crf import CrfWeights
from redraft_labeler.features import MEASURES, Features, Lattice
from redraft_labeler.regroup import Group, groups_along, possible_joins
from redraft_labeler.sequence import NOCHANGE, Step, cursors, reach, to_sequence
from redraft_training.corpora.gold import GoldPair, GoldRevision
from redraft_training.fitting import fit_logistic


class Walk(NamedTuple):
    """One block's gold EditSequence, with the features along it."""

    features: list[Features]
    labels: list[str]


class AnnotatedPair:
    """A gold pair in the labeler's terms. `aligned` has the corpus's sentences and links."""

    def __init__(self, gold: GoldPair, aligned: Aligned, lattice: Lattice) -> None:
        self.gold, self.aligned, self.lattice = gold, aligned, lattice
        old = {span.start: revision for revision in gold.revisions for span in revision.old}
        new = {span.start: revision for revision in gold.revisions for span in revision.new}
        self.of_old = [old[sentence.start] for sentence in aligned.old]
        self.of_new = [new[sentence.start] for sentence in aligned.new]

    def revision(self, group: Group) -> GoldRevision:
        return self.of_old[group.old[0]] if group.old else self.of_new[group.new[0]]

    def groups(self) -> list[list[Group]]:
        """Each block's one-to-one revisions."""
        return [groups_along(b.path, (b.old, b.new)) for b in self.aligned.blocks]

    def walks(self, scheme: Mapping[Purpose, str]) -> list[Walk]:
        found = []
        for block, groups in zip(self.aligned.blocks, self.groups(), strict=True):
            rows, columns = reach(block.path)
            end = (block.old + rows, block.new + columns)
            places = cursors(block.path, (block.old, block.new))
            features = [self.lattice.features(at, end) for at in places]
            found.append(Walk(features, to_sequence([self._step(g, scheme) for g in groups])))
        return found

    def _step(self, group: Group, scheme: Mapping[Purpose, str]) -> Step:
        i, j = next(iter(group.old), None), next(iter(group.new), None)
        if i is not None and j is not None and self.lattice.identical((i, j)):
            return Step(i, j, NOCHANGE)
        fallback: Purpose = "conventions" if group.old and group.new else "general"
        return Step(i, j, scheme[next(iter(self.revision(group).purposes), fallback)])


def gold_links(gold: GoldPair, old: list[Sentence], new: list[Sentence]) -> list[tuple[int, int]]:
    """The aligned sentences, with a split or merge reduced to its closest pair."""
    old_at = {sentence.start: i for i, sentence in enumerate(old)}
    new_at = {sentence.start: j for j, sentence in enumerate(new)}
    links = []
    for revision in gold.revisions:
        choices = [
            (
                Indel.normalized_similarity(gold.old[a.start : a.end], gold.new[b.start : b.end]),
                a.start,
                b.start,
            )
            for a in revision.old
            for b in revision.new
        ]
        if choices:
            _, old_start, new_start = max(choices)
            links.append((old_at[old_start], new_at[new_start]))
    return sorted(links)


def common_attributes(walks: Sequence[Walk], least: int) -> list[str]:
    uses = Counter(name for walk in walks for f in walk.features for name in f.old + f.new + f.both)
    return sorted(name for name, count in uses.items() if count >= least)


def as_items(features: Sequence[Features], kept: set[str] | None = None) -> list[dict[str, float]]:
    """Steps as CRFsuite takes them."""
    return [
        {name: 1.0 for name in f.old + f.new + f.both if kept is None or name in kept}
        | {name: value for name, value in zip(MEASURES, f.measures.tolist(), strict=True) if value}
        for f in features
    ]


def fit_crf(walks: Sequence[Walk], least: int = 20, decay: float = 6.0) -> CRF:
    """Rare words are left out: they are the corpus's topic, not its purposes."""
    kept = set(common_attributes(walks, least))
    crf = CRF(algorithm="lbfgs", c2=decay, max_iterations=50, all_possible_transitions=True)
    return crf.fit([as_items(w.features, kept) for w in walks], [w.labels for w in walks])


def export_crf(crf: CRF) -> bytes:
    labels = sorted(crf.classes_)
    attributes = sorted({name for name, _ in crf.state_features_} - {*MEASURES})
    rows = {name: row for row, name in enumerate(MEASURES + attributes)}
    states = np.zeros((len(rows), len(labels)), "<f4")
    for (name, label), weight in crf.state_features_.items():
        states[rows[name], labels.index(label)] = weight
    transitions = np.array(
        [[crf.transition_features_.get((a, b), 0) for b in labels] for a in labels], "<f4"
    )
    return msgspec.msgpack.encode(
        CrfWeights(labels, attributes, states.tobytes(), transitions.tobytes())
    )


def train_joiner(pairs: Sequence[AnnotatedPair]) -> Net:
    rows, targets = [], []
    for pair in pairs:
        for join in possible_joins(pair.lattice, [g for block in pair.groups() for g in block]):
            rows.append(join.features)
            targets.append(pair.revision(join.host) is pair.revision(join.lone))
    return fit_logistic(np.array(rows), np.array(targets), strength=0.3)
