"""The CRF's features at two cursors. They never see a candidate's operation."""

from bisect import bisect_right
from typing import NamedTuple

import numpy as np
from rapidfuzz.distance import Levenshtein

from redraft_core.handoff import Aligned
from redraft_core.net import Floats
from redraft_core.tokenized import Split, split_sentence
from redraft_labeler.essay import Essay
from redraft_labeler.lexicon import TAGS, Lexicon
from redraft_labeler.sequence import Cursors, cursors

# The pairs of sentences that a step compares, by how far each lies past its cursor.
_COMPARED = {"here": (0, 0), "skip-new": (0, 1), "skip-old": (1, 0)}
# Part-of-speech counts of both sentences, then their differences in those pairs.
MEASURES = [f"{kind}:{tag}" for kind in ("old", "new", *_COMPARED) for tag in TAGS]
_PUNCTUATION = TAGS.index("punctuation")
# The empty row of an essay's `tag_counts`.
_NO_SENTENCE = -1
_NO_MATCH = -7.0


class _Scale:
    """A feature for each bar that a value reaches, so that near values share their evidence."""

    def __init__(self, name: str, bars: tuple[float, ...]) -> None:
        self.bars, self.names = bars, [f"{name}>={bar}" for bar in bars]

    def reached(self, value: float) -> list[str]:
        return self.names[: bisect_right(self.bars, value)]


_LIKENESS_BARS = (-0.75, -0.7, -0.65, -0.6, -0.55, -0.5, -0.4, -0.3, -0.2, -0.1, 0)
_ODDS_BARS = (-4, -2, -1, 0, 1, 2, 4)
_SIZE_BARS = (1, 2, 4, 7, 12, 20, 32)
_LIKENESS = {name: _Scale(f"{name}:likeness", _LIKENESS_BARS) for name in _COMPARED}
_ODDS = {name: _Scale(f"{name}:odds", _ODDS_BARS) for name in _COMPARED}
_LENGTH = _Scale("length", _SIZE_BARS[3:])
_LONGER, _SHORTER = _Scale("longer", _SIZE_BARS), _Scale("shorter", _SIZE_BARS)
_REMOVED, _INSERTED = _Scale("removed", _SIZE_BARS), _Scale("inserted", _SIZE_BARS)


class Features(NamedTuple):
    """`old` and `new` depend on one cursor each; `measures` follows `MEASURES`."""

    old: list[str]
    new: list[str]
    both: list[str]
    measures: Floats


class Lattice:
    """A pair's two drafts, and the features at any cursors, each worked out once.

    `scored` adds the aligner's view and the changed words to the paper's feature groups.
    """

    def __init__(
        self, lexicon: Lexicon, aligned: Aligned, scored: bool = True, split: Split = split_sentence
    ) -> None:
        self.old = Essay(lexicon, aligned.pair.old, aligned.old, split)
        self.new = Essay(lexicon, aligned.pair.new, aligned.new, split)
        self.odds = {(i, j): odds for i, j, odds in aligned.matches}
        self.scored = scored
        first = [
            (step, at)
            for block in aligned.blocks
            for step, at in zip(
                block.path, cursors(block.path, (block.old, block.new)), strict=True
            )
        ]
        self._linked = {at for step, at in first if step == "M"}
        self._deleted = {at[0] for step, at in first if step == "D"}
        self._added = {at[1] for step, at in first if step == "A"}
        self._sentences: dict[tuple[str, int], list[str]] = {}
        self._distances: dict[Cursors, float] = {}

    def identical(self, at: Cursors) -> bool:
        return self.old.tokens[at[0]] == self.new.tokens[at[1]]

    def odds_at(self, at: Cursors) -> float:
        return self.odds.get(at, _NO_MATCH)

    def features(self, at: Cursors, end: Cursors) -> Features:
        """`end` is where the block's cursors stop."""
        i, j = at
        has_old, has_new = i < end[0], j < end[1]
        # Each row of measures is a difference of two sentences' counts; the first two lack one.
        old_rows = [i if has_old else _NO_SENTENCE, _NO_SENTENCE]
        new_rows = [_NO_SENTENCE, j if has_new else _NO_SENTENCE]
        both = ["bias"]
        for name, (old_skip, new_skip) in _COMPARED.items():
            a, b = i + old_skip, j + new_skip
            is_inside = a < end[0] and b < end[1]
            both += self._compare(name, (a, b)) if is_inside else [name + ":outside"]
            old_rows.append(a if is_inside else _NO_SENTENCE)
            new_rows.append(b if is_inside else _NO_SENTENCE)
        old_tags = self.old.tag_counts.take(old_rows, axis=0)
        measures = abs(old_tags - self.new.tag_counts.take(new_rows, axis=0))
        if self.scored:
            lone = has_old and i in self._deleted, has_new and j in self._added
            both.append(f"first={at in self._linked:d}{lone[0]:d}{lone[1]:d}")
        if has_old and has_new:
            both += self._differences(at, int(measures[2, _PUNCTUATION]))
        return Features(
            self._sentence("old", self.old, i) if has_old else ["old:done"],
            self._sentence("new", self.new, j) if has_new else ["new:done"],
            both,
            np.log1p(measures.ravel()) / 2,
        )

    def _sentence(self, side: str, essay: Essay, index: int) -> list[str]:
        if (side, index) not in self._sentences:
            paragraph, body = essay.paragraphs[index], essay.body
            found = [
                f"index={min(index - paragraph.start, 6)}",
                *_LENGTH.reached(len(essay.words[index])),
            ]
            in_first, in_last = essay.frames(index)
            places = {
                "opens-paragraph": index == paragraph.start,
                "closes-paragraph": index == paragraph[-1],
                "opens-essay": in_first and index == body.start,
                "closes-essay": in_last and index == body[-1],
                "first-paragraph": in_first,
                "last-paragraph": in_last,
            }
            found += [name for name, holds in places.items() if holds]
            named = [f"{side}:{feature}" for feature in found]
            prefix = f"{side}:word="
            named += [prefix + word for word in dict.fromkeys(essay.words[index])]
            self._sentences[side, index] = named
        return self._sentences[side, index]

    def _compare(self, name: str, at: Cursors) -> list[str]:
        if at not in self._distances:
            old, new = self.old.spelled[at[0]], self.new.spelled[at[1]]
            self._distances[at] = Levenshtein.normalized_distance(old, new)
        found = _LIKENESS[name].reached(-self._distances[at])
        if self.scored:
            return found + _ODDS[name].reached(self.odds_at(at))
        return found

    def _differences(self, at: Cursors, punctuation: int) -> list[str]:
        old, new = self.old.words[at[0]], self.new.words[at[1]]
        found = [
            f"punctuation={min(punctuation, 3)}",
            *_LONGER.reached(len(new) - len(old)),
            *_SHORTER.reached(len(old) - len(new)),
        ]
        if self.scored and self.odds_at(at) > -2:
            before, after = set(old), set(new)
            removed, inserted = sorted(before - after), sorted(after - before)
            found += _REMOVED.reached(len(removed))
            found += _INSERTED.reached(len(inserted))
            found += ["changed=" + word for word in removed + inserted]
        return found
