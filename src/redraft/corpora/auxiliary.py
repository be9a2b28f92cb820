"""Sources that may help a desirability model, but never test one. Both draw on ArgRewrite."""

import csv
from collections.abc import Sequence

from redraft.corpora.gold import DATA
from redraft.corpora.judged import JudgedCorpus, JudgedRevision
from redraft_core.errors import InputError
from redraft_core.gold import GoldPair, GoldRevision

MODEL_LABELS = DATA / "desirability-model-labelled.csv"


def model_labelled(argrewrite: Sequence[GoldPair]) -> JudgedCorpus:
    """ArgRewrite's reasoning revisions, with desirability labels that a language model made."""
    pairs = {pair.id: pair for pair in argrewrite}
    revisions = [
        _judged(pair, pair.revisions[int(row["revision"])], row["desirable"] == "1")
        for row in csv.DictReader(MODEL_LABELS.read_text("utf-8").splitlines())
        if row["purpose"] == "reasoning" and (pair := pairs.get(row["pair"]))
    ]
    if not revisions:
        raise InputError("bad_corpus", "That copy of ArgRewrite has no model-labelled pair.")
    return JudgedCorpus("model-labelled", revisions, is_test=False)


def purpose_task(pairs: Sequence[GoldPair]) -> JudgedCorpus:
    """Is an added or deleted sentence reasoning, or some other content?"""
    revisions = [
        _judged(pair, revision, "reasoning" in revision.purposes)
        for pair in pairs
        for revision in pair.revisions
        if revision.operation in ("add", "delete") and revision.purposes
    ]
    return JudgedCorpus("purpose", revisions, is_test=False)


def _judged(pair: GoldPair, revision: GoldRevision, label: bool) -> JudgedRevision:
    return JudgedRevision(pair.old, pair.new, revision.old, revision.new, pair.writer, label)
