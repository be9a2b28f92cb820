"""Labelled pairs: their types, their JSON Lines, and their folds by writer."""

import random
from collections.abc import Sequence
from pathlib import Path
from typing import Literal

import msgspec

from redraft_core.errors import InputError
from redraft_core.purposes import Purpose
from redraft_core.records import Span

DATA = Path(__file__).parent / "data"
FOLDS = 10
# The one corpus that people wrote and labelled.
REAL = "argrewrite"


class GoldRevision(msgspec.Struct):
    operation: Literal["nochange", "modify", "add", "delete"]
    old: list[Span]
    new: list[Span]
    purposes: list[Purpose]
    # What the sentence does in its essay, changed or not, where the corpus says.
    role: Purpose | None = None
    # Another labeller's purpose, where there is one.
    second_purpose: Purpose | None = None


class GoldPair(msgspec.Struct):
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


def read_gold(path: Path, corpus: str) -> list[GoldPair]:
    pairs = []
    for number, line in enumerate(path.read_bytes().splitlines(), 1):
        if line.strip():
            try:
                pairs.append(msgspec.json.decode(line, type=GoldPair))
            except msgspec.DecodeError as error:
                raise InputError("bad_corpus", f"{path}, line {number}: {error}.") from error
            pairs[-1].corpus = corpus
    return pairs


def many_topics() -> list[GoldPair]:
    """120 model-written, model-labelled pairs on as many topics."""
    return read_gold(DATA / "many-topics.jsonl", "many-topics")


def deal_folds(pairs: Sequence[GoldPair]) -> None:
    """Gives each writer one of ten folds, the same on every run."""
    writers = sorted({pair.writer for pair in pairs})
    random.Random(0).shuffle(writers)
    folds = {writer: place % FOLDS for place, writer in enumerate(writers)}
    for pair in pairs:
        pair.fold = folds[pair.writer]
