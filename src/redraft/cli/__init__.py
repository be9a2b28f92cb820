"""The `redraft` command. Each subcommand is imported only when it is called."""

import os
from importlib import import_module
from typing import Any

import click

from redraft_core.errors import RedraftError

# Each command's package, in which it is the function of its name in the module of its name.
COMMANDS = {
    "analyze": "redraft.cli",
    "batch": "redraft.cli",
    "lms": "redraft.cli",
    "serve": "redraft.cli",
    "gateway": "redraft.cli",
    "worker": "redraft.cli",
    "keys": "redraft.cli",
    "ledger": "redraft.cli",
    "labels": "redraft.cli",
    "train": "redraft_training.commands",
    "model": "redraft_training.commands",
    "evaluate": "redraft_evaluation.commands",
    "benchmark": "redraft_evaluation.commands",
}


class Unusable(click.ClickException):
    exit_code = 2


class LazyGroup(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(COMMANDS)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in COMMANDS:
            return None
        return getattr(import_module(f"{COMMANDS[cmd_name]}.{cmd_name}"), cmd_name)

    def invoke(self, ctx: click.Context) -> Any:
        try:
            return super().invoke(ctx)
        except RedraftError as error:
            raise Unusable(error.message) from error


@click.group(cls=LazyGroup, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(package_name="redraft")
def main() -> None:
    """What a student changed between drafts of an argumentative essay, and why."""
    # Our matrices are tiny: threads would only fight the other workers for cores.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
