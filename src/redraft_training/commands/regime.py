"""`redraft model regime`: the second paper's model."""

from pathlib import Path
from typing import Any

import click

from redraft_core.bundle import Bundle
from redraft_core.extras import needs_extra
from redraft_training.commands.options import (
    FILE,
    Command,
    argrewrite_option,
    bundle_output_option,
    college_option,
    persuade_option,
    report,
    wordnet_option,
)
from redraft_training.desirability.bilstm.settings import KINDS, StudySettings, regimes_for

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
            default=StudySettings.examples,
            help="Enlarge each training corpus to this size.",
        ),
        click.option("--epochs", type=POSITIVE, default=StudySettings.epochs),
        click.option("--units", type=POSITIVE, default=StudySettings.units, help="Of each LSTM."),
        click.option("--folds", type=click.IntRange(min=2), default=10),
        click.option("--bfloat16", is_flag=True, help="Up to 3 times faster on recent hardware."),
    ]
    for option in reversed(options):
        command = option(command)
    return command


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
        from redraft_training.bundles.contents import Contents
        from redraft_training.desirability.bilstm.study import Study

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
