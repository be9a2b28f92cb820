"""Labelled pairs, which the stages are trained on and scored against."""

from typing import Literal

from msgspec import Struct

from redraft_core.purposes import Purpose
from redraft_core.records import Span

# The one corpus that people wrote and labelled.
REAL = "argrewrite"


class GoldRevision(Struct):
    operation: Literal["nochange", "modify", "add", "delete"]
    old: list[Span]
    new: list[Span]
    purposes: list[Purpose]
    # What the sentence does in its essay, changed or not, where the corpus says.
    role: Purpose | None = None
    # Another labeller's purpose, where there is one.
    second_purpose: Purpose | None = None


class GoldPair(Struct):
    id: str
    writer: str
    old: str
    new: str
    revisions: list[GoldRevision]
    fold: int = 0
    level: str = ""
    corpus: str = ""

    @property
    def weight(self) -> float:
        """In training a model-written essay counts for less: it is cleaner than real ones."""
        return 1.0 if self.corpus == REAL else 0.4
