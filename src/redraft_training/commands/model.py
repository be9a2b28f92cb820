"""`redraft model`."""

from pathlib import Path
from typing import Any

import click
import msgspec

from redraft_core.bundle import Bundle
from redraft_core.extras import needs_extra
from redraft_training.commands.options import bundle_output_option, college_option
from redraft_training.commands.regime import model_regime


@click.group()
def model() -> None:
    """Inspect or export the bundle that REDRAFT_MODEL names, or the shipped one."""


model.add_command(model_regime)


@model.command()
def info() -> None:
    """Check the bundle's files, and print its id, folder and manifest."""
    bundle = Bundle()
    for name in bundle.files:
        bundle.read(name)
    facts = {"id": bundle.id, "folder": str(bundle.folder), "manifest": bundle.manifest}
    click.echo(msgspec.json.format(msgspec.json.encode(facts)))


@model.command()
@college_option(required=True)
@bundle_output_option
def desirability(college: Path, output: Path) -> None:
    """Copy the bundle, with a desirability head fitted to its encoder."""
    with needs_extra("train"):
        from redraft_training.bundles.contents import Contents
        from redraft_training.corpora.college import read_college
        from redraft_training.desirability.head import add_head

    bundle = Bundle()
    contents = Contents.of(bundle)
    add_head(contents, [read_college(college)])
    click.echo(contents.write(output, bundle.manifest.name).id)


@model.command()
@bundle_output_option
def permissive(output: Path) -> None:
    """Copy the bundle without its non-commercial and GPL files: no roles and no desirability."""
    from redraft_training.bundles.permissive import permissive_contents

    bundle = Bundle()
    click.echo(permissive_contents(bundle).write(output, bundle.manifest.name).id)


@model.command()
@click.option("--precision", type=click.Choice(["fp16", "fp32"]), default="fp16", show_default=True)
@click.option("-o", "--output", type=click.Path(dir_okay=False, path_type=Path), required=True)
def export(precision: Any, output: Path) -> None:
    """Write the encoder as an ONNX graph."""
    if output.exists():
        raise click.UsageError(f"{output} exists. Name a new file.")
    with needs_extra("train"):
        from redraft_classifier.graph import write_graph
    from redraft_classifier.encoders import ENCODER_FILE
    from redraft_classifier.weights import dequantise

    output.parent.mkdir(parents=True, exist_ok=True)
    output.write_bytes(write_graph(dequantise(Bundle().read(ENCODER_FILE)), precision))


@model.command()
@click.option("--encoder", default="sentence-transformers/all-MiniLM-L6-v2", show_default=True)
@click.option("-o", "--output", type=click.Path(dir_okay=False, path_type=Path), required=True)
def requests(encoder: str, output: Path) -> None:
    """Fit the weights that tell a teacher's requests from her praise: comments/requests.json."""
    if output.exists():
        raise click.UsageError(f"{output} exists. Name a new file.")
    with needs_extra("train"):
        from redraft_training.requests import fit_requests, labelled_comments, word_vectors

    weights = fit_requests(labelled_comments(), word_vectors(encoder))
    output.parent.mkdir(parents=True, exist_ok=True)
    output.write_bytes(msgspec.json.encode(weights) + b"\n")
