"""Revisions with a yes-or-no label, which desirability models learn from."""

import numpy as np
from msgspec import Struct
from numpy.typing import NDArray

from redraft_classifier.desirability.subject import RevisionInDrafts
from redraft_core.bundle import Source


class JudgedRevision(RevisionInDrafts):
    writer: str
    desirable: bool


class JudgedCorpus(Struct):
    name: str
    revisions: list[JudgedRevision]
    # Only desirability labels that people made count as a test; other corpora just teach.
    is_test: bool
    # Each writer's gain in essay score, also for writers with no revision here.
    gains: dict[str, float] = {}
    # What a model that learns from it must credit.
    source: Source | None = None

    @property
    def labels(self) -> NDArray[np.bool_]:
        return np.array([revision.desirable for revision in self.revisions])

    @property
    def writers(self) -> list[str]:
        return [revision.writer for revision in self.revisions]
