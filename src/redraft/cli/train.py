"""`redraft train`."""

from pathlib import Path
from typing import Any

import click

from redraft.cli.training_options import (
    argrewrite_option,
    given,
    recipe_options,
    report,
    wordnet_option,
)
from redraft_core.extras import needs_extra


@click.command()
@argrewrite_option
@wordnet_option
@recipe_options
@click.option("--name", default="redraft", show_default=True, help="The bundle's name in results.")
@click.option(
    "-o",
    "--output",
    type=click.Path(file_okay=False, path_type=Path),
    required=True,
    help="A new folder for the bundle.",
)
def train(argrewrite: Path | None, wordnet: Path, name: str, output: Path, **options: Any) -> None:
    """Train a model bundle, for use as REDRAFT_MODEL."""
    if not argrewrite:
        raise click.UsageError("Give --argrewrite.")
    if output.exists() and any(output.iterdir()):
        raise click.UsageError(f"{output} is not empty. Name a new folder.")
    with needs_extra("train"):
        from redraft.training.build import Recipe, build
        from redraft.training.corpus import Corpus
    from redraft_core.bundle import write_bundle

    recipe = Recipe(**given(options))
    files, _ = build(Corpus.read(argrewrite, wordnet), recipe, report)
    click.echo(write_bundle(output, name, files, recipe.sources()).id)
