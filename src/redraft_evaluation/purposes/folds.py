"""Bundles built without one fold of writers each, exactly as the shipped one is."""

from collections.abc import Callable, Sequence
from pathlib import Path
from typing import NamedTuple

from redraft_core.bundle import Bundle
from redraft_core.records import Outcome, Pair, Result
from redraft_core.role_files import PROXY_FILE
from redraft_evaluation.purposes.scoring import Compared, compare, guesses
from redraft_training.bundles.base import Recipe
from redraft_training.bundles.contents import Contents
from redraft_training.bundles.whole import build_whole
from redraft_training.cache import Cache
from redraft_training.corpora.corpus import Corpus
from redraft_training.corpora.gold import GoldPair
from redraft_training.corpora.role_essays import RoleEssay
from redraft_training.purposes.trials import Trial


class Fold(NamedTuple):
    bundle: Bundle
    training: Corpus
    test: list[GoldPair]
    trials: list[Trial]


def build_fold(
    corpus: Corpus,
    essays: Sequence[RoleEssay],
    recipe: Recipe,
    number: int,
    count: int,
    work: Path,
    report: Callable[[str], None],
) -> Fold:
    """A network in `work` is used again if its examples, schedule and code are the same."""
    training = corpus._replace(pairs=[p for p in corpus.pairs if p.fold % count != number])
    contents, trials = build_whole(
        training,
        essays,
        recipe,
        lambda step: report(f"Fold {number}: {step}"),
        Cache(work / "cache"),
    )
    bundle = contents.write(work / f"fold-{number}", f"fold-{number}")
    return Fold(bundle, training, [p for p in corpus.pairs if p.fold % count == number], trials)


def without_proxy(bundle: Bundle) -> Contents:
    contents = Contents.of(bundle)
    contents.remove([PROXY_FILE])
    return contents


def raw_pairs(pairs: Sequence[GoldPair]) -> list[Pair]:
    return [Pair(pair.id, pair.old, pair.new) for pair in pairs]


def compare_all(pairs: Sequence[GoldPair], outcomes: Sequence[Outcome]) -> list[Compared]:
    """A pair that failed counts as all wrong."""
    return [
        compare(pair, list(guesses(outcome.revisions if isinstance(outcome, Result) else [])))
        for pair, outcome in zip(pairs, outcomes, strict=True)
    ]
