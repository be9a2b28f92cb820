"""The options that training and the experiments share."""

from collections.abc import Callable
from pathlib import Path
from typing import Any

import click

from redraft.corpora.wordnet import DEFAULT_FOLDER

FOLDER = click.Path(exists=True, file_okay=False, path_type=Path)
FILE = click.Path(exists=True, dir_okay=False, path_type=Path)

Command = Callable[..., Any]

argrewrite_option = click.option(
    "--argrewrite", type=FOLDER, help="ArgRewrite V.2, from github.com/omidkashefi/ArgRewrite."
)
wordnet_option = click.option(
    "--wordnet",
    type=click.Path(path_type=Path),
    default=DEFAULT_FOLDER,
    show_default=True,
    help="WordNet 3.0's database files.",
)
_RECIPE = [
    click.option("--encoder", help="A BERT on the Hugging Face hub, or its folder."),
    click.option("--layers", type=click.IntRange(1), help="Keep only its lowest layers."),
    click.option("--epochs", type=click.IntRange(1)),
    click.option(
        "--lstm-seeds", is_flag=True, default=None, help="Also sample seeds from an LSTM."
    ),
    click.option("--seed", type=click.IntRange(0)),
]


def recipe_options(command: Command) -> Command:
    """Each is a field of `Recipe`, and None unless given."""
    for option in reversed(_RECIPE):
        command = option(command)
    return command


def given(options: dict[str, Any]) -> dict[str, Any]:
    return {name: value for name, value in options.items() if value is not None}


def report(message: str) -> None:
    click.echo(message, err=True)
