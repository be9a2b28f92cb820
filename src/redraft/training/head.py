"""Fitting the desirability head to a bundle's encoder."""

from collections.abc import Sequence

import msgspec
import numpy as np

from redraft.corpora.judged import JudgedCorpus
from redraft.training.contents import Contents
from redraft_classifier.desirability import judge
from redraft_classifier.desirability.head import HEAD_FILE, HeadFile, views
from redraft_classifier.desirability.ridge import Examples, fit_linear
from redraft_classifier.desirability.subject import Subject
from redraft_classifier.desirability.word_table import Place, WordTable
from redraft_classifier.encoders import CpuEncoder
from redraft_classifier.stage import ENCODER_FILE, TOKENIZER_FILE
from redraft_classifier.tagging import Tagger
from redraft_core.bundle import Model, digest
from redraft_core.net import Floats


class Reader:
    """Sees revisions as a bundle's classifier does."""

    def __init__(self, model: Model) -> None:
        self.graph = model.read(ENCODER_FILE)
        self.tagger = Tagger(model.read(TOKENIZER_FILE))
        self.encoder = CpuEncoder(self.graph)
        self.place = Place.find(self.graph)
        self.table = WordTable(self.graph, self.place)

    def pooled(self, subjects: Sequence[Subject]) -> Floats:
        return self.encoder([self.tagger.sentence(each.sentence)] for each in subjects).pooled

    def examples(self, corpora: Sequence[JudgedCorpus]) -> Examples:
        revisions = [revision for corpus in corpora for revision in corpus.revisions]
        rows = [
            views(revision, pooled, self.tagger, self.table)
            for revision, pooled in zip(revisions, self.pooled(revisions), strict=True)
        ]
        return Examples(
            [np.array(view, float) for view in zip(*rows, strict=True)],
            np.concatenate([corpus.labels for corpus in corpora]),
            np.concatenate([corpus.writers for corpus in corpora]),
            np.repeat(range(len(corpora)), [len(corpus.revisions) for corpus in corpora]),
        )


def add_head(contents: Contents, corpora: Sequence[JudgedCorpus]) -> None:
    """Replaces any desirability model by a head for the first corpus; the others help it."""
    reader = Reader(contents)
    centre, weights, bias, _ = fit_linear(reader.examples(corpora))
    stored = HeadFile(digest(reader.graph), reader.place, _short(centre), _short(weights), bias)
    contents.remove(judge.FILES)
    contents.add({HEAD_FILE: msgspec.json.encode(stored)}, [corpus.source for corpus in corpora])
    contents.optional.append(HEAD_FILE)


def _short(values: Floats) -> list[float]:
    return [float(f"{value:.6g}") for value in values]
