"""Sources that may help a desirability model, but never test one."""

import csv
import random
from collections import defaultdict
from collections.abc import Sequence

from redraft_core.errors import InputError
from redraft_core.records import Span
from redraft_core.roles import SUPPORT
from redraft_training.corpora import persuade
from redraft_training.corpora.gold import DATA, GoldPair, GoldRevision
from redraft_training.corpora.judged import JudgedCorpus, JudgedRevision
from redraft_training.corpora.role_essays import RoleEssay
from redraft_training.corpora.role_pairs import labelled_sentences

_RATED_A_TOPIC = 30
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


def effectiveness(essays: Sequence[RoleEssay]) -> JudgedCorpus:
    """Is support that raters called effective, or ineffective? Asked of its closing sentence.

    That is where a link to the claim would stand. Each topic gives equally many of both.
    """
    rated = defaultdict[tuple[str, str], list[JudgedRevision]](list)
    for essay in essays:
        for span in essay.spans:
            if span.roles == SUPPORT and span.effectiveness in ("Effective", "Ineffective"):
                inside = [s for s in labelled_sentences(essay) if span.start <= s.start < span.end]
                rated[essay.topic, span.effectiveness] += [
                    JudgedRevision(
                        "",
                        essay.text,
                        [],
                        [Span(start, end)],
                        essay.id,
                        span.effectiveness == "Effective",
                    )
                    for start, end, _ in inside[-1:]
                ]
    revisions = []
    for topic in sorted({topic for topic, _ in rated}):
        both = rated[topic, "Effective"], rated[topic, "Ineffective"]
        size = min(_RATED_A_TOPIC, *map(len, both))
        revisions += [r for found in both for r in random.Random(topic).sample(found, size)]
    if not revisions:
        raise InputError("bad_corpus", "That copy of PERSUADE has no ratings of effectiveness.")
    return JudgedCorpus("effectiveness", revisions, is_test=False, source=persuade.SOURCE)


def _judged(pair: GoldPair, revision: GoldRevision, label: bool) -> JudgedRevision:
    return JudgedRevision(pair.old, pair.new, revision.old, revision.new, pair.writer, label)
