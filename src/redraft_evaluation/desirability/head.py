"""Cross-validation of the head. Each fold scales, fits and calibrates without its test part."""

from collections.abc import Sequence
from functools import partial
from itertools import product

import numpy as np
from tqdm import tqdm

from redraft_core.bundle import Model
from redraft_core.net import Floats, sigmoid
from redraft_evaluation.desirability.tables import extrinsic_table, intrinsic_table, verdict_table
from redraft_training.corpora.judged import JudgedCorpus
from redraft_training.desirability.head import ViewReader, topic_test
from redraft_training.desirability.ridge import HeadExamples, fit_linear
from redraft_training.folds import FOLDS_BY, FoldsBy, OutOfFold, stratified_folds
from redraft_training.markdown import markdown
from redraft_training.statistics import bootstrap

FOLDS = 10
HEAD = "Head"


def cross_validate(examples: HeadExamples, by: FoldsBy, seed: int) -> OutOfFold:
    """Of the first corpus. Any others are always learnt whole."""
    own = examples.corpora == 0
    folds = stratified_folds(examples.labels[own], examples.writers[own].tolist(), by, FOLDS, seed)
    probabilities = np.zeros(len(folds))
    for fold in np.unique(folds):
        tested = own.copy()
        tested[own] = folds == fold
        linear = fit_linear(examples.where(~tested), seed)
        probabilities[folds == fold] = sigmoid(linear.log_odds(examples.where(tested).views))
    return OutOfFold(folds, probabilities)


def _other_topics_table(reader: ViewReader, corpora: Sequence[JudgedCorpus]) -> str:
    """Whether a head would beat chance on other topics, and how often one speaks there at all."""
    target, topic, rows = corpora[0], topic_test(corpora[0]), []
    for corpus in corpora[1:]:
        judged = np.mean([topic.passes(revision) for revision in corpus.revisions])
        views = reader.views(corpus.revisions)
        for helpers in [[], *([other] for other in corpora[1:] if other is not corpus)]:
            odds = fit_linear(reader.examples([target, *helpers])).log_odds(views)
            auc = bootstrap(partial(_auc, corpus.labels, odds), corpus.writers)
            fitted_to = " and ".join(each.name for each in (target, *helpers))
            rows.append([corpus.name, f"{judged:.2f}", fitted_to, auc])
    table = markdown(["Corpus", "Share that is judged", "Head fitted to", "AUC, if all were"], rows)
    return f"On other topics\n\n{table}" if rows else ""


def _auc(labels: np.ndarray, odds: Floats, weights: Floats) -> float:
    wins = np.greater.outer(odds[labels], odds[~labels])
    return float(
        weights[labels] @ wins @ weights[~labels] / weights[labels].sum() / weights[~labels].sum()
    )


def head_report(model: Model, corpora: Sequence[JudgedCorpus], seeds: int) -> str:
    """The first corpus is the test; each other one is tried as an auxiliary task."""
    reader = ViewReader(model)
    variants = {HEAD: reader.examples(corpora[:1])}
    for other in corpora[1:]:
        variants[f"With the {other.name} corpus"] = reader.examples([corpora[0], other])
    results: dict[str, dict[str, list[OutOfFold]]] = {}
    for by, seed in tqdm([*product(FOLDS_BY, range(seeds))], disable=None, leave=False):
        for name, examples in variants.items():
            run = cross_validate(examples, by, seed)
            results.setdefault(by, {}).setdefault(name, []).append(run)
    target, shipped = corpora[0], {by: {HEAD: runs[HEAD]} for by, runs in results.items()}
    tables = [
        intrinsic_table(target, results),
        extrinsic_table(target, shipped),
        verdict_table(target, results["writer"][HEAD]),
        _other_topics_table(reader, corpora),
    ]
    return "\n\n".join(filter(None, tables))
