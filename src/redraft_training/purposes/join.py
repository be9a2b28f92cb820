"""Fitting the cue network, and the join on opinions of revisions that no model has seen."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray
from scipy.optimize import minimize
from sklearn.metrics import f1_score

from redraft_classifier.changes import Changes
from redraft_classifier.join import Opinions, log_odds, pick, probabilities
from redraft_core.description import Join
from redraft_core.net import Floats, Net
from redraft_core.purposes import FIVE, PURPOSES, Purpose
from redraft_training.calibration import calibrate
from redraft_training.fitting import fit_perceptrons

_COARSE = np.array([FIVE[purpose] for purpose in PURPOSES])
_PRIOR_WEIGHTS = {"encoder": 0.4, "cues": 0.4, "crf": 0.1, "roles": 0.4}


def train_cue_net(cues: Floats, purposes: Sequence[Purpose], weights: Floats, seed: int) -> Net:
    # A weightless row for each purpose gives all nine an output, whatever the corpus lacks.
    rows = np.vstack([cues, np.tile(cues.mean(0), (len(PURPOSES), 1))])
    targets = np.array([PURPOSES.index(purpose) for purpose in (*purposes, *PURPOSES)])
    weights = np.r_[weights, np.full(len(PURPOSES), 1e-6)]
    return fit_perceptrons(rows, targets, weights, hidden=32, decay=1.5, epochs=30, seed=seed)


def fit_join(changes: Changes, opinions: Opinions, gold: Sequence[Sequence[Purpose]]) -> Join:
    """`gold` holds each revision's right purposes: none where it was aligned wrongly."""
    right = np.array([[purpose in purposes for purpose in PURPOSES] for purposes in gold])
    weights = _fit_weights(changes, opinions, right)
    found = probabilities(weights, changes, [*opinions.values()])
    class_biases = _fit_class_biases(found[right.any(1)], right[right.any(1)])
    picked = pick(class_biases, found)
    odds, hits = log_odds(found, picked), right[np.arange(len(right)), picked]
    whole_sentences, edits = ~changes.edited, changes.edited & ~changes.moved
    calibration = [_calibrate(odds[kind], hits[kind]) for kind in (whole_sentences, edits)]
    return Join(weights, class_biases, calibration, tuple(opinions))


def _fit_weights(
    changes: Changes, opinions: Opinions, right: NDArray[np.bool_]
) -> list[list[float]]:
    known = right.any(1) & (changes.turns == 0) & (changes.settled < 0)

    def as_weights(flat: Floats) -> list[list[float]]:
        return flat.reshape(2, -1).tolist()

    def loss(flat: Floats) -> float:
        likelihood = (probabilities(as_weights(flat), changes, [*opinions.values()]) * right).sum(1)
        return -np.log(likelihood[known] + 1e-9).sum() + ((flat - start) ** 2).sum()

    start = np.tile([_PRIOR_WEIGHTS[name] for name in opinions], 2)
    return as_weights(minimize(loss, start, bounds=[(0, 3)] * len(start)).x.round(4))


def _fit_class_biases(found: Floats, right: NDArray[np.bool_]) -> list[float]:
    truth = (found * right).argmax(1)
    sizes = np.array([right[:, name == _COARSE].sum() for name in _COARSE]) + 1
    # Rarity among the five coarse purposes decides between them; rarity within one counts less.
    rarity = -np.log(sizes / sizes.sum()) - 0.5 * np.log((right.sum(0) + 1) / sizes)

    def macro_f1(strength: float) -> float:
        picked = pick((strength * rarity).tolist(), found)
        schemes = _COARSE, np.array(PURPOSES)
        return sum(f1_score(names[truth], names[picked], average="macro") for names in schemes)

    strengths = np.linspace(0, 1, 11)
    # The curve is noisy, so its smooth trend's peak is taken, not its best point.
    trend = np.polynomial.Polynomial.fit(strengths, [*map(macro_f1, strengths)], 2)
    return (strengths[trend(strengths).argmax()] * rarity).round(4).tolist()


def _calibrate(odds: Floats, hits: NDArray[np.bool_]) -> list[float]:
    return [round(number, 4) for number in calibrate(odds, hits)]
