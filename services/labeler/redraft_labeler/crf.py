"""Decoding with the weights that CRFsuite trained.

CRFsuite's own tagger cannot hold operations fixed, and would add up every step's features again
for each mutant. Here a pair of cursors is scored once, whichever candidates pass through it.
"""

import msgspec
import numpy as np

from redraft_core.net import Floats
from redraft_core.purposes import PURPOSES
from redraft_labeler.features import MEASURES, Features
from redraft_labeler.sequence import NOCHANGE, STEPS, purpose_of, step_of

FORBIDDEN = -200.0


class CrfWeights(msgspec.Struct):
    """`states` has a float32 row for each of `MEASURES`, then for each attribute."""

    labels: list[str]
    attributes: list[str]
    states: bytes
    transitions: bytes


class Crf:
    def __init__(self, content: bytes) -> None:
        weights = msgspec.msgpack.decode(content, type=CrfWeights)
        self.labels = weights.labels
        shape = (-1, len(self.labels))
        self.rows = {name: row for row, name in enumerate(weights.attributes, len(MEASURES))}
        self.states = np.frombuffer(weights.states, "<f4").reshape(shape).astype(float)
        self._of_measures = self.states[: len(MEASURES)]
        self.transitions = np.frombuffer(weights.transitions, "<f4").reshape(shape).astype(float)
        self._transition_odds = np.exp(self.transitions)
        self.steps = [step_of(label) for label in self.labels]
        # For each of `STEPS`, and for each purpose, the labels that have it.
        self.labels_of_step = np.array(list(STEPS))[:, None] == np.array(self.steps)
        self.labels_of_purpose = np.array(PURPOSES)[:, None] == np.array(
            [*map(purpose_of, self.labels)]
        )
        unchanged = np.array([purpose_of(label) == NOCHANGE for label in self.labels])
        # Added to a step's scores, each of these forbids all other labels.
        self.only_unchanged, self.only_changed = FORBIDDEN * ~unchanged, FORBIDDEN * unchanged
        self.only_step = dict(zip(STEPS, FORBIDDEN * ~self.labels_of_step, strict=True))

    def score(self, features: Features) -> Floats:
        """Each label's score at one step."""
        names = features.old + features.new + features.both
        rows = np.fromiter(filter(None, map(self.rows.get, names)), np.intp)
        return self.states.take(rows, 0).sum(0) + features.measures.dot(self._of_measures)

    def viterbi(self, scores: Floats) -> tuple[list[int], float]:
        """The likeliest labels for a sequence of steps' scores, and their total score."""
        best, trails = scores[0], []
        for row in scores[1:]:
            trails.append(best[:, None] + self.transitions)
            best = trails[-1].max(0) + row
        labels = [int(best.argmax())]
        for ways in reversed(trails):
            labels.append(int(ways[:, labels[-1]].argmax()))
        return labels[::-1], float(best.max())

    def marginals(self, scores: Floats) -> tuple[Floats, float]:
        """Each label's probability at each step, and the log of all labellings' summed odds."""
        peaks = scores.max(1, keepdims=True)
        # Blocks are short, so float64 needs no rescaling on the way.
        odds = np.exp(scores - peaks)
        forward, backward = odds.copy(), np.ones_like(odds)
        for t in range(1, len(odds)):
            forward[t] *= forward[t - 1].dot(self._transition_odds)
            backward[-t - 1] = self._transition_odds.dot(odds[-t] * backward[-t])
        total = forward[-1].sum()
        return forward * backward / total, float(np.log(total) + peaks.sum())
