"""Bundles built without one fold of writers each, exactly as the shipped one is."""

from collections.abc import Callable, Sequence
from pathlib import Path
from typing import NamedTuple

from redraft.experiments.purposes.scoring import Compared, compare, guesses
from redraft.training.build import Recipe, Unseen, build
from redraft.training.cache import Cache
from redraft.training.corpus import Corpus
from redraft_core.bundle import Bundle, write_bundle
from redraft_core.gold import GoldPair
from redraft_core.records import Outcome, Pair, Result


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
    """An encoder in `work` is used again if its examples, schedule and code are the same."""
    training = Corpus([p for p in corpus.pairs if p.fold % count != number], corpus.lexicon)
    files, unseen = build(
        training, recipe, lambda step: report(f"Fold {number}: {step}"), Cache(work / "cache")
    )
    name = f"fold-{number}"
    bundle = write_bundle(work / name, name, files, recipe.sources())
    return Fold(bundle, training, [p for p in corpus.pairs if p.fold % count == number], unseen)


def raw_pairs(pairs: Sequence[GoldPair]) -> list[Pair]:
    return [Pair(pair.id, pair.old, pair.new) for pair in pairs]


def compare_all(pairs: Sequence[GoldPair], outcomes: Sequence[Outcome]) -> list[Compared]:
    """A pair that failed counts as all wrong."""
    return [
        compare(pair, list(guesses(outcome.revisions if isinstance(outcome, Result) else [])))
        for pair, outcome in zip(pairs, outcomes, strict=True)
    ]
