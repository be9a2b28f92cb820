"""Bundles built without one fold of writers each, exactly as the shipped one is."""

from collections.abc import Callable, Sequence
from pathlib import Path
from typing import NamedTuple

import msgspec

from redraft.experiments.purposes.scoring import Compared, compare, guesses
from redraft.training.build import Recipe, Unseen, build
from redraft.training.corpus import Corpus
from redraft_core.bundle import MANIFEST, Bundle, write_bundle
from redraft_core.errors import InputError
from redraft_core.gold import GoldPair
from redraft_core.records import Outcome, Pair, Result

_UNSEEN_FILE = "unseen.msgpack"


class Fold(NamedTuple):
    bundle: Bundle
    training: Corpus
    test: list[GoldPair]
    unseen: Unseen


def build_fold(
    corpus: Corpus,
    recipe: Recipe,
    number: int,
    count: int,
    work: Path,
    report: Callable[[str], None],
) -> Fold:
    """A bundle already in `work` is used again, if it had the same recipe and writers."""
    training = Corpus([p for p in corpus.pairs if p.fold % count != number], corpus.lexicon)
    made_from = {"recipe": list(recipe), "pairs": sorted(pair.id for pair in training.pairs)}
    folder = work / f"fold-{number}"
    if not (folder / MANIFEST).exists():
        files, unseen = build(training, recipe, lambda step: report(f"Fold {number}: {step}"))
        files[_UNSEEN_FILE] = msgspec.msgpack.encode(unseen)
        write_bundle(folder, folder.name, files, recipe.sources(), scores=made_from)
    bundle = Bundle(folder)
    if bundle.manifest.scores != made_from:
        raise InputError("stale_folds", f"{folder} was built with other settings or essays.")
    unseen = msgspec.msgpack.decode(bundle.read(_UNSEEN_FILE), type=Unseen)
    return Fold(bundle, training, [p for p in corpus.pairs if p.fold % count == number], unseen)


def raw_pairs(pairs: Sequence[GoldPair]) -> list[Pair]:
    return [Pair(pair.id, pair.old, pair.new) for pair in pairs]


def compare_all(pairs: Sequence[GoldPair], outcomes: Sequence[Outcome]) -> list[Compared]:
    """A pair that failed counts as all wrong."""
    return [
        compare(pair, list(guesses(outcome.revisions if isinstance(outcome, Result) else [])))
        for pair, outcome in zip(pairs, outcomes, strict=True)
    ]
