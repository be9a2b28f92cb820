"""The labeler's lexicon, distilled from WordNet."""

from pathlib import Path

import msgspec

from redraft_labeler.lexicon import Tables
from redraft_training.corpora import wordnet
from redraft_training.corpora.wordnet import Synset, SynsetId

_SENSES_KEPT = 3


def build_lexicon(folder: Path) -> bytes:
    synsets = wordnet.synsets(folder)
    names = {synset: f"{number:x}" for number, synset in enumerate(synsets)}

    def follow(senses: set[SynsetId], symbol: str) -> set[SynsetId]:
        return {p.target for s in senses for p in synsets[s].pointers if p.symbol == symbol}

    def spelled(senses: set[SynsetId]) -> str:
        return " ".join(sorted(names[sense] for sense in senses))

    entries = {}
    for word, kinds in sorted(wordnet.senses(folder).items()):
        senses = {sense for found in kinds.values() for sense in found[:_SENSES_KEPT]}
        # An adverb takes after its adjective, and a rare adjective after the common one near it.
        kindred = senses | follow({sense for sense in senses if sense[0] == "r"}, "\\")
        kindred |= follow({sense for sense in kindred if not _has_opposite(synsets[sense])}, "&")
        opposites = follow(kindred, "!")
        # A sense that names one word alone can link it to no other.
        fields = [
            {s for s in found if len(synsets[s].words) > 1 or _has_opposite(synsets[s])}
            for found in (senses, kindred, opposites)
        ]
        entries[word] = "|".join(["".join(kinds), *map(spelled, fields)])
    return msgspec.msgpack.encode(Tables(entries, wordnet.irregular_forms(folder)))


def _has_opposite(synset: Synset) -> bool:
    return any(pointer.symbol == "!" for pointer in synset.pointers)
