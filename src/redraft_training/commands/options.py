"""The options that training and the experiments share."""

import os
from collections.abc import Callable
from pathlib import Path
from typing import Any

import click

from redraft_training.corpora.wordnet import DEFAULT_FOLDER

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
    click.option("--role-epochs", type=click.IntRange(1), help="For the model of roles."),
    click.option("--seed", type=click.IntRange(0)),
]


def college_option(required: bool = False) -> Callable[[Command], Command]:
    return click.option(
        "--college",
        type=FOLDER,
        required=required,
        help="Desirability labels, from github.com/tazin-afrin/desirable-revision-classification.",
    )


def persuade_option(required: bool = False) -> Callable[[Command], Command]:
    return click.option(
        "--persuade",
        type=FILE,
        required=required,
        help="PERSUADE's CSV, from github.com/scrosseye/persuade_corpus_2.0 (CC BY-NC-SA 4.0).",
    )


def work_option(required: bool = False) -> Callable[[Command], Command]:
    return click.option(
        "--work",
        type=click.Path(file_okay=False, path_type=Path),
        required=required,
        help="Keeps each trained network, to resume from, and an evaluation's bundles and results.",
    )


def _new_folder(_context: click.Context, _option: click.Parameter, folder: Path) -> Path:
    """Checked now, not after the training."""
    if folder.exists() and any(folder.iterdir()):
        raise click.UsageError(f"{folder} is not empty. Name a new folder.")
    home = next(place for place in (folder, *folder.absolute().parents) if place.exists())
    if not (home.is_dir() and os.access(home, os.W_OK)):
        raise click.UsageError(f"{folder} cannot be made: {home} is not a writable folder.")
    return folder


bundle_output_option = click.option(
    "-o",
    "--output",
    type=click.Path(file_okay=False, path_type=Path),
    required=True,
    callback=_new_folder,
    help="A new folder for the bundle.",
)


def recipe_options(command: Command) -> Command:
    """Each is a field of `Recipe`, and None unless given."""
    for option in reversed(_RECIPE):
        command = option(command)
    return command


def given(options: dict[str, Any]) -> dict[str, Any]:
    return {name: value for name, value in options.items() if value is not None}


def report(message: str) -> None:
    click.echo(message, err=True)
