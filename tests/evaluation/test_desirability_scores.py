import numpy as np
import pytest
from scipy.stats import pearsonr
from sklearn.metrics import f1_score

from redraft_evaluation.desirability.scores import correlation_with_gain, fold_mean_f1
from redraft_training.folds import OutOfFold
from redraft_training.statistics import bootstrap, unweighted_f1
from tests.training.desirability import toy


def test_f1_is_scikit_learns_with_and_without_weights():
    chance = np.random.default_rng(0)
    gold, predicted, weights = chance.integers(0, 4, (3, 50))
    expected = f1_score(gold, predicted, average="macro", sample_weight=weights)
    assert unweighted_f1(gold, predicted)(1.0 * weights) == pytest.approx(expected)


def test_the_papers_measure_is_the_mean_over_folds():
    corpus = toy.corpus("w", 30)
    run = OutOfFold(np.arange(30) % 3, np.random.default_rng(0).random(30))
    each = [
        f1_score(corpus.labels[fold::3], run.probabilities[fold::3] >= 0.5, average="macro")
        for fold in range(3)
    ]
    assert fold_mean_f1(corpus, run) == pytest.approx(np.mean(each))


def test_an_interval_widens_when_revisions_share_their_writers():
    values = np.repeat(np.random.default_rng(0).random(10), 16)

    def width(writers):
        estimate = bootstrap(lambda weights: np.average(values, weights=weights), writers)
        return estimate.high - estimate.low

    assert width(np.arange(160) // 16) > 3 * width(np.arange(160))


def test_a_writer_without_revisions_counts_as_zero():
    corpus = toy.corpus("w", 12)
    corpus.gains = {"w0": 1.0, "w1": -1.0, "w2": 1.0, "silent": -1.0}
    counted = np.array([1, 1, 1, 0, 1, 0, 0, 0, 1, 1, 0, 0], bool)
    expected = pearsonr([3, 1, 2, 0], [1, -1, 1, -1]).statistic
    assert correlation_with_gain(corpus, counted).value == pytest.approx(expected)
