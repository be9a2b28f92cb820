"""Fitting the desirability head to a bundle's encoder."""

from collections.abc import Sequence
from functools import cache

import msgspec
import numpy as np

from redraft_classifier.desirability import judge
from redraft_classifier.desirability.head import HEAD_FILE, HeadFile, views
from redraft_classifier.desirability.subject import RevisionInDrafts
from redraft_classifier.desirability.topic import TopicTest
from redraft_classifier.encoders import ENCODER_FILE, CpuEncoder
from redraft_classifier.word_table import TablePlace, WordTable
from redraft_core.bundle import Model, digest
from redraft_core.net import Floats
from redraft_core.network_input.tagging import TOKENIZER_FILE, Tagger
from redraft_training.bundles.contents import Contents
from redraft_training.corpora.gold import many_topics
from redraft_training.corpora.judged import JudgedCorpus
from redraft_training.desirability.ridge import HeadExamples, fit_linear

MIN_EDITS = 20


class ViewReader:
    """Sees revisions as a bundle's classifier does."""

    def __init__(self, model: Model) -> None:
        self.graph = model.read(ENCODER_FILE)
        self.tagger = Tagger(model.read(TOKENIZER_FILE))
        self.encoder = CpuEncoder(self.graph)
        self.place = TablePlace.find(self.graph)
        self.table = WordTable(self.graph, self.place)

    def pooled(self, subjects: Sequence[RevisionInDrafts]) -> Floats:
        return self.encoder([self.tagger.sentence(each.sentence)] for each in subjects).pooled

    def views(self, subjects: Sequence[RevisionInDrafts]) -> list[Floats]:
        rows = [
            views(subject, pooled, self.tagger, self.table)
            for subject, pooled in zip(subjects, self.pooled(subjects), strict=True)
        ]
        return [np.array(view, float) for view in zip(*rows, strict=True)]

    def examples(self, corpora: Sequence[JudgedCorpus]) -> HeadExamples:
        return HeadExamples(
            self.views([revision for corpus in corpora for revision in corpus.revisions]),
            np.concatenate([corpus.labels for corpus in corpora]),
            np.concatenate([corpus.writers for corpus in corpora]),
            np.repeat(range(len(corpora)), [len(corpus.revisions) for corpus in corpora]),
            self.views(reasoning_elsewhere()),
        )


@cache
def reasoning_elsewhere() -> list[RevisionInDrafts]:
    """Two reasoning sentences on each of many topics, as if just added."""
    return [
        RevisionInDrafts(pair.old, pair.new, [], revision.new)
        for pair in many_topics()
        for revision in [r for r in pair.revisions if r.role == "reasoning" and r.new][:2]
    ]


def topic_test(corpus: JudgedCorpus) -> TopicTest:
    return TopicTest.fit(corpus.revisions, corpus.writers, reasoning_elsewhere())


def add_head(contents: Contents, corpora: Sequence[JudgedCorpus]) -> None:
    """Replaces any desirability model by a head for the first corpus; the others help it."""
    reader = ViewReader(contents)
    linear = fit_linear(reader.examples(corpora))
    edits = sum(revision.is_edit for revision in corpora[0].revisions)
    topic = topic_test(corpora[0])
    stored = HeadFile(digest(reader.graph), reader.place, linear, edits >= MIN_EDITS, topic)
    contents.remove(judge.FILES)
    contents.add(
        {HEAD_FILE: msgspec.json.encode(stored, order="deterministic")},
        [corpus.source for corpus in corpora],
    )
    contents.optional.append(HEAD_FILE)
