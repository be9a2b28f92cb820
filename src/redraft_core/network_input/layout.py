"""A draft as the role network reads it: word pieces, and where each sentence stands."""

import math
from collections.abc import Sequence
from functools import cache
from itertools import chain, pairwise
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from redraft_core.handoff import LaidOut
from redraft_core.net import Indices
from redraft_core.network_input.tagging import Tagger
from redraft_core.words import FUNCTION_WORDS

LONGEST_SENTENCE = 64
RECURRENCE_TAGS = 17
FEATURES = 42
# Comparing all sentences with all is quadratic, so a longer draft is compared in parts.
_MOST_COMPARED = 160
# Of ids, tags, lengths and features.
_HANDOFF_TYPES = ("<i4", "u1", "u1", "<f4")


class DraftInput(NamedTuple):
    # An entry for each word piece: itself, and how it recurs in the draft.
    ids: Indices
    tags: Indices
    # A row for each sentence.
    lengths: Indices
    features: NDArray[np.float32]

    def to_handoff(self, style: list[float]) -> LaidOut:
        arrays = map(np.asarray, self, _HANDOFF_TYPES)
        ids, tags, lengths, features = (array.tobytes() for array in arrays)
        return LaidOut(ids, tags, lengths, features, style)

    @classmethod
    def of(cls, draft: LaidOut) -> "DraftInput":
        stored = draft.ids, draft.tags, draft.lengths, draft.features
        ids, tags, lengths, features = map(np.frombuffer, stored, _HANDOFF_TYPES)
        return cls(
            ids.astype(np.int64),
            tags.astype(np.int64),
            lengths.astype(np.int64),
            features.reshape(-1, FEATURES),
        )


class DraftBatch(NamedTuple):
    """Drafts of equally many sentences, so that none is padded."""

    ids: Indices
    tags: Indices
    # How many pieces of its sentence come before each, and after it.
    before: Indices
    after: Indices
    # A row for each sentence: its pieces, and then its last again. `real` is 0 for the repeats.
    members: Indices
    real: NDArray[np.float32]
    # Drafts by sentences by features.
    features: NDArray[np.float32]


def blank_draft() -> DraftInput:
    """One sentence of one piece, to try a network with."""
    zero = np.zeros(1, np.int64)
    return DraftInput(zero, zero, zero + 1, np.zeros((1, FEATURES), np.float32))


def batch_of(drafts: Sequence[DraftInput]) -> DraftBatch:
    ids, tags, lengths, features = map(np.concatenate, zip(*drafts, strict=True))
    starts, places = lengths.cumsum() - lengths, np.arange(lengths.max())
    before = np.arange(len(ids)) - starts.repeat(lengths)
    return DraftBatch(
        ids,
        tags,
        before,
        lengths.repeat(lengths) - 1 - before,
        starts[:, None] + np.minimum(places, lengths[:, None] - 1),
        (places < lengths[:, None]).astype(np.float32),
        features.reshape(len(drafts), -1, FEATURES),
    )


class Layout:
    def __init__(self, tagger: Tagger) -> None:
        self.tagger = tagger
        self._is_content = cache(self._is_content_word)

    def _is_content_word(self, piece_id: int) -> bool:
        piece = self.tagger.tokenizer.id_to_token(piece_id) or ""
        return piece.isalpha() and piece not in FUNCTION_WORDS

    def pieces(self, sentence: str) -> list[int]:
        return self.tagger.pieces(sentence)[:LONGEST_SENTENCE] or [self.tagger.mask]

    def draft(self, sentences: Sequence[list[int]], paragraphs: Sequence[int]) -> DraftInput:
        """`sentences` holds each one's pieces, and `paragraphs` the number of its paragraph."""
        lengths = np.array([len(pieces) for pieces in sentences])
        numbers = _opens(np.asarray(paragraphs)).cumsum() - 1
        ids, tags, overlaps = [], [], []
        for part in _parts(len(sentences)):
            pieces = list(chain.from_iterable(sentences[part]))
            words = sorted(filter(self._is_content, set(pieces)))
            ids.append(np.fromiter(pieces, np.int64, len(pieces)))
            part_tags, part_overlaps = _recurrence(ids[-1], words, lengths[part], numbers[part])
            tags.append(part_tags)
            overlaps.append(part_overlaps)
        features = np.hstack([_places(lengths, numbers), np.concatenate(overlaps)])
        return DraftInput(np.concatenate(ids), np.concatenate(tags), lengths, features)


