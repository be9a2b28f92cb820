"""How uncertain a figure is, given that one writer's revisions are not independent."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

RESAMPLES = 2000

# A figure of the items, each counted as often as its weight says.
Statistic = Callable[[NDArray[np.float64]], float]


class Estimate(NamedTuple):
    value: float
    low: float
    high: float

    def __str__(self) -> str:
        if np.isnan(self.value):
            return "none"
        return f"{self.value:.3f} [{self.low:.2f}, {self.high:.2f}]"


def bootstrap(statistic: Statistic, writers: Sequence[str]) -> Estimate:
    """The figure and its 95% interval, from resampling whole writers; one name for each item."""
    names, owner = np.unique(writers, return_inverse=True)
    shares = np.full(len(names), 1 / len(names))
    draws = np.random.default_rng(0).multinomial(len(names), shares, RESAMPLES).astype(float)
    with np.errstate(invalid="ignore", divide="ignore"):
        value = statistic(np.ones(len(writers)))
        figures = np.array([statistic(draw[owner]) for draw in draws])
    defined = figures[~np.isnan(figures)]
    low, high = np.percentile(defined, [2.5, 97.5]) if defined.size else (value, value)
    return Estimate(float(value), float(low), float(high))


def unweighted_f1(gold: NDArray, predicted: NDArray) -> Statistic:
    """Mean F1 over the classes of either side, and over runs if `predicted` has a row each."""
    classes = np.union1d(gold, predicted)[:, None, None]
    is_gold, is_predicted = gold == classes, np.atleast_2d(predicted) == classes
    hits, sizes = 2.0 * (is_gold & is_predicted), 1.0 * is_gold + is_predicted

    def statistic(weights: NDArray[np.float64]) -> float:
        present = sizes @ weights
        f1 = np.divide(hits @ weights, present, out=np.zeros_like(present), where=present > 0)
        return float(np.mean(f1.sum(axis=0) / (present > 0).sum(axis=0)))

    return statistic


def difference(first: Statistic, second: Statistic) -> Statistic:
    return lambda weights: first(weights) - second(weights)


def weighted_mean(values: NDArray, among: NDArray[np.bool_] | bool = True) -> Statistic:
    """The mean of the chosen values, which may have a row for each run."""
    chosen = np.atleast_2d(np.broadcast_to(among, values.shape))
    totals, counts = (chosen * values).sum(0), chosen.sum(0)
    return lambda weights: float(totals @ weights / (counts @ weights))


def calibration_error(confidence: NDArray, is_right: NDArray, bins: int = 10) -> float:
    """The expected gap between confidence and being right."""
    gaps = np.bincount(np.minimum(confidence * bins, bins - 1).astype(int), is_right - confidence)
    return float(abs(gaps).sum() / len(confidence))
