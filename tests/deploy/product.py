"""What the product itself makes of a container's command and variables."""

from pathlib import Path

import click

from redraft.cli import main
from redraft_jobs.settings import PREFIX, Settings, variable

ROOT = Path(__file__).parents[2]


def options_of(command):
    """Raises unless `redraft` would take this command line."""
    program, *arguments = command
    assert program == "redraft"
    found = main
    while isinstance(found, click.Group):
        found = found.get_command(click.Context(found), arguments.pop(0))
    return found.make_context(program, arguments).params


def unknown_settings(names):
    return {name for name in names if name.startswith(PREFIX)} - {
        variable(field) for field in Settings.model_fields
    }
