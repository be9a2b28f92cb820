"""Which essays of one draft are which of the next, by the wording that they alone share."""

import re
from collections.abc import Sequence
from typing import NamedTuple
from zlib import crc32

import numpy as np
from numpy.typing import NDArray

from redraft_core.words import FUNCTION_WORDS

# A text's words and pairs of words, each once, as sorted hashes.
Wording = NDArray[np.uint64]

# A text with less wording than this, some twelve words, is not judged.
_LEAST_WORDING = 16

_WORD = re.compile(r"[^\W_]+")
# Two students who quote one reading are not one student.
_QUOTATION = re.compile(r'["“](?<!\w.)[^"“”\n]{20,800}["”]')
# Wording that more essays have tells none apart. Leaving it out also keeps the work linear.
_MOST_HOLDERS = 12
# A clear match beats its nearest rival by this factor and then by a margin, which is wider where
# there are few essays to show what chance can do.
_FACTOR, _MARGIN, _MARGIN_AMONG_FEW = 1.5, 0.02, 0.5
# The share of an essay's own wording that a copy of it has at least.
_HELD = 0.6


def wording_of(text: str) -> Wording:
    unquoted = _QUOTATION.sub(" ", text)
    # A draft that is mostly speech, or is all in quotation marks, is known by that.
    words = _WORD.findall((unquoted if 3 * len(unquoted) > len(text) else text).casefold())
    hashes = np.fromiter(map(crc32, map(str.encode, words)), np.uint64)
    has_meaning = np.array([word not in FUNCTION_WORDS for word in words], bool)
    pairs = hashes[:-1] << np.uint64(32) | hashes[1:]
    found = np.union1d(hashes[has_meaning], pairs[has_meaning[:-1] | has_meaning[1:]])
    return found if len(found) >= _LEAST_WORDING else found[:0]


class OwnWording:
    """Finds whose essays a text holds, by the wording that no other student has."""

    def __init__(self, essays: Sequence[tuple[int, Wording]]) -> None:
        """Each essay comes with its student's number."""
        self._students = np.array([student for student, _ in essays], int)
        every = np.concatenate([np.empty(0, np.uint64), *(wording for _, wording in essays)])
        order = np.argsort(every)
        sizes = [len(wording) for _, wording in essays]
        terms, holders = every[order], np.repeat(np.arange(len(essays)), sizes)[order]
        students = self._students[holders]
        shared = terms[1:][(terms[1:] == terms[:-1]) & (students[1:] != students[:-1])]
        is_own = ~np.isin(terms, shared)
        self._terms, self._holders = terms[is_own], holders[is_own]
        self._sizes = np.bincount(self._holders, minlength=len(essays))

    def owners_within(self, wording: Wording) -> set[int]:
        starts = np.searchsorted(self._terms, wording, "left")
        counts = np.searchsorted(self._terms, wording, "right") - starts
        essays, found = np.unique(self._holders[_ranges(starts, counts)], return_counts=True)
        is_held = found >= np.maximum(_HELD * self._sizes[essays], _LEAST_WORDING // 2)
        return set(self._students[essays[is_held]].tolist())


def _ranges(starts: NDArray[np.intp], counts: NDArray[np.intp]) -> NDArray[np.intp]:
    """From each start so many numbers, all in one array."""
    places = np.repeat(starts - np.cumsum(counts) + counts, counts)
    return places + np.arange(len(places))


class Nearest(NamedTuple):
    """The likest essay of the other draft."""

    essay: int
    score: float
    # The score of the next likest, in either draft.
    rival: float


class Likeness:
    """Cosines from 0 to 1 among two drafts' essays, which are numbered through, the old first."""

    def __init__(self, old: Sequence[Wording], new: Sequence[Wording]) -> None:
        essays = [*old, *new]
        sizes = [len(essay) for essay in essays]
        owners = np.repeat(np.arange(len(essays)), sizes)
        every = np.concatenate([np.empty(0, np.uint64), *essays])
        _, terms, self._holders = np.unique(every, return_inverse=True, return_counts=True)
        in_old = np.bincount(terms[owners < len(old)], minlength=len(self._holders))
        # Two holders in one draft are two students: a prompt, a template or common English.
        students = np.maximum(in_old, self._holders - in_old)
        self._weights = np.where(self._holders <= _MOST_HOLDERS, students**-2.0, 0)
        self._norms = np.sqrt(np.bincount(owners, self._weights[terms], len(essays))) + 1e-9
        self._terms = np.split(terms, np.cumsum(sizes)[:-1])
        # Each term's holders lie side by side, from its start.
        self._postings = owners[np.argsort(terms, kind="stable")]
        self._starts = np.cumsum(self._holders) - self._holders
        self._old_count = len(old)
        self._margin = _MARGIN + _MARGIN_AMONG_FEW / max(sum(map(bool, sizes)), 1)
        self.nearest = [self._nearest(essay) for essay in range(len(essays))]

    def score(self, one: int, other: int) -> float:
        shared = np.intersect1d(self._terms[one], self._terms[other], assume_unique=True)
        return float(self._weights[shared].sum() / self._norms[one] / self._norms[other])

    def clear_match(self, essay: int) -> int | None:
        """The essay of the other draft that is this one's nearest, and the reverse, by far."""
        if (forth := self.nearest[essay]) is None or (back := self.nearest[forth.essay]) is None:
            return None
        is_clear = forth.score >= _FACTOR * max(forth.rival, back.rival) + self._margin
        return forth.essay if back.essay == essay and is_clear else None

    def _nearest(self, essay: int) -> Nearest | None:
        terms = self._terms[essay]
        terms = terms[(self._holders[terms] > 1) & (self._weights[terms] > 0)]
        counts = self._holders[terms]
        holders = self._postings[_ranges(self._starts[terms], counts)]
        others, which = np.unique(holders, return_inverse=True)
        shared = np.bincount(which, np.repeat(self._weights[terms], counts), len(others))
        scores = np.where(others == essay, 0, shared / self._norms[others] / self._norms[essay])
        across = np.flatnonzero((others < self._old_count) != (essay < self._old_count))
        if not len(across):
            return None
        best = across[scores[across].argmax()]
        return Nearest(int(others[best]), float(scores[best]), float(np.delete(scores, best).max()))
