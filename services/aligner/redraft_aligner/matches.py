"""Which sentences might answer to each other, and the features that the scorer judges them by."""

import math
from bisect import bisect_left
from collections import Counter, defaultdict
from itertools import chain, count, pairwise

import numpy as np
from numpy.typing import NDArray
from rapidfuzz.distance import LCSseq, Levenshtein, Postfix, Prefix

from redraft_aligner.chain import Link, heaviest_chain
from redraft_core.net import Floats, Indices
from redraft_core.tokenized import COMPARED_CHARACTERS, TokenizedDraft

# Sentences at least this alike are the landmarks between which the others are placed.
_LANDMARK = 0.5
_BAND = 3
_WEAKEST_RIVAL = 0.15


class Matches:
    """`twins` are identical sentences; `cells` are the other plausible matches."""

    def __init__(self, old: TokenizedDraft, new: TokenizedDraft) -> None:
        self.old, self.new = old, new
        self.twins = _twins(old, new)
        self.cosine, self.old_mass, self.new_mass = _shared_weight(old, new)
        self.cosine /= np.sqrt(self.old_mass)[:, None]
        self.cosine /= np.sqrt(self.new_mass)
        for twin in self.twins:
            self.cosine[twin] = 1
        self.best_new, self.best_old = self.cosine.argmax(1), self.cosine.argmax(0)
        favourites = {*enumerate(self.best_new.tolist())}
        favourites |= {(i, j) for j, i in enumerate(self.best_old.tolist())}
        surest = heaviest_chain(
            (i, j, float(self.cosine[i, j]))
            for i, j in sorted(favourites | {*self.twins})
            if self.cosine[i, j] >= _LANDMARK
        )
        self.landmarks = [(-1, -1), *surest, (len(old), len(new))]
        settled = {*surest} & {*self.twins}
        taken_old, taken_new = {i for i, _ in settled}, {j for _, j in settled}
        rivals = {cell for cell in favourites if self.cosine[cell] >= _WEAKEST_RIVAL}
        self.cells = sorted(
            (i, j)
            for i, j in (rivals | self._band()) - {*self.twins}
            if i not in taken_old and j not in taken_new and old.tokens[i] != new.tokens[j]
        )

    def _band(self) -> set[Link]:
        """The cells that follow, precede or lie between neighbouring landmarks."""
        cells: set[Link] = set()
        for (top, left), (bottom, right) in pairwise(self.landmarks):
            rows, columns = bottom - top, right - left
            for i in range(top + 1, bottom):
                diagonal = left + round((i - top) * columns / rows)
                for centre in (left + i - top, right - bottom + i, diagonal):
                    near = range(max(left + 1, centre - _BAND), min(right, centre + _BAND + 1))
                    cells.update((i, j) for j in near)
        # In a long rewritten stretch, sentences that share no word are not worth scoring.
        return {cell for cell in cells if self.cosine[cell] > 0.08 or self._in_small_gap(*cell)}

    def _in_small_gap(self, i: int, j: int) -> bool:
        (top, left), (bottom, right) = self._around(i)
        return (bottom - top - 1) * (right - left - 1) <= 9

    def _around(self, i: int) -> tuple[Link, Link]:
        place = bisect_left(self.landmarks, (i, -1))
        return self.landmarks[place - 1], self.landmarks[place + (self.landmarks[place][0] == i)]

    def features(self) -> Floats:
        """A row for each of `cells`."""
        i, j = np.array(self.cells).T
        wording = [_wording(self.old.words[a], self.new.words[b]) for a, b in self.cells]
        return np.column_stack([wording, *self._likeness(i, j), *self._place(i, j)])

    def _likeness(self, i: Indices, j: Indices) -> list[Floats]:
        cosine = self.cosine[i, j]
        shared = cosine * np.sqrt(self.old_mass[i] * self.new_mass[j])
        covers = shared / self.old_mass[i], shared / self.new_mass[j]
        margins = (
            cosine - _best_rival(self.cosine, self.best_new, i, j),
            cosine - _best_rival(self.cosine.T, self.best_old, j, i),
        )
        before, after = self._neighbour(i - 1, j - 1), self._neighbour(i + 1, j + 1)
        return [
            cosine,
            np.log1p(shared),
            *_unordered(*covers),
            *_unordered(*margins),
            *_unordered(before, after),
        ]

    def _neighbour(self, i: Indices, j: Indices) -> Floats:
        rows, columns = self.cosine.shape
        off_old, off_new = (i < 0) | (i >= rows), (j < 0) | (j >= columns)
        return np.where(off_old | off_new, off_old & off_new, self.cosine[i % rows, j % columns])

    def _place(self, i: Indices, j: Indices) -> list[Floats]:
        old, new = _Paragraphs(self.old), _Paragraphs(self.new)
        top, left, bottom, right = np.array([sum(self._around(a), ()) for a in i.tolist()]).T
        inside = (left < j) & (j < right)
        gaps = np.log(np.maximum(bottom - top - 1, 1)), np.log(np.maximum(right - left - 1, 1))
        drift = np.log1p(abs((i - top) - (j - left))), np.log1p(abs((bottom - i) - (right - j)))

        def shares_paragraphs(a: Indices, b: Indices) -> Floats:
            same_old = old.numbers.take(a, mode="clip") == old.numbers[i]
            same_new = new.numbers.take(b, mode="clip") == new.numbers[j]
            return _agree(same_old, same_new)

        return [
            1.0 * inside,
            *_unordered(*gaps),
            *_unordered(*drift),
            *_unordered(shares_paragraphs(top, left), shares_paragraphs(bottom, right)),
            _agree(old.opens[i], new.opens[j]),
            _agree(old.closes[i], new.closes[j]),
            np.full(len(i), (len(self.landmarks) - 2) / min(len(self.old), len(self.new))),
        ]