def _parts(sentences: int) -> list[slice]:
    """As few as `_MOST_COMPARED` allows, of nearly equal size."""
    parts = math.ceil(sentences / _MOST_COMPARED)
    size, larger = divmod(sentences, parts)
    starts = [k * size + min(k, larger) for k in range(parts + 1)]
    return [slice(start, stop) for start, stop in pairwise(starts)]


def _columns(columns: list[np.ndarray]) -> NDArray[np.float32]:
    return np.array(columns, np.float32).T


def _opens(paragraph: Indices) -> NDArray[np.bool_]:
    """Whether each sentence is the first of its paragraph."""
    return np.concatenate([[True], paragraph[1:] != paragraph[:-1]])


def _progress(lengths: Indices) -> np.ndarray:
    """How far through the text the middle of each sentence is."""
    return (lengths.cumsum() - lengths / 2) / lengths.sum()


def _places(lengths: Indices, paragraph: Indices) -> NDArray[np.float32]:
    count, paragraphs = len(lengths), paragraph[-1] + 1
    place, everywhere = np.arange(count), np.ones(count)
    sizes = np.bincount(paragraph)
    size = sizes[paragraph]
    after = sizes.cumsum()[paragraph] - 1 - place
    before = size - 1 - after
    return _columns(
        [
            _progress(lengths),
            *(place == k for k in (0, 1, count - 1, count - 2)),
            np.log1p(place) / 3,
            np.log1p(place[::-1]) / 3,
            everywhere * np.log(count) / 3,
            everywhere * np.log(paragraphs) / 2,
            everywhere * (paragraphs == 1),
            *(side == k for side in (before, after) for k in (0, 1)),
            np.log1p(before) / 2,
            np.log1p(after) / 2,
            np.log(size) / 2,
            *(paragraph == k for k in (0, 1, paragraphs - 1, paragraphs - 2)),
            paragraph / paragraphs,
            np.log1p(lengths) / 2 - 1.5,
        ]
    )


def _recurrence(
    ids: Indices, words: list[int], lengths: Indices, paragraph: Indices
) -> tuple[Indices, NDArray[np.float32]]:
    """A tag for each piece, and each sentence's overlap with others. Neither knows the topic.

    `words` are the pieces among `ids` that carry meaning.
    """
    count, place = len(lengths), np.arange(len(lengths))
    column = np.full(ids.max() + 1, -1, np.int16)
    column[words] = np.arange(len(words))
    is_content = column[ids] >= 0
    sentence, word = place.repeat(lengths)[is_content], column[ids[is_content]].astype(np.intp)
    has = np.zeros((count, len(words)), np.float32)
    has[sentence, word] = 1
    uses, first_use = has.sum(0), has.argmax(0)
    tags = np.zeros(len(ids), np.int64)
    how_often = np.digitize(uses, [2, 3, 5]) + 4 * (uses > count / 4)
    tags[is_content] = 1 + 2 * how_often[word] + (first_use[word] == sentence)

    vectors = has * np.log(1 + count / uses)
    vectors /= np.linalg.norm(vectors, axis=1, keepdims=True) + 1e-6
    cosines = vectors @ vectors.T
    np.fill_diagonal(cosines, 0)
    progress, elsewhere = _progress(lengths), paragraph[:, None] != paragraph
    opens = _opens(paragraph)
    earlier = place[:, None] > place
    rivals = np.array(
        [
            *(earlier, earlier.T, ~elsewhere, elsewhere),
            *(elsewhere & chosen for chosen in (opens, progress > 0.8, progress < 0.25)),
        ]
    )
    among = cosines * rivals
    neighbours, size = cosines.diagonal(1), has.sum(1) + 1
    return tags, _columns(
        [
            *among.max(2),
            *(3 * among.sum(2) / np.maximum(rivals.sum(2), 1)),
            np.concatenate([[0], neighbours]),
            np.concatenate([neighbours, [0]]),
            has @ (uses == 1) / size,
            np.bincount(first_use, uses > 1, count) / size,
            3 * has @ uses / count / size,
        ]
    )
