"""`redraft evaluate desirability`: the shipped head."""

from pathlib import Path

import click

from redraft_core.bundle import Bundle
from redraft_core.extras import needs_extra
from redraft_training.commands.options import (
    argrewrite_option,
    college_option,
    persuade_option,
)


@click.command("desirability")
@college_option(required=True)
@argrewrite_option
@persuade_option()
@click.option("--seeds", type=click.IntRange(1), default=5, show_default=True)
def evaluate_desirability(
    college: Path, argrewrite: Path | None, persuade: Path | None, seeds: int
) -> None:
    """The desirability head on the bundle's encoder, by repeated folds.

    ArgRewrite's model-labelled revisions and PERSUADE's ratings are tried as auxiliary tasks.
    """
    with needs_extra("train"):
        from redraft_evaluation.desirability.head import head_report
        from redraft_training.corpora.argrewrite import read_argrewrite
        from redraft_training.corpora.auxiliary import effectiveness, model_labelled
        from redraft_training.corpora.college import read_college
        from redraft_training.corpora.persuade import read_persuade

    corpora = [read_college(college)]
    if argrewrite:
        corpora.append(model_labelled(read_argrewrite(argrewrite)))
    if persuade:
        corpora.append(effectiveness(read_persuade(persuade)))
    click.echo(head_report(Bundle(), corpora, seeds))
