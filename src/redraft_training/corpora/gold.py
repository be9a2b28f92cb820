"""Labelled pairs as JSON Lines, and their folds by writer."""

import random
from collections.abc import Sequence
from pathlib import Path

import msgspec

from redraft_core.errors import InputError
from redraft_core.gold import GoldPair

DATA = Path(__file__).parent / "data"
FOLDS = 10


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
