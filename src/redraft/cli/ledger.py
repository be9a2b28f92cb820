"""`redraft ledger`."""

from pathlib import Path
from typing import IO, TYPE_CHECKING

import click

from redraft_core.errors import InputError
from redraft_core.extras import needs_extra

if TYPE_CHECKING:
    from redraft_jobs.journal import Entry
    from redraft_jobs.ledger import Ledger

_JOURNAL = click.File("rb")


@click.group()
def ledger() -> None:
    """Upgrade, back up and restore the database, and set how long its batches are kept."""


def open_ledger(upgrade: bool = True) -> "Ledger":
    with needs_extra("serve"):
        from redraft_jobs.ledger import Ledger, ledger_url
        from redraft_jobs.logs import configure_logging
        from redraft_jobs.settings import load_settings

    # Standard output is for the command's answer alone.
    configure_logging("warning")
    settings = load_settings()
    opened = Ledger.open(settings) if upgrade else Ledger(ledger_url(settings))
    click.get_current_context().call_on_close(opened.close)
    return opened


def _existing_ledger(upgrade: bool = True) -> "Ledger":
    """With a setting missing, a new and empty ledger would pass for the real one."""
    with needs_extra("serve"):
        from redraft_jobs.ledger import ledger_url, sqlite_path
        from redraft_jobs.settings import load_settings

    if (path := sqlite_path(ledger_url(load_settings()))) and not path.exists():
        raise InputError(
            "no_database",
            f"There is no ledger at {path}. Set REDRAFT_DATABASE_URL or REDRAFT_DATA_DIR.",
        )
    return open_ledger(upgrade)


def _entries(journals: tuple[IO[bytes], ...]) -> "list[Entry]":
    from redraft_jobs.journal import parse_journal

    return [entry for file in journals for entry in parse_journal(file, file.name)]


@ledger.command()
def migrate() -> None:
    """Create the ledger, or bring it up to this release. It deletes nothing."""
    opened = open_ledger()
    from redraft_jobs.migrations import latest_revision
    from redraft_jobs.retention import count_batches

    click.echo(f"The ledger at {opened.engine.url} is at revision {latest_revision()}.")
    if endless := count_batches(opened, keep_seconds=None):
        click.echo(f"Batches that never expire: {endless:,}. See `redraft ledger retain`.")


@ledger.command()
@click.argument("days", type=click.FloatRange(0, 36_500))
@click.option("--tenant", help="Only this tenant's batches.")
@click.option("--batch", "batch_id", metavar="ID", help="Only this batch.")
@click.option("--yes", is_flag=True, help="Do not ask, even if batches will be erased at once.")
def retain(days: float, tenant: str | None, batch_id: str | None, yes: bool) -> None:
    """Keep the stored batches for DAYS after they end; with 0, for good."""
    opened = _existing_ledger()
    from redraft_jobs import retention
    from redraft_jobs.batches import DAY_SECONDS

    given = {"tenant": tenant, "id": batch_id}
    chosen = {column: value for column, value in given.items() if value is not None}
    seconds = days * DAY_SECONDS or None
    if not (total := retention.count_batches(opened, None, **chosen)) and chosen:
        raise InputError("batch_not_found", "There is no such batch.")
    if seconds and not yes and (due := retention.count_batches(opened, seconds, **chosen)):
        question = f"Batches that will be erased at once: {due:,} of {total:,}. Go on?"
        click.confirm(question, abort=True, err=True)
    retention.retain(opened, seconds, **chosen)
    click.echo(f"Batches changed: {total:,}.")


@ledger.command()
@click.argument("file", type=click.Path(dir_okay=False, path_type=Path))
def backup(file: Path) -> None:
    """Copy a SQLite ledger to FILE as it is, even while the service runs."""
    opened = _existing_ledger(upgrade=False)
    from redraft_jobs.backups import back_up

    back_up(opened, file)


@ledger.command()
@click.argument("file", type=click.Path(exists=True, dir_okay=False, path_type=Path))
@click.argument("journals", nargs=-1, type=_JOURNAL)
@click.confirmation_option(prompt="All that was stored after the backup will be lost. Go on?")
def restore(file: Path, journals: tuple[IO[bytes], ...]) -> None:
    """Put a SQLite backup in the ledger's place. Stop the service first.

    What was erased since stays erased, by the ledger's own journal and by exported JOURNALS.
    """
    opened = open_ledger()
    from redraft_jobs import backups

    click.echo(f"Pairs erased again: {backups.restore(opened, file, _entries(journals)):,}.")


@ledger.command()
def erasures() -> None:
    """Print the journal of erasures as JSON Lines. It holds no names and no text."""
    opened = _existing_ledger()
    import msgspec

    from redraft_jobs.journal import read_journal

    click.echo(msgspec.json.Encoder().encode_lines(read_journal(opened)), nl=False)


@ledger.command()
@click.argument("journals", nargs=-1, required=True, type=_JOURNAL)
def replay(journals: tuple[IO[bytes], ...]) -> None:
    """Erase again all that exported JOURNALS list, as after restoring a backup."""
    opened = _existing_ledger()
    from redraft_jobs import journal

    click.echo(f"Pairs erased again: {journal.replay(opened, _entries(journals)):,}.")
