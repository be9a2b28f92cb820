"""Copying a SQLite ledger out while it works, and back in without what was erased since.

A key that was revoked since stays so.
"""

import sqlite3
from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

import sqlalchemy as sa

from redraft_core.errors import InputError, SetupError
from redraft_jobs.journal import Entry, read_journal, replay
from redraft_jobs.ledger import Ledger
from redraft_jobs.sqlite_file import SqliteFile
from redraft_jobs.tables import api_keys
from redraft_jobs.tenants import list_keys


def back_up(ledger: Ledger, target: Path) -> None:
    """The copy is of one moment, and appears only once it is whole."""
    source = _file(ledger).path
    if target.exists():
        raise InputError("output_in_use", f"{target} exists. Name a new file.")
    with _scratch(target) as unfinished:
        _copy(source, unfinished)
        unfinished.replace(target)


def restore(ledger: Ledger, backup: Path, exported: Sequence[Entry]) -> int:
    """Returns how many pairs it erased again. The ledger changes only at the end, in one step."""
    file = _file(ledger)
    with _scratch(file.path) as staged, file.alone():
        _copy(backup, staged)
        with closing(Ledger(sa.URL.create("sqlite", database=str(staged)), bounded=False)) as copy:
            with copy.read() as db:
                is_ledger = sa.inspect(db).has_table("deployment")
                if not is_ledger or db.exec_driver_sql("PRAGMA quick_check").scalar() != "ok":
                    raise InputError("bad_backup", f"{backup} is damaged, or is not a ledger.")
            copy.migrate()
            erased = replay(copy, [*read_journal(ledger), *exported])
            _revoke_again(ledger, copy)
        _copy(staged, file.path)
        ledger.scrub()
    return erased


def _revoke_again(ledger: Ledger, copy: Ledger) -> None:
    with copy.write() as db:
        for key in list_keys(ledger):
            if key.revoked_at:
                db.execute(api_keys.update().filter_by(id=key.id).values(revoked_at=key.revoked_at))


def _file(ledger: Ledger) -> SqliteFile:
    if not ledger.file:
        raise SetupError("not_sqlite", "This ledger is PostgreSQL's: use pg_dump and pg_restore.")
    return ledger.file


@contextmanager
def _scratch(beside: Path) -> Iterator[Path]:
    try:
        with TemporaryDirectory(dir=beside.parent, prefix=".unfinished-") as folder:
            path = Path(folder, beside.name)
            path.touch(mode=0o600)
            yield path
    except OSError as error:
        raise InputError("unwritable", f"{beside} cannot be written: {error.strerror}.") from None


def _copy(source: Path, target: Path) -> None:
    try:
        with closing(sqlite3.connect(source)) as read, closing(sqlite3.connect(target)) as written:
            read.backup(written)
    except sqlite3.Error as error:
        raise InputError("bad_backup", f"{source} cannot be copied: {error}.") from None
