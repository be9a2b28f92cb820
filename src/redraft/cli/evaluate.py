"""`redraft evaluate`."""

import click

from redraft.cli.accuracy import accuracy, joint


@click.group()
def evaluate() -> None:
    """Measure accuracy, and repeat the papers' experiments."""


evaluate.add_command(accuracy)
evaluate.add_command(joint)