class _Paragraphs:
    """For each sentence: its paragraph's number, and whether it opens or closes that."""

    def __init__(self, draft: TokenizedDraft) -> None:
        self.numbers = np.array([sentence.paragraph for sentence in draft.sentences])
        breaks = self.numbers[1:] != self.numbers[:-1]
        self.opens = np.concatenate([[True], breaks])
        self.closes = np.concatenate([breaks, [True]])


def _agree(a: NDArray[np.bool_], b: NDArray[np.bool_]) -> Floats:
    """1 where both hold, -1 where one does, and 0 where neither does."""
    return 1.0 * (a & b) - (a != b)


def _unordered(a: Floats, b: Floats) -> tuple[Floats, Floats]:
    """Aligning is symmetric, so the scorer need not learn each side apart."""
    return np.minimum(a, b), np.maximum(a, b)


def _best_rival(cosine: Floats, best: Indices, rows: Indices, columns: Indices) -> Floats:
    """The highest value in each of `rows`, apart from that in its column."""
    every = np.arange(len(cosine))
    highest = cosine[every, best]
    cosine[every, best] = 0
    second = cosine.max(1)
    cosine[every, best] = highest
    return np.where(best[rows] == columns, second[rows], highest[rows])


def _twins(old: TokenizedDraft, new: TokenizedDraft) -> list[Link]:
    """Each copy of a sentence with the other draft's copies of about the same rank."""
    places = defaultdict(list)
    for j, sentence in enumerate(map(tuple, new.tokens)):
        places[sentence].append(j)
    seen: Counter[tuple[str, ...]] = Counter()
    twins = []
    for i, sentence in enumerate(map(tuple, old.tokens)):
        rank = seen[sentence]
        seen[sentence] += 1
        twins += [(i, j) for j in places[sentence][max(0, rank - _BAND) : rank + _BAND + 1]]
    return twins


def _shared_weight(old: TokenizedDraft, new: TokenizedDraft) -> tuple[Floats, Floats, Floats]:
    """The weight of the stems that each two sentences share, and of each sentence's own.

    A stem weighs more the rarer it is in this pair. Weights are whole numbers, so that their
    sums are exact in any order.
    """
    sentences = old.stems + new.stems
    numbers = defaultdict[str, int](count().__next__)
    # An entry for each use of a stem.
    stem = np.fromiter(map(numbers.__getitem__, chain(*sentences)), np.intp)
    sentence = np.arange(len(sentences)).repeat([len(found) for found in sentences])
    uses = np.bincount(stem)
    old_uses = np.bincount(stem[sentence < len(old)], minlength=len(uses))
    weight = np.rint(4 * np.log((len(sentences) + 20) / uses)).astype(np.float32)
    mass = 1 + np.bincount(sentence, weight[stem], len(sentences)).astype(np.float32)
    is_shared = (old_uses > 0) & (old_uses < uses)
    # The stems that one draft lacks fall into a first column, which is cut off.
    column = is_shared.cumsum() * is_shared
    present = np.zeros((len(sentences), 1 + is_shared.sum()), np.float32)
    present[sentence, column[stem]] = 1
    in_old, in_new = present[: len(old), 1:], present[len(old) :, 1:]
    in_old *= weight[is_shared]
    return in_old @ in_new.T, mass[: len(old)], mass[len(old) :]


def _wording(old: list[str], new: list[str]) -> list[float]:
    shorter, longer = sorted((len(old) + 1, len(new) + 1))
    old_text, new_text = (" ".join(side)[:COMPARED_CHARACTERS] for side in (old, new))
    in_order = LCSseq.similarity(old, new)
    phrases = len({*pairwise(old)} & {*pairwise(new)})
    return [
        Levenshtein.normalized_similarity(old_text, new_text),
        LCSseq.similarity(old_text, new_text) / (1 + min(len(old_text), len(new_text))),
        in_order / shorter,
        in_order / longer,
        phrases / shorter,
        math.log1p(phrases),
        math.log1p(Prefix.similarity(old, new)),
        math.log1p(Postfix.similarity(old, new)),
        math.log(shorter),
        math.log(longer / shorter),
    ]
