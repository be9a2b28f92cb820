"""`redraft evaluate regimes`: the second paper's model."""

from typing import Any

import click

from redraft_core.extras import needs_extra
from redraft_training.commands.options import (
    report,
)
from redraft_training.commands.regime import POSITIVE, study_options
from redraft_training.desirability.bilstm.settings import KINDS, regimes_for


@click.command("regimes", context_settings={"show_default": True})
@study_options
@click.option("--regime", "kinds", type=click.Choice(KINDS), multiple=True, default=KINDS)
@click.option(
    "--by", type=click.Choice(["revision", "writer"]), multiple=True, default=["revision", "writer"]
)
@click.option("--seeds", type=POSITIVE, default=3)
def evaluate_regimes(kinds: tuple[str, ...], by: tuple[Any, ...], seeds: int, **study: Any) -> None:
    """Desirability by STL, Union, MTL and TL: intrinsic and extrinsic tables.

    --argrewrite adds two auxiliary corpora, `model-labelled` and `purpose`; --persuade adds
    `effectiveness`.
    The defaults are the paper's settings, and take hours on a CPU.
    """
    with needs_extra("train"):
        from redraft_evaluation.desirability.tables import extrinsic_table, intrinsic_table
        from redraft_training.desirability.bilstm.study import Study

    prepared = Study.prepare(report, **study)
    for target in prepared.tests:
        regimes = regimes_for(kinds, prepared.others(target))
        if not regimes:
            raise click.UsageError("Every regime but stl needs a second corpus.")
        results = prepared.results(target, regimes, by, seeds)
        click.echo(intrinsic_table(target, results) + "\n")
        if target.gains:
            click.echo(extrinsic_table(target, results) + "\n")
