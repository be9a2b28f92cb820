"""Predicted revisions against gold ones, whatever sentences each side found.

Each gold sentence belongs to the predicted revision that covers most of it. A revision is right
when its sentences and its purpose both are. Gold has no moves, so a move counts as a deletion and
an addition, of whatever purpose gold gives them if at least four fifths of its words are kept.
"""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from difflib import SequenceMatcher
from typing import NamedTuple

import numpy as np

from redraft_core.net import Floats
from redraft_core.purposes import FIVE, SCHEMES
from redraft_core.records import Revision
from redraft_training.corpora.gold import GoldPair, GoldRevision
from redraft_training.spans import overlap
from redraft_training.statistics import calibration_error

NOCHANGE = "nochange"
# The other side of a revision that only gold, or only the prediction, has.
MISSING = "none"
_ANY = "any"


class Place(NamedTuple):
    side: str
    start: int
    end: int


class Guess(NamedTuple):
    places: list[Place]
    purpose: str
    confidence: float | None = None


class Match(NamedTuple):
    gold: Sequence[str]
    guess: str
    confidence: float | None = None
    # Whether a second labeller gave this gold revision another of the five purposes.
    is_disputed: bool = False

    def classes(self, size: int) -> tuple[str, str]:
        """Gold and guess in a coarser scheme. Of several gold purposes, any one is right."""
        scheme: dict[str, str] = {**SCHEMES[size], NOCHANGE: NOCHANGE, MISSING: MISSING}  # type: ignore[dict-item]
        golds, guess = [scheme[purpose] for purpose in self.gold], scheme[self.guess]
        return guess if guess in golds else golds[0], guess


class Compared(NamedTuple):
    pair: GoldPair
    matches: list[Match]
    # For each gold sentence, whether it got exactly the right partners.
    aligned: list[bool]


def places(revision: Revision | GoldRevision) -> list[Place]:
    return [Place(side, s.start, s.end) for side in ("old", "new") for s in getattr(revision, side)]


def guesses(revisions: Sequence[Revision]) -> Iterator[Guess]:
    for revision in revisions:
        purpose: str = revision.purpose or NOCHANGE
        if revision.operation != "move":
            yield Guess(places(revision), purpose, revision.confidence)
            continue
        old, new = ("".join(q.text for q in side).split() for side in (revision.old, revision.new))
        purpose = _ANY if SequenceMatcher(None, old, new).ratio() >= 0.8 else purpose
        for side in ("old", "new"):
            yield Guess([place for place in places(revision) if place.side == side], purpose)


def _overlap(place: Place, others: Sequence[Place]) -> int:
    return sum(overlap(place, other) for other in others if other.side == place.side)


def _is_disputed(revision: GoldRevision) -> bool:
    second = revision.second_purpose
    return second is not None and FIVE[second] not in map(FIVE.get, revision.purposes)


def compare(pair: GoldPair, guessed: Sequence[Guess]) -> Compared:
    truth: dict[frozenset[Place], Sequence[str]] = {
        frozenset(places(r)): [NOCHANGE] if r.operation == NOCHANGE else r.purposes
        for r in pair.revisions
    }
    disputed = {frozenset(places(r)) for r in pair.revisions if _is_disputed(r)}
    owner, covered = {}, defaultdict(set)
    for place in sorted(place for unit in truth for place in unit):
        shares = [_overlap(place, guess.places) for guess in guessed]
        if any(shares):
            owner[place] = shares.index(max(shares))
            covered[owner[place]].add(place)
    purposes = [guess.purpose for guess in guessed]
    # A changed fragment of a gold sentence makes the whole of it changed.
    for k in sorted({*range(len(guessed))} - covered.keys()):
        host = owner[max(owner, key=lambda place: _overlap(place, guessed[k].places))]
        if purposes[host] == NOCHANGE:
            purposes[host] = purposes[k]

    matches = []
    for k, unit in covered.items():
        gold = truth.get(frozenset(unit), [MISSING])
        if gold:
            free = "organization" if gold[0] == MISSING else gold[0]
            guess = free if purposes[k] == _ANY else purposes[k]
            matches.append(Match(gold, guess, guessed[k].confidence, frozenset(unit) in disputed))
    found = {*map(frozenset, covered.values())}
    matches += [
        Match(gold, MISSING, None, unit in disputed)
        for unit, gold in truth.items()
        if gold and unit not in found
    ]

    def partners(place: Place, unit: set[Place] | frozenset[Place]) -> set[Place]:
        return {other for other in unit if other.side != place.side}

    aligned = [
        place in owner and partners(place, covered[owner[place]]) == partners(place, unit)
        for unit in truth
        for place in unit
    ]
    return Compared(pair, matches, aligned)


class Tally:
    """Counts for each pair in one scheme, so that any weighting of the pairs can be scored."""

    def __init__(self, compared: Sequence[Compared], size: int) -> None:
        self.classes = [*dict.fromkeys(SCHEMES[size].values()), NOCHANGE, MISSING]
        self.confusion = np.zeros((len(compared), len(self.classes), len(self.classes)))
        for counts, pair in zip(self.confusion, compared, strict=True):
            for match in pair.matches:
                counts[tuple(map(self.classes.index, match.classes(size)))] += 1

    def by_class(self, weights: Floats | None = None) -> Floats:
        """Rows of precision, recall and F1, Nochange last; NaN for a class that gold lacks."""
        counts = np.average(self.confusion, 0, weights)
        right, actual, guessed = counts.diagonal()[:-1], counts.sum(1)[:-1], counts.sum(0)[:-1]
        actual = np.where(actual > 0, actual, np.nan)
        precision = np.where(actual > 0, right / np.maximum(guessed, 1e-9), np.nan)
        return np.stack([precision, right / actual, 2 * right / (actual + guessed)], 1)

    def macro_f1(self, weights: Floats | None = None) -> float:
        return float(np.nanmean(self.by_class(weights)[:-1, 2]))


def alignment(compared: Sequence[Compared], weights: Floats | None = None) -> float:
    counts = [(sum(pair.aligned), len(pair.aligned)) for pair in compared]
    right, total = np.average(counts, 0, weights)
    return float(right / total)


def purpose_calibration_error(compared: Sequence[Compared]) -> float:
    """Of `confidence`, against being aligned and labelled right."""
    judged = [m for pair in compared for m in pair.matches if m.confidence is not None]
    return calibration_error(*np.array([(m.confidence, m.guess in m.gold) for m in judged]).T)
