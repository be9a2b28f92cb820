"""The intrinsic and extrinsic tables, in Markdown."""

from collections.abc import Mapping, Sequence
from typing import get_args

import numpy as np
from numpy.typing import NDArray

from redraft_classifier.desirability.verdict import verdict
from redraft_core.records import Verdict
from redraft_evaluation.desirability.scores import (
    correlation_with_gain,
    fold_mean_f1,
    pooled_f1,
    predictions,
)
from redraft_training.corpora.judged import JudgedCorpus
from redraft_training.folds import OutOfFold
from redraft_training.markdown import markdown
from redraft_training.statistics import Estimate, bootstrap, difference, weighted_mean

# For each kind of folds, each model's runs: one a seed. The first model is the baseline.
Results = Mapping[str, Mapping[str, Sequence[OutOfFold]]]


def intrinsic_table(corpus: JudgedCorpus, results: Results) -> str:
    rows = []
    for by, models in results.items():
        baseline = pooled_f1(corpus, next(iter(models.values())))
        for place, (name, runs) in enumerate(models.items()):
            means = [fold_mean_f1(corpus, run) for run in runs]
            f1 = pooled_f1(corpus, runs)
            over_seeds = f"{np.mean(means):.3f} ({min(means):.2f} to {max(means):.2f})"
            gain = bootstrap(difference(f1, baseline), corpus.writers) if place else ""
            rows.append([by, name, over_seeds, bootstrap(f1, corpus.writers), gain])
    header = ["Folds by", "Model", "F1, mean of folds (seeds)", "F1, pooled", "Less the first"]
    title = f"Unweighted F1 on {len(corpus.revisions)} revisions [95% interval]"
    return f"{corpus.name}: {title}\n\n{markdown(header, rows)}"


def extrinsic_table(corpus: JudgedCorpus, results: Results) -> str:
    def row(by: str, name: str, desirable: NDArray[np.bool_]) -> list[object]:
        return [by, name, *(correlation_with_gain(corpus, of) for of in (desirable, ~desirable))]

    rows = [row("", "Gold", corpus.labels)]
    for by, models in results.items():
        rows += [row(by, name, predictions(runs)) for name, runs in models.items()]
    header = ["Folds by", "Labels", "r, desirable count", "r, undesirable count"]
    title = f"Pearson's r with the gain in score of {len(corpus.gains)} writers"
    return f"{corpus.name}: {title}\n\n{markdown(header, rows)}"


def verdict_table(corpus: JudgedCorpus, runs: Sequence[OutOfFold]) -> str:
    """Calibration shows as agreement between the last two columns."""
    probabilities = np.array([run.probabilities for run in runs])
    said = np.array([[verdict(p).label for p in row] for row in probabilities])
    right = predictions(runs) == corpus.labels
    promised = np.maximum(probabilities, 1 - probabilities)

    def mean(values: NDArray, among: NDArray[np.bool_]) -> Estimate:
        return bootstrap(weighted_mean(values, among), corpus.writers)

    groups = {name: said == name for name in get_args(Verdict)} | {"any verdict": said != "unsure"}
    everywhere = np.ones_like(right)
    rows = [
        [name, mean(among, everywhere), mean(right, among), f"{mean(promised, among).value:.3f}"]
        for name, among in groups.items()
    ]
    header = ["Says", "Share of revisions", "Right", "Probability promised"]
    return f"{corpus.name}: Verdicts, with folds by writer\n\n{markdown(header, rows)}"
