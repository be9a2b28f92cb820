"""A SQLite ledger's file: its connections, its one writer, its log and its room on the disk."""

import os
import shutil
import sqlite3
import time
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from typing import Any

import filelock
import sqlalchemy as sa

from redraft_core.errors import SetupError
from redraft_jobs.outages import FULL, READ_ONLY, SLOW, outage
from redraft_jobs.settings import MEBIBYTE
from redraft_jobs.tables import SQLITE_PAGE_BYTES

LOCK_SECONDS = 30.0
POLL_SECONDS = 0.002
# With less free space than this the ledger takes no more text.
FLOOR_BYTES = 4 * MEBIBYTE
# The rest are multiples of it: with less, a gateway is not ready; the reserve; with less, erasing
# returns pages to the disk.
_READY, _RESERVE, _SHORT = 2, 6, 16

CONNECTING = {"timeout": LOCK_SECONDS, "isolation_level": None}


class SqliteFile:
    def __init__(self, path: Path) -> None:
        self.path = path
        try:
            path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
            # Opening and closing a file that exists would drop this process's locks on it.
            if not path.exists():
                path.touch(mode=0o600)
            self._floor = min(FLOOR_BYTES, shutil.disk_usage(path).total // 32)
        except OSError as error:
            raise SetupError(
                "no_database", f"{path} cannot be created: {error.strerror}."
            ) from None
        self._lock = filelock.FileLock(f"{path.resolve()}-lock", mode=0o600)
        self._reserve = Path(f"{path.resolve()}-reserve")

    def configure(self, connection: sqlite3.Connection, _: Any) -> None:
        if not connection.execute("PRAGMA page_count").fetchone()[0]:
            with self.alone():
                connection.executescript(f"""
                    PRAGMA page_size = {SQLITE_PAGE_BYTES};
                    PRAGMA auto_vacuum = INCREMENTAL;
                    PRAGMA journal_mode = WAL;
                """)
        connection.executescript(f"""
            PRAGMA journal_mode = WAL;
            PRAGMA journal_size_limit = {64 * MEBIBYTE};
            PRAGMA synchronous = FULL;
            PRAGMA foreign_keys = ON;
            PRAGMA secure_delete = ON;
            PRAGMA temp_store = MEMORY;
        """)

    @contextmanager
    def alone(self) -> Iterator[None]:
        """Held by whoever writes or checkpoints, in any process.

        Before 3.51.3, SQLite can lose a commit that resets the log while another connection starts
        a checkpoint (sqlite.org/wal.html#walresetbug). Its own write lock does not prevent that:
        automatic checkpoints run in the commit, but after that lock is given up.
        """
        with ExitStack() as held:
            try:
                held.enter_context(self._lock.acquire(LOCK_SECONDS, POLL_SECONDS))
            except filelock.Timeout:
                raise outage(SLOW) from None
            except OSError:
                raise outage(FULL if self._free_bytes < self._floor else READ_ONLY) from None
            yield

    @property
    def _free_bytes(self) -> int:
        return shutil.disk_usage(self.path).free

    @property
    def is_short_of_room(self) -> bool:
        return self._free_bytes < _SHORT * self._floor

    @property
    def is_nearly_full(self) -> bool:
        return self._free_bytes < _READY * self._floor

    def has_room(self, size: int = 0) -> bool:
        return self._free_bytes >= self._floor + max(size, 0)

    def lend_reserve(self) -> None:
        """Deleting writes to the log first, which on a full disk needs this room."""
        with suppress(OSError):
            self._reserve.unlink()

    def restore_reserve(self, generous: bool) -> None:
        """If `generous`, it does without up to half, so that the ledger can work again."""
        self.lend_reserve()
        free, whole = self._free_bytes, _RESERVE * self._floor
        spared = max(free - whole // 2, whole // 2) if generous else free
        size = min(whole, free, spared)
        with suppress(OSError):
            self._reserve.touch(mode=0o600)
            with self._reserve.open("wb") as reserve:
                if hasattr(os, "posix_fallocate"):
                    os.posix_fallocate(reserve.fileno(), 0, max(size, 1))
                else:
                    reserve.write(bytes(max(size, 1)))


def bound_statements(engine: sa.Engine, seconds: float) -> None:
    @sa.event.listens_for(engine, "before_cursor_execute")
    def start_clock(_connection: Any, cursor: sqlite3.Cursor, *_: Any) -> None:
        deadline = time.monotonic() + seconds
        cursor.connection.set_progress_handler(lambda: time.monotonic() > deadline, 100_000)
