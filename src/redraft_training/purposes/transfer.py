"""Endless unlabelled revisions, on which a student can watch its teacher.

A few thousand real ones show the teacher on few topics and few kinds of edit. These are made of
their parts. Many are nonsense, which does no harm: the teacher reads the same nonsense.
"""

import random
from collections import Counter, defaultdict
from collections.abc import Sequence
from typing import NamedTuple

import torch
from torch import Tensor
from torch.nn import functional

from redraft_core.handoff import Tagged
from redraft_core.network_input.tagging import CONTEXT, INSERTED, KEPT, LONGEST, REMOVED

_NEIGHBOURS = 12
# The commonest pieces carry the grammar, so only a neighbour takes their place.
_COMMON_PIECES = 150
# Each sequence draws one: the share of its pieces that others replace.
_SWAP_SHARES = (0, 0.1, 0.2, 0.4)
_SPLICES = (0, 1, 1, 2, 3)
# The shares of what is drawn: sentences of essays, other prose, real edits and invented edits.
_MIXTURE = (0.37, 0.1, 0.31, 0.22)


class TransferSet(NamedTuple):
    sentences: list[Tagged]
    edits: list[Tagged]
    # Sentences from outside essays, for their words.
    prose: list[Tagged]


class _Splicer:
    """Crosses from one sequence to another at a piece that both have, with the same tag."""

    def __init__(self, sequences: Sequence[Tagged], chance: random.Random) -> None:
        self.sequences, self.chance = sequences, chance
        self.places: dict[tuple[int, int], list[tuple[Tagged, int]]] = defaultdict(list)
        for sequence in sequences:
            for place, piece in enumerate(zip(sequence.ids, sequence.tags, strict=True)):
                self.places[piece].append((sequence, place))

    def draw(self) -> Tagged:
        first = self.chance.choice(self.sequences)
        ids, tags = first.ids, first.tags
        for _ in range(self.chance.choice(_SPLICES)):
            cut = self.chance.randrange(len(ids))
            other, place = self.chance.choice(self.places[ids[cut], tags[cut]])
            ids, tags = ids[:cut] + other.ids[place:], tags[:cut] + other.tags[place:]
        return Tagged(ids[:LONGEST], tags[:LONGEST])

    def what_follows(self, sequence: Tagged, place: int, length: int) -> list[int]:
        """Another way to go on from that place."""
        other, start = self.chance.choice(self.places[sequence.ids[place], sequence.tags[place]])
        return other.ids[start + 1 : start + 1 + length]


class Sampler:
    def __init__(self, texts: TransferSet, word_vectors: Tensor, seed: int) -> None:
        self.chance = chance = random.Random(seed)
        self.sentences = _Splicer(texts.sentences, chance)
        self.makers = (
            self.sentences.draw,
            _Splicer(texts.prose or texts.sentences, chance).draw,
            _Splicer(texts.edits or texts.sentences, chance).draw,
            self._invented_edit,
        )
        in_essays = Counter(piece for sentence in texts.sentences for piece in sentence.ids)
        self.common = {piece for piece, _ in in_essays.most_common(_COMMON_PIECES)}
        uses = [piece for kind in texts for sequence in kind for piece in sequence.ids]
        self.rare_uses = [piece for piece in uses if piece not in self.common] or uses
        self.neighbours = _neighbours(sorted({*uses}), word_vectors)

    def batch(self, size: int) -> list[Tagged]:
        return [
            self._swapped(make()) for make in self.chance.choices(self.makers, _MIXTURE, k=size)
        ]

    def _invented_edit(self) -> Tagged:
        """A few pieces of a sentence put otherwise, or more put in; or the reverse."""
        chance, sentence = self.chance, self.sentences.draw()
        start = 1 + chance.randrange(len(sentence.ids))
        end = start + chance.choice((0, 0, 1, 1, 1, 2, 3, 6))
        old = sentence.ids[start:end]
        if old and chance.random() < 0.5:
            new = [chance.choice(self.neighbours[piece]) for piece in old]
        else:
            new = self.sentences.what_follows(sentence, start - 1, 1 + int(chance.expovariate(0.2)))
        if chance.random() < 0.3:
            old, new = new, old
        runs = [
            (INSERTED, sentence.ids[:1]),
            (KEPT, sentence.ids[1:start][-CONTEXT:]),
            (REMOVED, old),
            (INSERTED, new),
            (KEPT, sentence.ids[end:][:CONTEXT]),
        ]
        ids = [piece for _, run in runs for piece in run]
        return Tagged(ids[:LONGEST], [tag for tag, run in runs for _ in run][:LONGEST])

    def _swapped(self, sequence: Tagged) -> Tagged:
        """A piece gets the same stand-in throughout, so what an edit kept is still kept."""
        chance, (start, *pieces) = self.chance, sequence.ids
        count = round(chance.choice(_SWAP_SHARES) * len(pieces))
        stand_ins = {}
        for piece in chance.choices(pieces, k=count):
            if piece not in self.common:
                choices = self.neighbours[piece] if chance.random() < 0.5 else self.rare_uses
                stand_ins[piece] = chance.choice(choices)
            elif chance.random() < 0.25:
                stand_ins[piece] = chance.choice(self.neighbours[piece])
        return Tagged([start, *map(stand_ins.get, pieces, pieces)], sequence.tags)


def _neighbours(pieces: list[int], word_vectors: Tensor) -> dict[int, list[int]]:
    """For each piece, the others whose vectors are most like its own."""
    vectors = functional.normalize(word_vectors[pieces])
    nearest = [(part @ vectors.T).topk(_NEIGHBOURS + 1).indices for part in vectors.split(1024)]
    return {
        piece: [pieces[k] for k in others]
        for piece, (_, *others) in zip(pieces, torch.cat(nearest).tolist(), strict=True)
    }
