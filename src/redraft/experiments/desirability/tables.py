"""The intrinsic and extrinsic tables, in Markdown."""

from collections.abc import Iterable, Mapping, Sequence

import numpy as np
from numpy.typing import NDArray
from tabulate import tabulate

from redraft.corpora.judged import JudgedCorpus
from redraft.experiments.desirability.scores import (
    Run,
    correlation_with_gain,
    fold_mean_f1,
    pooled_f1,
    predictions,
)
from redraft.experiments.statistics import bootstrap, difference

# For each kind of folds, each model's runs: one a seed. The first model is the baseline.
Results = Mapping[str, Mapping[str, Sequence[Run]]]


def markdown(header: Sequence[str], rows: Iterable[Sequence[object]]) -> str:
    cells = [[str(cell) for cell in row] for row in rows]
    return tabulate(cells, header, "github", disable_numparse=True)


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
    return markdown(header, rows)


def extrinsic_table(corpus: JudgedCorpus, results: Results) -> str:
    def row(by: str, name: str, desirable: NDArray[np.bool_]) -> list[object]:
        return [by, name, *(correlation_with_gain(corpus, of) for of in (desirable, ~desirable))]

    rows = [row("", "Gold", corpus.labels)]
    for by, models in results.items():
        rows += [row(by, name, predictions(runs)) for name, runs in models.items()]
    return markdown(["Folds by", "Labels", "r, desirable count", "r, undesirable count"], rows)


def both_tables(corpus: JudgedCorpus, results: Results) -> str:
    parts = [
        f"{corpus.name}: unweighted F1 on {len(corpus.revisions)} revisions "
        f"of {len(set(corpus.writers))} writers [95% interval]",
        intrinsic_table(corpus, results),
    ]
    if corpus.gains:
        parts += [
            f"{corpus.name}: Pearson's r with the gain in score of {len(corpus.gains)} writers",
            extrinsic_table(corpus, results),
        ]
    return "\n\n".join(parts)
