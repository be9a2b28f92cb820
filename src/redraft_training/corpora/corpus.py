"""Everything that a bundle is trained on, and the credit that it carries for it."""

from pathlib import Path
from typing import NamedTuple

from redraft_core.bundle import Source
from redraft_training.corpora import argrewrite
from redraft_training.corpora.gold import REAL, GoldPair, many_topics
from redraft_training.corpora.messy import messy_essays
from redraft_training.corpora.second_labels import add_second_purposes
from redraft_training.labeler.lexicon import build_lexicon

CORPORA = (REAL, "many-topics", "messy")

SOURCES = [
    Source(
        "ArgRewrite V.2",
        "Kashefi, Afrin, Dale, Olshefski, Godley, Litman and Hwa (2022)",
        "CC BY 4.0",
        argrewrite.URL,
    ),
    Source(
        "many-topics, messy and school essays",
        "Model-written and model-labelled for Redraft",
        "Apache-2.0",
    ),
    Source(
        "WordNet 3.0",
        "Copyright 2006 by Princeton University",
        "WordNet 3.0 licence",
        "https://wordnet.princeton.edu",
        ("lexicon.msgpack",),
    ),
]


class Corpus(NamedTuple):
    pairs: list[GoldPair]
    lexicon: bytes

    @classmethod
    def read(cls, argrewrite_folder: Path, wordnet_folder: Path) -> "Corpus":
        return cls.around(argrewrite.read_argrewrite(argrewrite_folder), wordnet_folder)

    @classmethod
    def around(cls, real: list[GoldPair], wordnet_folder: Path) -> "Corpus":
        add_second_purposes(real)
        return cls(real + many_topics() + messy_essays(), build_lexicon(wordnet_folder))
