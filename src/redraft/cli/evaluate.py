"""`redraft evaluate`."""

import click


@click.group()
def evaluate() -> None:
    """Measure accuracy, and repeat the papers' experiments."""
