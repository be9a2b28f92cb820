"""Joining several opinions of a revision's purpose."""

from collections.abc import Sequence
from typing import Literal, NamedTuple

import msgspec
import numpy as np
from numpy.typing import NDArray

from redraft_classifier.changes import Changes
from redraft_core.net import Floats, log_softmax, sigmoid
from redraft_core.purposes import CATEGORY, FIVE, PURPOSES

Opinion = Literal["encoder", "cues", "crf", "roles"]
# Log-probabilities, as revisions by purposes.
Opinions = dict[Opinion, Floats]

_SURFACE = np.array([CATEGORY[purpose] == "surface" for purpose in PURPOSES])
_SAME_FIVE = 1.0 * np.array([[FIVE[a] == FIVE[b] for b in PURPOSES] for a in PURPOSES])
_ORGANIZATION = PURPOSES.index("organization")


class Join(msgspec.Struct):
    """A list of two lists is for added or deleted sentences, then for edited ones."""

    # The weight of each of `opinions`.
    trust: list[list[float]]
    # Log-odds added to each purpose when choosing, so that rare ones are not always outvoted.
    leanings: list[float]
    # Slope and intercept from the choice's log-odds to those of its being right.
    calibration: list[list[float]]
    # Format 1 does not name them.
    opinions: tuple[Opinion, ...] = ("encoder", "cues", "crf")


class Choices(NamedTuple):
    purposes: NDArray[np.intp]
    confidence: Floats


def opinions(changes: Changes, logits: Floats, cue_logits: Floats) -> Opinions:
    return {
        "encoder": log_softmax(logits.astype(float)),
        "cues": log_softmax(cue_logits),
        "crf": np.log(changes.marginals + 1e-3),
    }


def probabilities(trust: list[list[float]], changes: Changes, opinions: Sequence[Floats]) -> Floats:
    weights = np.array(trust)[changes.edited.astype(int)]
    logits = np.einsum("ro,orp->rp", weights, opinions)
    turns, settled = changes.turns[:, None], changes.settled[:, None]
    ruled_out = np.where(_SURFACE, turns == 1, turns == -1)
    ruled_out |= (settled >= 0) & (settled != np.arange(len(PURPOSES)))
    found = np.exp(log_softmax(logits - 50 * ruled_out))
    # A sentence that moved and kept its meaning was reorganised.
    surface = found[changes.moved] @ _SURFACE
    found[changes.moved] *= ~_SURFACE
    found[changes.moved, _ORGANIZATION] = surface
    return found


def pick(leanings: list[float], found: Floats) -> NDArray[np.intp]:
    """Content or surface as is likelier; then, leaning, one of the five and a purpose in it."""
    is_surface = found @ _SURFACE > 0.5
    leant = found * np.exp(leanings) * (is_surface[:, None] == _SURFACE)
    coarse = _SAME_FIVE[(leant @ _SAME_FIVE).argmax(1)]
    return (leant * coarse).argmax(1)


def log_odds(found: Floats, picked: NDArray[np.intp]) -> Floats:
    chosen = found[np.arange(len(found)), picked].clip(0.01, 0.99)
    return np.log(chosen / (1 - chosen))


def choose(join: Join, changes: Changes, opinions: Opinions) -> Choices:
    found = probabilities(join.trust, changes, [opinions[name] for name in join.opinions])
    picked = pick(join.leanings, found)
    slope, intercept = np.array(join.calibration)[changes.edited.astype(int)].T
    return Choices(picked, sigmoid(slope * log_odds(found, picked) + intercept))
