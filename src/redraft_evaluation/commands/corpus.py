"""ArgRewrite, in either of the forms that the evaluations take."""

from pathlib import Path
from typing import TYPE_CHECKING

import click

from redraft_training.commands.options import FILE
from redraft_training.corpora.gold import REAL, GoldPair, read_gold

if TYPE_CHECKING:
    from redraft_training.corpora.corpus import Corpus

gold_option = click.option(
    "--gold", type=FILE, help="ArgRewrite as JSON Lines with offsets and folds, not as workbooks."
)


def read_real_pairs(argrewrite: Path | None, gold: Path | None) -> list[GoldPair]:
    from redraft_training.corpora.argrewrite import read_argrewrite

    if gold:
        return read_gold(gold, REAL)
    if argrewrite:
        return read_argrewrite(argrewrite)
    raise click.UsageError("Give --argrewrite or --gold.")


def read_corpus(argrewrite: Path | None, gold: Path | None, wordnet: Path) -> "Corpus":
    from redraft_training.corpora.corpus import Corpus

    return Corpus.around(read_real_pairs(argrewrite, gold), wordnet)
