"""Cross-validation of the head. Each fold scales, fits and calibrates without its test part."""

from collections.abc import Mapping, Sequence
from functools import partial
from itertools import product

import numpy as np
from tqdm import tqdm

from redraft_classifier.desirability.head import VIEWS
from redraft_classifier.desirability.subject import Subject
from redraft_core.bundle import Model
from redraft_core.net import Floats, sigmoid
from redraft_evaluation.desirability.context import read_context
from redraft_evaluation.desirability.tables import extrinsic_table, intrinsic_table, verdict_table
from redraft_training.corpora.judged import JudgedCorpus
from redraft_training.desirability.head import ViewReader, reasoning_elsewhere, topic_test
from redraft_training.desirability.ridge import HeadExamples, fit_linear
from redraft_training.folds import FOLDS_BY, FoldsBy, OutOfFold, stratified_folds
from redraft_training.markdown import markdown
from redraft_training.statistics import bootstrap

FOLDS = 10
HEAD = "Head"
CHOSEN = "The best of these on inner folds"


def nested_runs(
    variants: Mapping[str, HeadExamples], by: FoldsBy, seed: int
) -> dict[str, OutOfFold]:
    """A run for each variant, and one in which each training fold chooses among them."""
    first = next(iter(variants.values()))
    folds = stratified_folds(first.labels, first.writers.tolist(), by, FOLDS, seed)
    runs = {name: OutOfFold(folds, np.zeros(len(folds))) for name in (*variants, CHOSEN)}
    for fold in np.unique(folds):
        held_out, errors = np.flatnonzero(folds == fold), {}
        for name, examples in variants.items():
            tested = np.isin(range(len(examples.labels)), held_out)
            linear, errors[name] = fit_linear(examples.where(~tested), seed)
            odds = linear.log_odds(examples.where(tested).views)
            runs[name].probabilities[held_out] = sigmoid(odds)
        best = min(errors, key=errors.__getitem__)
        runs[CHOSEN].probabilities[held_out] = runs[best].probabilities[held_out]
    return runs


def _context_views(reader: ViewReader, subjects: Sequence[Subject]) -> dict[str, Floats]:
    contexts = [read_context(subject) for subject in subjects]
    before = [reader.table(reader.tagger.pieces(each.previous)).mean(0) for each in contexts]
    return {
        "the sentence before": np.array(before, float),
        "paragraph cues": np.array([each.cues for each in contexts], float),
    }


def _variants(reader: ViewReader, corpora: Sequence[JudgedCorpus]) -> dict[str, HeadExamples]:
    """The shipped head, then what it would be with less or with more."""
    head = reader.examples(corpora[:1])
    variants = {HEAD: head}
    for name, view, elsewhere in zip(VIEWS, head.views, head.elsewhere, strict=True):
        variants[f"Only the {name}"] = head._replace(views=[view], elsewhere=[elsewhere])
    here, there = (_context_views(reader, s) for s in (corpora[0].revisions, reasoning_elsewhere()))
    for name in here:
        variants[f"With {name}"] = head._replace(
            views=[*head.views, here[name]], elsewhere=[*head.elsewhere, there[name]]
        )
    for other in corpora[1:]:
        variants[f"With the {other.name} corpus"] = reader.examples([corpora[0], other])
    return variants


def _other_topics_table(reader: ViewReader, corpora: Sequence[JudgedCorpus]) -> str:
    """Whether a head would beat chance on other topics, and how often one speaks there at all."""
    target, topic, rows = corpora[0], topic_test(corpora[0]), []
    for corpus in corpora[1:]:
        judged, views = (
            np.mean([*map(topic.passes, corpus.revisions)]),
            reader.views(corpus.revisions),
        )
        for helpers in [[], *([other] for other in corpora[1:] if other is not corpus)]:
            odds = fit_linear(reader.examples([target, *helpers])).linear.log_odds(views)
            auc = bootstrap(partial(_auc, corpus.labels, odds), corpus.writers)
            taught = " and ".join(each.name for each in (target, *helpers))
            rows.append([corpus.name, f"{judged:.2f}", taught, auc])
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
    variants = _variants(reader, corpora)
    results: dict[str, dict[str, list[OutOfFold]]] = {}
    for by, seed in tqdm([*product(FOLDS_BY, range(seeds))], disable=None, leave=False):
        for name, run in nested_runs(variants, by, seed).items():
            results.setdefault(by, {}).setdefault(name, []).append(run)
    target, shipped = corpora[0], {by: {HEAD: runs[HEAD]} for by, runs in results.items()}
    tables = [
        intrinsic_table(target, results),
        extrinsic_table(target, shipped),
        verdict_table(target, results["writer"][HEAD]),
        _other_topics_table(reader, corpora),
    ]
    return "\n\n".join(filter(None, tables))
