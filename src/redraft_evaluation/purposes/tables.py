"""The model card's tables, from out-of-fold results."""

from collections.abc import Sequence
from functools import partial
from itertools import groupby

import numpy as np

from redraft_core.net import Floats
from redraft_evaluation.purposes.scoring import (
    Compared,
    Tally,
    alignment,
    purpose_calibration_error,
)
from redraft_training.markdown import markdown
from redraft_training.statistics import Statistic, bootstrap

HEADLINES = ["Alignment", "f1_2", "f1_5", "f1_9"]


def _headlines(compared: Sequence[Compared]) -> list[Statistic]:
    return [partial(alignment, compared), *(Tally(compared, size).macro_f1 for size in (2, 5, 9))]


def headlines(compared: Sequence[Compared]) -> list[str]:
    return [f"{statistic(np.ones(len(compared))):.3f}" for statistic in _headlines(compared)]


def by_corpus(compared: Sequence[Compared]) -> str:
    rows = []
    for corpus, group in groupby(
        sorted(compared, key=lambda c: c.pair.corpus), lambda c: c.pair.corpus
    ):
        pairs = list(group)
        estimates = [bootstrap(statistic, _writers(pairs)) for statistic in _headlines(pairs)]
        undisputed = bootstrap(Tally(_undisputed(pairs), 5).macro_f1, _writers(pairs))
        rows.append(
            [corpus, len(pairs), *estimates, undisputed, f"{purpose_calibration_error(pairs):.3f}"]
        )
    return markdown(["Corpus", "Pairs", *HEADLINES, "f1_5, undisputed", "Calibration error"], rows)


def _undisputed(compared: Sequence[Compared]) -> list[Compared]:
    return [c._replace(matches=[m for m in c.matches if not m.is_disputed]) for c in compared]


def by_class(compared: Sequence[Compared], size: int) -> str:
    tally = Tally(compared, size)

    def f1(row: int, weights: Floats) -> float:
        return tally.by_class(weights)[row, 2]

    rows = [
        [
            tally.classes[row],
            int(tally.confusion[:, row].sum()),
            f"{precision:.3f}",
            f"{recall:.3f}",
            bootstrap(partial(f1, row), _writers(compared)),
        ]
        for row, (precision, recall, _) in enumerate(tally.by_class()[:-1])
    ]
    return markdown(["Purpose", "Revisions", "Precision", "Recall", "F1"], rows)


def confusion(compared: Sequence[Compared]) -> str:
    tally = Tally(compared, 5)
    counts = tally.confusion.sum(0).astype(int).tolist()
    rows = [[name, *row] for name, row in zip(tally.classes, counts, strict=True)]
    return markdown(["Gold, by predicted", *tally.classes], rows)


def by_level(compared: Sequence[Compared]) -> str:
    rows = []
    for corpus, level in sorted({(c.pair.corpus, c.pair.level) for c in compared if c.pair.level}):
        pairs = [c for c in compared if (c.pair.corpus, c.pair.level) == (corpus, level)]
        rows.append([corpus, level, len(pairs), *headlines(pairs)])
    return markdown(["Corpus", "Writers", "Pairs", *HEADLINES], rows)


def _writers(compared: Sequence[Compared]) -> list[str]:
    return [pair.pair.writer for pair in compared]
