"""Fitting the head: one ridge regression on all its views, calibrated on inner folds."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from redraft_classifier.desirability.linear import Linear
from redraft_core.net import Floats
from redraft_training.calibration import calibrate
from redraft_training.folds import stratified_folds

# Fixed: on a few hundred examples, choosing these in inner folds mostly picks luck.
PENALTY = 3.0
WRITER_VARIANCE = 0.5
INNER_FOLDS = 10


class HeadExamples(NamedTuple):
    """A row for each revision. Corpus 0 is the one to be judged; the others only help."""

    views: list[Floats]
    labels: NDArray[np.bool_]
    writers: NDArray[np.str_]
    corpora: NDArray[np.int64]
    # The views of unlabelled reasoning on many other topics.
    elsewhere: list[Floats]

    def where(self, chosen: NDArray[np.bool_]) -> "HeadExamples":
        views = [view[chosen] for view in self.views]
        facts = self.labels[chosen], self.writers[chosen], self.corpora[chosen]
        return HeadExamples(views, *facts, self.elsewhere)


def fit_linear(examples: HeadExamples, seed: int = 0) -> Linear:
    centres, scales = zip(*map(_centre_and_scale, examples.views), strict=True)
    centre, scale = np.hstack(centres), np.hstack(scales) * np.sqrt(len(scales))
    rows, elsewhere = (
        np.nan_to_num((np.hstack(views) - centre) / scale)
        for views in (examples.views, examples.elsewhere)
    )
    own = examples.corpora == 0
    weights, bias, scores = _ridge(rows, examples, seed)
    slope, intercept = calibrate(scores, examples.labels[own])
    foreign_weights, foreign_bias = _foreignness(rows[own], elsewhere)
    linear = Linear(
        centre.tolist(),
        (slope * weights / scale).tolist(),
        slope * bias + intercept,
        (foreign_weights / scale).tolist(),
        foreign_bias,
        shift=0.0,
    )
    # Taught on one topic, the head takes its words for a link to the claim, and would call most
    # reasoning on any other undesirable. The shift makes such reasoning average instead.
    odds, foreign = linear.parts(examples.elsewhere)
    average = slope * scores.mean() + intercept
    linear.shift = float(foreign @ (average - odds) / (foreign @ foreign + 1))
    return linear


def _centre_and_scale(view: Floats) -> tuple[Floats, Floats]:
    """Each view gets the same total variance, whatever its width."""
    known = view[~np.isnan(view).any(1)]
    if len(known) < 2:
        return np.zeros(view.shape[1]), np.full(view.shape[1], np.inf)
    spread = known.std(0)
    return known.mean(0), np.maximum(spread, 0.05 * spread.mean() + 1e-6) * np.sqrt(len(spread))


def _ridge(rows: Floats, examples: HeadExamples, seed: int) -> tuple[Floats, float, Floats]:
    """Corpus 0's weights and bias, and its rows' scores with their inner fold left out.

    Each writer has an offset that is fitted and then dropped, so that the weights learn what
    makes a revision desirable and not who wrote it. Several corpora are learnt as in multi-task
    ridge regression: half of the kernel is shared, and half is each corpus's own.
    """
    own = examples.corpora == 0
    same_corpus = np.equal.outer(examples.corpora, examples.corpora)
    same_writer = np.equal.outer(examples.writers, examples.writers) & same_corpus
    kernel = rows @ rows.T * (1 + same_corpus) / 2 + same_corpus + WRITER_VARIANCE * same_writer
    inverse = np.linalg.inv(kernel + PENALTY * np.eye(len(kernel)))
    duals = inverse @ examples.labels

    labels = examples.labels[own]
    folds = stratified_folds(labels, examples.writers[own].tolist(), "writer", INNER_FOLDS, seed)
    scores = labels.astype(float)
    for fold in np.unique(folds):
        # Exactly the scores of a fit without this fold, from the one inverse.
        held_out = np.flatnonzero(own)[folds == fold]
        scores[folds == fold] -= np.linalg.solve(inverse[held_out][:, held_out], duals[held_out])
    return (duals * (1 + own) / 2) @ rows, float(duals[own].sum()), scores


def _foreignness(own: Floats, elsewhere: Floats) -> tuple[Floats, float]:
    """Rises from 0, at the edge of the training rows, to 1 at the middle of other topics."""
    direction = elsewhere.mean(0) - own.mean(0)
    edge, middle = np.quantile(own @ direction, 0.95), elsewhere.mean(0) @ direction
    if middle <= edge:
        return np.zeros_like(direction), 0.0
    return direction / (middle - edge), float(-edge / (middle - edge))
