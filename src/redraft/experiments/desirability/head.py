"""Cross-validation of the head. Each fold scales, fits and calibrates without its test part."""

from collections.abc import Mapping, Sequence
from itertools import product

import numpy as np
from tqdm import tqdm

from redraft.corpora.judged import JudgedCorpus
from redraft.experiments.desirability.context import read_context
from redraft.experiments.desirability.scores import Run
from redraft.experiments.desirability.tables import extrinsic_table, intrinsic_table, verdict_table
from redraft.training.head import Reader
from redraft_classifier.desirability.folds import FOLDS_BY, FoldsBy, stratified_folds
from redraft_classifier.desirability.head import VIEWS
from redraft_classifier.desirability.ridge import Examples, fit_linear
from redraft_core.bundle import Model

FOLDS = 10
HEAD = "Head"
CHOSEN = "The best of these on inner folds"


def nested_runs(variants: Mapping[str, Examples], by: FoldsBy, seed: int) -> dict[str, Run]:
    """A run for each variant, and one in which each training fold chooses among them."""
    first = next(iter(variants.values()))
    folds = stratified_folds(first.labels, first.writers.tolist(), by, FOLDS, seed)
    runs = {name: Run(folds, np.zeros(len(folds))) for name in (*variants, CHOSEN)}
    for fold in np.unique(folds):
        held_out, errors = np.flatnonzero(folds == fold), {}
        for name, examples in variants.items():
            tested = np.isin(range(len(examples.labels)), held_out)
            fitted = fit_linear(examples.where(~tested), seed)
            runs[name].probabilities[held_out] = fitted.probabilities(examples.where(tested).views)
            errors[name] = fitted.error
        best = min(errors, key=errors.__getitem__)
        runs[CHOSEN].probabilities[held_out] = runs[best].probabilities[held_out]
    return runs


def _variants(reader: Reader, corpora: Sequence[JudgedCorpus]) -> dict[str, Examples]:
    """The shipped head, then what it would be with less or with more."""
    head = reader.examples(corpora[:1])
    variants = {HEAD: head}
    for name, view in zip(VIEWS, head.views, strict=True):
        variants[f"Only the {name}"] = head._replace(views=[view])
    contexts = [read_context(revision) for revision in corpora[0].revisions]
    additions = {
        "the sentence before": [
            reader.table(reader.tagger.pieces(context.previous)).mean(0) for context in contexts
        ],
        "paragraph cues": [context.cues for context in contexts],
    }
    for name, rows in additions.items():
        variants[f"With {name}"] = head._replace(views=[*head.views, np.array(rows, float)])
    for other in corpora[1:]:
        variants[f"With the {other.name} corpus"] = reader.examples([corpora[0], other])
    return variants


def head_report(model: Model, corpora: Sequence[JudgedCorpus], seeds: int) -> str:
    """The first corpus is the test; each other one is tried as an auxiliary task."""
    variants = _variants(Reader(model), corpora)
    results: dict[str, dict[str, list[Run]]] = {}
    for by, seed in tqdm([*product(FOLDS_BY, range(seeds))], disable=None, leave=False):
        for name, run in nested_runs(variants, by, seed).items():
            results.setdefault(by, {}).setdefault(name, []).append(run)
    target, shipped = corpora[0], {by: {HEAD: runs[HEAD]} for by, runs in results.items()}
    tables = [
        intrinsic_table(target, results),
        extrinsic_table(target, shipped),
        verdict_table(target, results["writer"][HEAD]),
    ]
    return "\n\n".join(tables)
