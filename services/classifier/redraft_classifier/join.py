"""Joining several opinions of a revision's purpose."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from redraft_classifier.changes import Changes
from redraft_core.description import Join, Opinion
from redraft_core.net import Floats, log_softmax, sigmoid
from redraft_core.purposes import CATEGORY, FIVE, PURPOSES

# Log-probabilities, as revisions by purposes.
Opinions = dict[Opinion, Floats]

_SURFACE = np.array([CATEGORY[purpose] == "surface" for purpose in PURPOSES])
_SAME_FIVE = 1.0 * np.array([[FIVE[a] == FIVE[b] for b in PURPOSES] for a in PURPOSES])
_ORGANIZATION = PURPOSES.index("organization")
# Taken from the logit of a purpose that a rule excludes.
_RULED_OUT = 50


class Choices(NamedTuple):
    purposes: NDArray[np.intp]
    confidence: Floats


def opinions(changes: Changes, logits: Floats, cue_logits: Floats) -> Opinions:
    """All but that of the roles."""
    heard: Opinions = {
        "encoder": log_softmax(logits.astype(float)),
        "cues": log_softmax(cue_logits),
    }
    if len(changes.marginals):
        heard["crf"] = np.log(changes.marginals + 1e-3)
    return heard


def probabilities(
    weights: list[list[float]], changes: Changes, opinions: Sequence[Floats]
) -> Floats:
    weights_by_change = np.array(weights)[changes.edited.astype(int)]
    logits = np.einsum("ro,orp->rp", weights_by_change, opinions)
    found = np.exp(log_softmax(logits - _RULED_OUT * _ruled_out(changes)))
    # A sentence that moved and kept its meaning was reorganised.
    surface = found[changes.moved] @ _SURFACE
    found[changes.moved] *= ~_SURFACE
    found[changes.moved, _ORGANIZATION] = surface
    return found


def _ruled_out(changes: Changes) -> NDArray[np.bool_]:
    """Changes by purposes: those that the labeler's rules exclude."""
    turns, settled = changes.turns[:, None], changes.settled[:, None]
    turns_meaning, keeps_meaning = turns == 1, turns == -1
    is_settled_otherwise = (settled >= 0) & (settled != np.arange(len(PURPOSES)))
    return (turns_meaning & _SURFACE) | (keeps_meaning & ~_SURFACE) | is_settled_otherwise


def pick(class_biases: list[float], found: Floats) -> NDArray[np.intp]:
    """Content or surface as is likelier; then, with the biases, one of the five and a purpose."""
    is_surface = found @ _SURFACE > 0.5
    in_category = np.where(is_surface[:, None], _SURFACE, ~_SURFACE)
    biased = found * np.exp(class_biases) * in_category
    in_coarse_class = _SAME_FIVE[(biased @ _SAME_FIVE).argmax(1)]
    return (biased * in_coarse_class).argmax(1)


def margins(class_biases: list[float], found: Floats, picked: NDArray[np.intp]) -> Floats:
    """By how much, in log-odds, the closest of `pick`'s three choices was won."""
    rows, biased = np.arange(len(found)), found * np.exp(class_biases)
    in_category, in_coarse_class = _SURFACE[picked, None] == _SURFACE, _SAME_FIVE[picked] > 0
    is_picked = picked[:, None] == np.arange(len(PURPOSES))
    coarse = biased @ _SAME_FIVE
    winners = (found * in_category).sum(1), coarse[rows, picked], biased[rows, picked]
    rivals = (
        (found * ~in_category).sum(1),
        (coarse * (in_category & ~in_coarse_class)).max(1),
        (biased * (in_coarse_class & ~is_picked)).max(1),
    )
    return -np.log(np.divide(rivals, winners).max(0) + 1e-9)


def log_odds(found: Floats, picked: NDArray[np.intp]) -> Floats:
    chosen = found[np.arange(len(found)), picked].clip(0.01, 0.99)
    return np.log(chosen / (1 - chosen))


def choose(join: Join, changes: Changes, opinions: Opinions) -> Choices:
    found = probabilities(join.weights, changes, [opinions[name] for name in join.opinions])
    picked = pick(join.class_biases, found)
    slope, intercept = np.array(join.calibration)[changes.edited.astype(int)].T
    return Choices(picked, sigmoid(slope * log_odds(found, picked) + intercept))
