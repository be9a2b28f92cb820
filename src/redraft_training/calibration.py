"""Platt scaling: what a score means as a probability, learnt from out-of-fold scores."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy.special import logit

from redraft_core.net import Floats
from redraft_training.fitting import fit_logistic


class Calibration(NamedTuple):
    """The log-odds are `slope * score + intercept`."""

    slope: float
    intercept: float


def calibrate(scores: Floats, labels: NDArray[np.bool_]) -> Calibration:
    """Scores that run against the labels are noise, and all get the base rate."""
    if labels.any() and not labels.all():
        [(weights, bias)] = fit_logistic(scores[:, None], labels).layers
        if weights.item() > 0:
            return Calibration(weights.item(), bias.item())
    return Calibration(0.0, float(logit((labels.sum() + 1) / (len(labels) + 2))))
