"""The intrinsic and extrinsic measures of out-of-fold predictions."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from redraft_training.corpora.judged import JudgedCorpus
from redraft_training.folds import OutOfFold
from redraft_training.statistics import Estimate, Statistic, bootstrap, unweighted_f1


def predictions(runs: Sequence[OutOfFold]) -> NDArray[np.bool_]:
    return np.array([run.probabilities >= 0.5 for run in runs])


def fold_mean_f1(corpus: JudgedCorpus, run: OutOfFold) -> float:
    """The paper's measure."""
    f1 = pooled_f1(corpus, [run])
    return float(np.mean([f1(1.0 * (run.folds == fold)) for fold in np.unique(run.folds)]))


def pooled_f1(corpus: JudgedCorpus, runs: Sequence[OutOfFold]) -> Statistic:
    return unweighted_f1(corpus.labels, predictions(runs))


def correlation_with_gain(corpus: JudgedCorpus, counted: NDArray[np.bool_]) -> Estimate:
    """Pearson's r of each scored writer's count and gain; the mean over the rows of `counted`."""
    writers = list(corpus.gains)
    gains = np.array(list(corpus.gains.values()))
    counts = np.atleast_2d(counted) @ (1.0 * np.equal.outer(corpus.writers, writers))

    def mean_r(weights: NDArray[np.float64]) -> float:
        covariance = np.cov(gains, counts, aweights=weights, ddof=0)
        spread = np.sqrt(covariance.diagonal())
        return float(np.mean(covariance[0, 1:] / (spread[0] * spread[1:])))

    return bootstrap(mean_r, writers)
