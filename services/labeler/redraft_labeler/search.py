"""The search over EditSequences: label each candidate, and mutate it where the CRF disagrees."""

import math
from collections.abc import Iterable, Iterator
from typing import NamedTuple

import numpy as np

from redraft_core.handoff import Block
from redraft_core.net import Floats
from redraft_labeler.crf import Crf
from redraft_labeler.features import Lattice
from redraft_labeler.sequence import STEPS, Cursors, cursors, mutate, reach

# Only a block that the CRF finds senseless gets near this; it keeps the time a block bounded.
MOST_CANDIDATES = 60
_SMOOTHING = 1e-9


class Candidate(NamedTuple):
    path: str
    # The path that the CRF's labels spell, how likely it finds them, and its least likely step.
    labelled: str
    log_probability: float
    weakest: int
    # A row a step: the probability of each of `STEPS`.
    operations: Floats

    @property
    def collisions(self) -> list[int]:
        return [k for k, step in enumerate(self.path) if step != self.labelled[k]]


class Settled(NamedTuple):
    path: str
    generations: int


class BlockSearch:
    """Judges a candidate by its operations, with the purposes summed out, and the aligner's odds.

    The paper's rule (see `JointSearch`) favours aligning unrelated sentences:
    one step with a plain purpose beats a deletion and an addition with doubtful ones.
    """

    def __init__(self, crf: Crf, lattice: Lattice, block: Block) -> None:
        self.crf, self.lattice = crf, lattice
        self.start = (block.old, block.new)
        self.reach = reach(block.path)
        self.end = (block.old + self.reach[0], block.new + self.reach[1])
        self._scores: dict[Cursors, Floats] = {}

    def is_forced(self, path: str) -> bool:
        """Whether it aligns identical sentences, and then has only one draft left to walk."""
        rest = path.lstrip("M")
        aligned = cursors(path.removesuffix(rest), self.start)
        return len(set(rest)) < 2 and all(map(self.lattice.identical, aligned))

    def run(self, seeds: Iterable[str]) -> Settled:
        seen = {path: self._label(path) for path in seeds}
        parents, generations = list(seen.values()), 0
        hopeless: set[str] = set()
        while parents:
            generations += 1
            likelier = []
            for parent in parents:
                for path in _children(parent):
                    is_new = path not in seen and path not in hopeless
                    if not is_new or len(seen) + len(hopeless) >= MOST_CANDIDATES:
                        continue
                    if self._upper_bound(path) < parent.log_probability:
                        hopeless.add(path)
                        continue
                    child = seen[path] = self._label(path)
                    if child.log_probability > parent.log_probability:
                        likelier.append(child)
            parents = likelier
        return Settled(self._select(seen.values()), generations)

    def _select(self, candidates: Iterable[Candidate]) -> str:
        return max(candidates, key=lambda candidate: candidate.log_probability).path

    def held_to(self, path: str) -> Floats:
        """Scores for purposes alone. The fixed operations outrank even what the cursors forbid."""
        return self._scores_along(path) + 2 * np.array([self.crf.only_step[step] for step in path])

    def _label(self, path: str) -> Candidate:
        operations = self.crf.marginals(self._scores_along(path))[0] @ self.crf.labels_of_step.T
        labelled = "".join(STEPS[k] for k in operations.argmax(1).tolist())
        own = np.log(operations[np.arange(len(path)), [*map(STEPS.index, path)]] + _SMOOTHING)
        likelihood = float(own.sum()) + self._aligner_odds(path)
        return Candidate(path, labelled, likelihood, int(own.argmin()), operations)

    def _aligner_odds(self, path: str) -> float:
        steps = zip(path, cursors(path, self.start), strict=True)
        return sum(self.lattice.odds_at(at) for step, at in steps if step == "M")

    def _upper_bound(self, path: str) -> float:
        """Its `log_probability` if the CRF were sure of every step. This needs no features."""
        return self._aligner_odds(path) + 2 * _SMOOTHING * len(path)

    def _scores_along(self, path: str) -> Floats:
        steps = zip(path, cursors(path, self.start), strict=True)
        return np.array([self._step_scores(step, at) for step, at in steps])

    def _step_scores(self, step: str, at: Cursors) -> Floats:
        # One label is possible here, so no feature can sway this step or its neighbours.
        if step == "M" and self.lattice.identical(at):
            return self.crf.only_unchanged
        return self._scores_at(at)

    def _scores_at(self, at: Cursors) -> Floats:
        if at not in self._scores:
            self._scores[at] = self.crf.score(self.lattice.features(at, self.end)) + self._bars(at)
        return self._scores[at]

    def _bars(self, at: Cursors) -> Floats:
        if at[0] == self.end[0] or at[1] == self.end[1]:
            return self.crf.only_step["A" if at[0] == self.end[0] else "D"]
        return self.crf.only_unchanged if self.lattice.identical(at) else self.crf.only_changed


class JointSearch(BlockSearch):
    """The paper's rule: a candidate is judged by its likeliest joint labels."""

    def _select(self, candidates: Iterable[Candidate]) -> str:
        best = min(candidates, key=lambda c: (len(c.collisions), -c.log_probability))
        # Labels that still collide may walk off a draft; then the candidate's own steps stand.
        return best.labelled if reach(best.labelled) == self.reach else best.path

    def _upper_bound(self, path: str) -> float:
        # An unlikely candidate may still win by its few collisions.
        return math.inf

    def _label(self, path: str) -> Candidate:
        scores = self._scores_along(path)
        (labels, best), (marginals, total) = self.crf.viterbi(scores), self.crf.marginals(scores)
        labelled = "".join(self.crf.steps[label] for label in labels)
        weakest = int(marginals[np.arange(len(path)), labels].argmin())
        return Candidate(
            path, labelled, best - total, weakest, marginals @ self.crf.labels_of_step.T
        )


def _children(parent: Candidate) -> Iterator[str]:
    """One for each collision, and one with the least likely step's best rival."""
    changes = {place: parent.labelled[place] for place in parent.collisions}
    odds = dict(zip(STEPS, parent.operations[parent.weakest].tolist(), strict=True))
    del odds[parent.path[parent.weakest]]
    changes.setdefault(parent.weakest, max(odds, key=odds.__getitem__))
    return filter(None, (mutate(parent.path, *change) for change in changes.items()))
