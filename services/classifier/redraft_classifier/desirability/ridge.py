"""Fitting the head: one ridge regression on all its views, calibrated on inner folds."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from redraft_classifier.desirability.calibration import calibrate
from redraft_classifier.desirability.folds import stratified_folds
from redraft_core.net import Floats, sigmoid

# Fixed: on a few hundred examples, choosing these in inner folds mostly picks luck.
PENALTY = 3.0
WRITER_VARIANCE = 0.5
INNER_FOLDS = 10


class Examples(NamedTuple):
    """A row for each revision. Corpus 0 is the one to be judged; the others only help."""

    views: list[Floats]
    labels: NDArray[np.bool_]
    writers: NDArray[np.str_]
    corpora: NDArray[np.int64]

    def where(self, chosen: NDArray[np.bool_]) -> "Examples":
        views = [view[chosen] for view in self.views]
        return Examples(views, self.labels[chosen], self.writers[chosen], self.corpora[chosen])


class Linear(NamedTuple):
    centre: Floats
    weights: Floats
    bias: float
    # Mean squared, on the inner folds.
    error: float

    def probabilities(self, views: Sequence[Floats]) -> Floats:
        return sigmoid(np.nan_to_num(np.hstack(views) - self.centre) @ self.weights + self.bias)


def fit_linear(examples: Examples, seed: int = 0) -> Linear:
    """Each writer has an offset that is fitted and then dropped, so that the weights learn what
    makes a revision desirable and not who wrote it. Several corpora are learnt as in multi-task
    ridge regression: half of the kernel is shared, and half is each corpus's own.
    """
    centres, scales, scaled = zip(*map(_standardise, examples.views), strict=True)
    spread = np.sqrt(len(scaled))
    rows, own = np.hstack(scaled) / spread, examples.corpora == 0
    same_corpus = np.equal.outer(examples.corpora, examples.corpora)
    same_writer = np.equal.outer(examples.writers, examples.writers) & same_corpus
    kernel = rows @ rows.T * (1 + same_corpus) / 2 + same_corpus + WRITER_VARIANCE * same_writer
    inverse = np.linalg.inv(kernel + PENALTY * np.eye(len(kernel)))
    duals = inverse @ examples.labels

    labels = examples.labels[own]
    folds = stratified_folds(labels, examples.writers[own].tolist(), "writer", INNER_FOLDS, seed)
    scores = 1.0 * labels
    for fold in np.unique(folds):
        # Exactly the scores of a fit without this fold, from the one inverse.
        held_out = np.flatnonzero(own)[folds == fold]
        scores[folds == fold] -= np.linalg.solve(inverse[held_out][:, held_out], duals[held_out])
    slope, intercept = calibrate(scores, labels)

    weights = (duals * (1 + own) / 2) @ rows / (np.hstack(scales) * spread)
    bias, error = slope * duals[own].sum() + intercept, np.square(scores - labels).mean()
    return Linear(np.hstack(centres), slope * weights, float(bias), float(error))


def _standardise(view: Floats) -> tuple[Floats, Floats, Floats]:
    """Centre, scale and scaled rows. Each view gets the same total variance, whatever its width."""
    known = view[~np.isnan(view).any(1)]
    if not len(known):
        known = np.zeros((1, view.shape[1]))
    centre, spread = known.mean(0), known.std(0)
    scale = np.maximum(spread, 0.05 * spread.mean() + 1e-6) * np.sqrt(view.shape[1])
    return centre, scale, np.nan_to_num((view - centre) / scale)
