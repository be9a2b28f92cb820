"""Training the scorer of sentence matches."""

from bisect import bisect_right
from collections.abc import Sequence

import numpy as np

from redraft_aligner.matches import Matches
from redraft_aligner.paragraphs import find_paragraphs
from redraft_core.handoff import Sentence
from redraft_core.net import Floats, Net
from redraft_core.tokenized import TokenizedDraft
from redraft_training.corpora.gold import GoldPair
from redraft_training.fitting import fit_logistic, fit_perceptrons


def gold_sentences(pair: GoldPair) -> tuple[list[Sentence], list[Sentence]]:
    """The corpus's own sentences, in the paragraphs that the aligner would find."""

    def side(name: str) -> list[Sentence]:
        starts = [start for start, _ in find_paragraphs(getattr(pair, name))]
        spans = sorted((s.start, s.end) for r in pair.revisions for s in getattr(r, name))
        return [Sentence(start, end, bisect_right(starts, start) - 1) for start, end in spans]

    return side("old"), side("new")


def examples(pair: GoldPair) -> tuple[Floats, list[bool]] | None:
    old, new = gold_sentences(pair)
    found = Matches(TokenizedDraft(pair.old, old), TokenizedDraft(pair.new, new))
    if not found.cells:
        return None
    links = {(a.start, b.start) for r in pair.revisions for a in r.old for b in r.new}
    return found.features(), [(old[i].start, new[j].start) in links for i, j in found.cells]


def _table(pairs: Sequence[GoldPair]) -> tuple[Floats, np.ndarray, Floats]:
    """Features, whether each is a true match, and its weight."""
    found = [(*table, [pair.weight] * len(table[1])) for pair in pairs if (table := examples(pair))]
    rows, targets, weights = map(np.concatenate, zip(*found, strict=True))
    return rows, targets, weights


def train_scorer(pairs: Sequence[GoldPair], seed: int = 0) -> Net:
    return fit_perceptrons(*_table(pairs), decay=0.3, epochs=60, seed=seed)


def train_levenshtein_scorer(pairs: Sequence[GoldPair]) -> Net:
    """The paper's: a logistic regression on the first feature alone."""
    rows, targets, _ = _table(pairs)
    return fit_logistic(rows * (np.arange(rows.shape[1]) == 0), targets)
