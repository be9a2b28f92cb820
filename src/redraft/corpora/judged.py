"""Revisions with a yes-or-no label, which desirability models learn from."""

from collections.abc import Sequence

import numpy as np
from msgspec import Struct
from numpy.typing import NDArray

from redraft_core.records import Span


class JudgedRevision(Struct):
    """The spans count into the drafts, of which a corpus may hold only a passage."""

    writer: str
    old_draft: str
    new_draft: str
    old: list[Span]
    new: list[Span]
    desirable: bool

    @property
    def texts(self) -> tuple[str, str]:
        return _text(self.old_draft, self.old), _text(self.new_draft, self.new)


class JudgedCorpus(Struct):
    name: str
    revisions: list[JudgedRevision]
    # Only desirability labels that people made count as a test; other corpora just teach.
    is_test: bool
    # Each writer's gain in essay score, also for writers with no revision here.
    gains: dict[str, float] = {}

    @property
    def labels(self) -> NDArray[np.bool_]:
        return np.array([revision.desirable for revision in self.revisions])

    @property
    def writers(self) -> list[str]:
        return [revision.writer for revision in self.revisions]


def _text(draft: str, spans: Sequence[Span]) -> str:
    return " ".join(draft[span.start : span.end] for span in spans)
