"""`redraft evaluate regimes` and `redraft model regime`: the second paper's model."""

from pathlib import Path
from typing import Any

import click

from redraft.cli.training_options import (
    FILE,
    Command,
    argrewrite_option,
    bundle_output_option,
    college_option,
    persuade_option,
    report,
    wordnet_option,
)
from redraft_core.bundle import Bundle
from redraft_core.extras import needs_extra
from redraft_evaluation.desirability.settings import KINDS, Settings, regimes_for

POSITIVE = click.IntRange(min=1)


def study_options(command: Command) -> Command:
    options = [
        click.option(
            "--labels", type=FILE, multiple=True, help="A label sheet, as a corpus of its own."
        ),
        college_option(),
        argrewrite_option,
        persuade_option(),
        wordnet_option,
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

    --argrewrite adds two auxiliary corpora, `model-labelled` and `purpose`; --persuade adds
    `effectiveness`.
    The defaults are the paper's settings, and take hours on a CPU.
    """
    with needs_extra("train"):
        from redraft_evaluation.desirability.study import Study
        from redraft_evaluation.desirability.tables import extrinsic_table, intrinsic_table

    prepared = Study.prepare(report, **study)
    for target in prepared.tests:
        regimes = regimes_for(kinds, prepared.others(target))
        if not regimes:
            raise click.UsageError("Every regime but stl needs a second corpus.")
        results = prepared.results(target, regimes, by, seeds)
        click.echo(intrinsic_table(target, results) + "\n")
        if target.gains:
            click.echo(extrinsic_table(target, results) + "\n")


@click.command("regime", context_settings={"show_default": True})
@click.argument("kind", type=click.Choice(KINDS))
@click.option("--source", default="", help="For tl: the corpus to start from.")
@study_options
@bundle_output_option
def model_regime(kind: str, source: str, output: Path, **study: Any) -> None:
    """Copy the bundle, with the paper's BiLSTM in ONNX as its desirability model.

    The model is for the first --labels sheet, or else for the college corpus.
    """
    with needs_extra("train"):
        from redraft_evaluation.desirability.study import Study
        from redraft_training.contents import Contents

    bundle, prepared = Bundle(), Study.prepare(report, **study)
    target = prepared.tests[0]
    others = prepared.others(target)
    regimes = {regime.source: regime for regime in regimes_for([kind], others)}
    if not regimes:
        raise click.UsageError(f"{kind} needs a second corpus.")
    if source not in regimes:
        raise click.UsageError(f"--source goes with tl, and is one of: {', '.join(others)}.")
    contents = Contents.of(bundle)
    prepared.install(target, regimes[source], contents)
    click.echo(contents.write(output, bundle.manifest.name).id)
