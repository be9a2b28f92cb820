"""`redraft evaluate regimes` and `redraft model regime`: the second paper's model."""

from collections.abc import Callable
from pathlib import Path
from typing import Any

import click

from redraft.experiments.desirability.settings import KINDS, Settings, regimes_for
from redraft_core.extras import needs_extra

FOLDER = click.Path(exists=True, file_okay=False, path_type=Path)
POSITIVE = click.IntRange(min=1)


def study_options(command: Callable[..., None]) -> Callable[..., None]:
    options = [
        click.option("--college", type=FOLDER, help="The college corpus's workbooks."),
        click.option(
            "--argrewrite",
            type=FOLDER,
            help="ArgRewrite, for two auxiliary corpora: `model-labelled` and `purpose`.",
        ),
        click.option(
            "--wordnet", type=Path, default="/usr/share/wordnet", help="WordNet's database files."
        ),
        click.option(
            "--encoder", default="google-bert/bert-base-uncased", help="A Hugging Face model."
        ),
        click.option(
            "--examples",
            type=POSITIVE,
            default=Settings.examples,
            help="Enlarge each training corpus to this size.",
        ),
        click.option("--epochs", type=POSITIVE, default=Settings.epochs),
        click.option("--units", type=POSITIVE, default=Settings.units, help="Of each LSTM."),
        click.option("--folds", type=click.IntRange(min=2), default=10),
        click.option("--bfloat16", is_flag=True, help="Up to 3 times faster on recent hardware."),
    ]
    for option in reversed(options):
        command = option(command)
    return command


@click.command("regimes", context_settings={"show_default": True})
@study_options
@click.option("--regime", "kinds", type=click.Choice(KINDS), multiple=True, default=KINDS)
@click.option(
    "--by", type=click.Choice(["revision", "writer"]), multiple=True, default=["revision", "writer"]
)
@click.option("--seeds", type=POSITIVE, default=3)
def evaluate_regimes(kinds: tuple[str, ...], by: tuple[Any, ...], seeds: int, **study: Any) -> None:
    """Desirability by STL, Union, MTL and TL: intrinsic and extrinsic tables.

    The defaults are the paper's settings, and take hours on a CPU.
    """
    with needs_extra("train"):
        from redraft.experiments.desirability.study import Study
        from redraft.experiments.desirability.tables import both_tables

    prepared = Study.prepare(**study)
    for target in prepared.tests:
        regimes = regimes_for(kinds, prepared.others(target))
        click.echo(both_tables(target, prepared.results(target, regimes, by, seeds)) + "\n")
