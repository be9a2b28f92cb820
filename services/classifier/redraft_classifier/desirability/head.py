"""The shipped model: a linear head on what the purpose pass has at hand."""

import msgspec
import numpy as np

from redraft_classifier.desirability.linear import Linear
from redraft_classifier.desirability.subject import RevisionInDrafts
from redraft_classifier.desirability.topic import TopicTest
from redraft_classifier.word_table import TablePlace, WordTable
from redraft_core.net import Floats
from redraft_core.network_input.tagging import Tagger

HEAD_FILE = "desirability.json"


class HeadFile(msgspec.Struct):
    # The SHA-256 of the only encoder that the rest holds for.
    encoder: str
    table: TablePlace
    linear: Linear
    # Whether it learnt from enough edited sentences to have an opinion of one.
    judges_edits: bool
    # A head from a format 1 bundle has none, and judges essays on any topic.
    topic: TopicTest | None = None


def views(
    subject: RevisionInDrafts, pooled: Floats, tagger: Tagger, table: WordTable
) -> list[Floats]:
    """The pooled vector, the mean word vector and the largest word values. NaN is unknown."""
    words = table(tagger.pieces(subject.sentence))
    # An edited sentence's pooled vector describes the edit, not the sentence.
    whole = np.full(len(pooled), np.nan) if subject.is_edit else pooled
    return [whole, words.mean(0), words.max(0)]


class Head:
    def __init__(self, stored: HeadFile, table: WordTable, tagger: Tagger) -> None:
        self.tagger, self.table = tagger, table
        self.linear, self.judges_edits = stored.linear, stored.judges_edits
        self.topic = stored.topic

    def needs_pooled(self, subject: RevisionInDrafts) -> bool:
        return not subject.is_edit and self._is_on_topic(subject)

    def _is_on_topic(self, subject: RevisionInDrafts) -> bool:
        return self.topic is None or self.topic.passes(subject)

    def log_odds(self, subject: RevisionInDrafts, pooled: Floats) -> float:
        if (subject.is_edit and not self.judges_edits) or not self._is_on_topic(subject):
            return 0.0
        return float(self.linear.log_odds(views(subject, pooled, self.tagger, self.table)))
