"""The search over EditSequences: label each candidate, and mutate it where the CRF disagrees."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

import numpy as np

from redraft_core.handoff import Block
from redraft_core.net import Floats
from redraft_labeler.crf import FORBIDDEN, Crf, Decoding
from redraft_labeler.features import Lattice
from redraft_labeler.sequence import MOVES, Cursors, cursors, mutate, reach

# Only a block that the CRF finds senseless gets near this; it keeps the time a block bounded.
MOST_CANDIDATES = 60


class Candidate(NamedTuple):
    path: str
    decoding: Decoding
    # The path that its labels spell, and the places where that differs.
    labelled_path: str
    collisions: list[int]


class Settled(NamedTuple):
    path: str
    decoding: Decoding
    generations: int


class BlockSearch:
    def __init__(self, crf: Crf, lattice: Lattice, block: Block) -> None:
        self.crf, self.lattice = crf, lattice
        self.start = (block.old, block.new)
        self.reach = reach(block.path)
        self.end = (block.old + self.reach[0], block.new + self.reach[1])
        self._scores: dict[Cursors, Floats] = {}

    def run(self, seeds: Iterable[str]) -> Settled:
        seen = {path: self._label(path) for path in seeds}
        parents, generations = list(seen.values()), 0
        while parents:
            generations += 1
            likelier = []
            for parent in parents:
                for path in self._children(parent):
                    if path not in seen and len(seen) < MOST_CANDIDATES:
                        child = seen[path] = self._label(path)
                        if child.decoding.log_probability > parent.decoding.log_probability:
                            likelier.append(child)
            parents = likelier
        best = min(seen.values(), key=lambda c: (len(c.collisions), -c.decoding.log_probability))
        # Labels that still collide may walk off a draft; then the candidate's own steps stand.
        path = best.labelled_path if reach(best.labelled_path) == self.reach else best.path
        return Settled(path, self.held_to(path), generations)

    def held_to(self, path: str) -> Decoding:
        """Purposes alone, with the operations fixed."""
        allowed = np.array([self.crf.takes[step] for step in path])
        return self.crf.decode(self._scores_along(path) + FORBIDDEN * ~allowed)

    def _label(self, path: str) -> Candidate:
        decoding = self.crf.decode(self._scores_along(path))
        labelled = "".join(self.crf.steps[label] for label in decoding.labels)
        collisions = [k for k, step in enumerate(path) if step != labelled[k]]
        return Candidate(path, decoding, labelled, collisions)

    def _children(self, parent: Candidate) -> Iterator[str]:
        changes = {place: parent.labelled_path[place] for place in parent.collisions}
        marginals = parent.decoding.marginals
        weakest = int(marginals[np.arange(len(marginals)), parent.decoding.labels].argmin())
        others = [step for step in MOVES if step != parent.path[weakest]]
        rival = max(others, key=lambda step: marginals[weakest] @ self.crf.takes[step])
        changes.setdefault(weakest, rival)
        return filter(None, (mutate(parent.path, *change) for change in changes.items()))

    def _scores_along(self, path: str) -> Floats:
        places = cursors(path, self.start)
        for at in places:
            if at not in self._scores:
                score = self.crf.score(self.lattice.features(at, self.end))
                self._scores[at] = score + FORBIDDEN * ~self._possible(at)
        return np.array([self._scores[at] for at in places])

    def _possible(self, at: Cursors) -> np.ndarray:
        takes = self.crf.takes
        if at[0] == self.end[0]:
            return takes["A"]
        if at[1] == self.end[1]:
            return takes["D"]
        return ~takes["M"] | (self.crf.unchanged == self.lattice.identical(at))
