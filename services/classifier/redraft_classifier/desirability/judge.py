"""Whichever desirability model a bundle has, and its verdicts on reasoning revisions."""

import logging
from collections.abc import Callable, Iterator, Sequence
from typing import Protocol

import msgspec
import numpy as np

from redraft_classifier.desirability import bilstm
from redraft_classifier.desirability.head import HEAD_FILE, Head, HeadFile
from redraft_classifier.desirability.subject import RevisionInDrafts
from redraft_classifier.desirability.verdict import verdict
from redraft_classifier.encoders import ENCODER_FILE
from redraft_classifier.word_table import TablePlace, WordTable
from redraft_core.bundle import Model
from redraft_core.handoff import Labelled, changed_units
from redraft_core.net import Floats, sigmoid
from redraft_core.network_input.tagging import TOKENIZER_FILE, shared_tagger
from redraft_core.purposes import Purpose
from redraft_core.records import Desirability

FILES = (HEAD_FILE, bilstm.GRAPH, bilstm.TOKENIZER)

logger = logging.getLogger(__name__)


class Judge(Protocol):
    def needs_pooled(self, subject: RevisionInDrafts) -> bool:
        """Whether its verdict rests on the encoder's having read the revision."""

    def log_odds(self, subject: RevisionInDrafts, pooled: Floats) -> float:
        """Of being desirable. One revision at a time, so that no batch can change it."""


def load_judge(bundle: Model, table_at: Callable[[TablePlace], WordTable]) -> Judge | None:
    if bilstm.GRAPH in bundle.files:
        return bilstm.BiLstm(bundle.read(bilstm.GRAPH), bundle.read(bilstm.TOKENIZER))
    if HEAD_FILE not in bundle.files:
        return None
    stored = msgspec.json.decode(bundle.read(HEAD_FILE), type=HeadFile)
    if stored.encoder != bundle.digest_of(ENCODER_FILE):
        logger.warning(
            "Desirability is off: %s in %s was fitted to another encoder. "
            "Refit it with `redraft model desirability`.",
            HEAD_FILE,
            bundle.id,
        )
        return None
    return Head(stored, table_at(stored.table), shared_tagger(bundle.read(TOKENIZER_FILE)))


def judge_reasoning(
    judge: Judge | None, items: Sequence[Labelled], purposes: Sequence[Purpose], pooled: Floats
) -> list[Desirability | None]:
    """An entry for each changed unit, as in `purposes` and `pooled`."""
    verdicts: list[Desirability | None] = [None] * len(purposes)
    if judge is None:
        return verdicts
    for place, subject in reasoning_revisions(items, purposes):
        odds = judge.log_odds(subject, pooled[place])
        verdicts[place] = verdict(float(sigmoid(np.asarray(odds))))
    return verdicts


def reasoning_revisions(
    items: Sequence[Labelled], purposes: Sequence[Purpose]
) -> Iterator[tuple[int, RevisionInDrafts]]:
    """Each with its place in `purposes`, which has an entry for each changed unit."""
    changes = ((item.pair, unit) for item in items for unit in changed_units(item))
    for place, (pair, unit) in enumerate(changes):
        if purposes[place] == "reasoning":
            yield place, RevisionInDrafts(pair.old, pair.new, unit.old, unit.new)
