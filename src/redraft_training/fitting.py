"""Fitting a `Net` with scikit-learn. Only training imports this."""

import warnings
from typing import Any

import numpy as np
from numpy.typing import NDArray
from sklearn.exceptions import ConvergenceWarning
from sklearn.linear_model import LogisticRegression
from sklearn.neural_network import MLPClassifier

from redraft_core.net import Floats, Net


def standardised(rows: Floats) -> tuple[Floats, Floats, Floats]:
    mean, spread = rows.mean(0), np.maximum(rows.std(0), 0.05)
    return (rows - mean) / spread, mean, spread


def on_raw_rows(
    weights: Floats, bias: Floats, mean: Floats, spread: Floats
) -> tuple[Floats, Floats]:
    return weights / spread[:, None], bias - (mean / spread) @ weights


def fit_logistic(
    rows: Floats, targets: NDArray[Any], strength: float = 1.0, weights: Floats | None = None
) -> Net:
    """One output, the log-odds of a true target."""
    if targets.all() or not targets.any():
        odds = np.log((targets.sum() + 0.5) / (len(targets) - targets.sum() + 0.5))
        return Net([(np.zeros((rows.shape[1], 1)), np.array([odds]))])
    scaled, mean, spread = standardised(rows)
    model = LogisticRegression(C=strength, max_iter=1000).fit(scaled, targets, weights)
    return Net([on_raw_rows(model.coef_.T, model.intercept_, mean, spread)])


def fit_perceptrons(
    rows: Floats,
    targets: NDArray[Any],
    weights: Floats | None = None,
    *,
    hidden: int = 16,
    members: int = 4,
    decay: float = 0.1,
    epochs: int = 40,
    seed: int = 0,
) -> Net:
    """The mean logits of several one-layer perceptrons, laid side by side as one wider net."""
    scaled, mean, spread = standardised(rows)
    with warnings.catch_warnings(action="ignore", category=ConvergenceWarning):
        models = [
            MLPClassifier(
                (hidden,),
                alpha=decay,
                batch_size=min(256, len(rows)),
                learning_rate_init=0.004,
                max_iter=epochs,
                random_state=seed * members + member,
            ).fit(scaled, targets, sample_weight=weights)
            for member in range(members)
        ]
    first = np.hstack([m.coefs_[0] for m in models]), np.hstack([m.intercepts_[0] for m in models])
    weights = np.vstack([model.coefs_[1] for model in models]) / members
    bias = np.mean([model.intercepts_[1] for model in models], 0)
    return Net([on_raw_rows(*first, mean, spread), (weights, bias)])
