"""The database that holds all accepted work: opening it, and its transactions."""

import hashlib
import secrets
import time
from collections.abc import Callable, Iterable, Iterator
from contextlib import ExitStack, closing, contextmanager
from pathlib import Path
from typing import Any, TypeVar

import sqlalchemy as sa
import structlog
import tenacity
from sqlalchemy.dialects import postgresql as postgresql_dialect
from sqlalchemy.dialects import sqlite as sqlite_dialect

from redraft_core.errors import SetupError
from redraft_jobs import migrations, outages, postgresql, sqlite_file
from redraft_jobs.errors import Unavailable
from redraft_jobs.settings import MEBIBYTE, Settings
from redraft_jobs.sqlite_file import SqliteFile
from redraft_jobs.tables import SQLITE_PAGE_BYTES, deployment

WAIT_AT_START_SECONDS = 15
STATEMENT_SECONDS = 20.0
SLICE_BYTES = MEBIBYTE
_LOG_AGAIN_SECONDS = 10

T = TypeVar("T")

logger = structlog.get_logger(__name__)


def digest(secret: str) -> str:
    """How keys and student ids are stored: enough to look one up, not to read it."""
    return hashlib.sha256(secret.encode(errors="surrogatepass")).hexdigest()


def sliced(rows: Iterable[T], size: Callable[[T], int]) -> Iterator[list[T]]:
    """As many rows at a time as one short transaction, or one piece of a reply, should hold."""
    taken: list[T] = []
    weight = 0
    for row in rows:
        taken.append(row)
        weight += size(row) + SQLITE_PAGE_BYTES
        if weight >= SLICE_BYTES:
            yield taken
            taken, weight = [], 0
    if taken:
        yield taken


def insert_new(db: sa.Connection, table: sa.Table) -> Any:
    """An insert that passes over the rows that are there already."""
    dialect = sqlite_dialect if db.dialect.name == "sqlite" else postgresql_dialect
    return dialect.insert(table).on_conflict_do_nothing()


class Ledger:
    def __init__(self, url: sa.URL, bounded: bool = True) -> None:
        """Unless `bounded`, a statement may take any time."""
        self.file = SqliteFile(path) if (path := sqlite_path(url)) else None
        self.engine = sa.create_engine(
            url,
            hide_parameters=True,
            pool_size=5,
            max_overflow=15,
            pool_timeout=STATEMENT_SECONDS,
            pool_pre_ping=not self.file,
            connect_args=sqlite_file.CONNECTING if self.file else postgresql.LIVENESS,
        )
        if self.file:
            sa.event.listen(self.engine, "connect", self.file.configure)
        if bounded:
            backend = sqlite_file if self.file else postgresql
            backend.bound_statements(self.engine, STATEMENT_SECONDS)
        self._was_full = False
        self._quiet_until: dict[str, float] = {}

    @classmethod
    def open(cls, settings: Settings) -> "Ledger":
        """Creates or upgrades the schema. Any number of processes may do so at once."""
        url = ledger_url(settings)
        patiently = tenacity.Retrying(
            retry=tenacity.retry_if_exception_type(Unavailable),
            stop=tenacity.stop_after_delay(WAIT_AT_START_SECONDS),
            wait=tenacity.wait_random(0.1, 0.5),
            reraise=True,
        )
        try:
            with closing(cls(url, bounded=False)) as unhurried:
                patiently(unhurried.migrate)
        except (Unavailable, sa.exc.DatabaseError) as error:
            failure = error.__cause__ or error
            cause = str(getattr(failure, "orig", failure)).splitlines()[0]
            raise SetupError(
                "no_database", f"The ledger at {url} cannot be opened: {cause}"
            ) from None
        return cls(url)

    @property
    def is_sqlite(self) -> bool:
        return self.file is not None

    def migrate(self) -> None:
        try:
            with self.read() as db:
                if migrations.revision_of(db) == migrations.latest_revision():
                    return
        except Unavailable:
            # On a full disk even reading needs room, for the index of SQLite's log.
            if self.file:
                self.file.lend_reserve()
            raise
        with self.write() as db:
            migrations.upgrade(db)
        self.scrub()

    @contextmanager
    def read(self) -> Iterator[sa.Connection]:
        """A connection on which each statement stands alone."""
        try:
            with self.engine.connect() as connection:
                yield connection
        except sa.exc.SQLAlchemyError as error:
            if not (cause := outages.cause_of(error)):
                raise
            raise self.noted(outages.outage(cause)) from error

    @contextmanager
    def write(self, grows: bool = False, repeatable: bool = False) -> Iterator[sa.Connection]:
        """A transaction. Those that touch a batch and its chunks lock the batch first.

        One that `grows` the ledger leaves the last of the disk to the others. For one that is
        `repeatable` SQLite does not wait for the disk: only a power cut can undo it, which ends
        every worker too, and its work is then done again.
        """
        with self._alone(grows), self.read() as connection:
            if self.file:
                patience = "NORMAL" if repeatable else "FULL"
                connection.exec_driver_sql(f"PRAGMA synchronous = {patience}")
                # SQLite cannot wait for the write lock once a transaction has read.
                connection.exec_driver_sql("BEGIN IMMEDIATE")
            yield connection
            connection.commit()

    def give_way(self) -> None:
        """Goes between the transactions of a long job, since SQLite has one writer at a time."""
        if self.file:
            if self.file.is_short_of_room:
                self._empty_log()
            time.sleep(2 * sqlite_file.POLL_SECONDS)

    @contextmanager
    def erasing(self, to_make_room: bool = True) -> Iterator[None]:
        """Scrubs even if nothing is found, so that repeating an interrupted erasure ends it."""
        if self.file:
            self.file.lend_reserve()
        try:
            yield
        finally:
            try:
                self.scrub()
                if self.file and self.file.is_short_of_room:
                    self._shrink()
            finally:
                if self.file:
                    self.file.restore_reserve(generous=to_make_room)

    def scrub(self) -> None:
        """Empties SQLite's write-ahead log, which keeps old copies of erased pages."""
        if self.file and not self._empty_log():
            raise Unavailable(
                "erasure_incomplete",
                "The rows are erased, but the database was too busy to empty its log. "
                "Repeat the call.",
            )

    def require_room(self, db: sa.Connection, size: int) -> None:
        """Refuses beforehand what SQLite's disk could not hold."""
        if self.file:
            reusable = db.exec_driver_sql("PRAGMA freelist_count").scalar_one() * SQLITE_PAGE_BYTES
            if not self.file.has_room(size - reusable):
                raise self.noted(outages.outage(outages.FULL))

    def check_writable(self) -> None:
        """A few bytes fit on a full disk, so once it was full only a large write will do."""
        probe = secrets.token_bytes(SLICE_BYTES if self._was_full else 8)
        with self.write(grows=True) as db:
            db.execute(deployment.update().values(probe=probe))
        self._was_full = False

    def noted(self, error: Unavailable) -> Unavailable:
        """Logs an outage's cause, though not for each call that it fails."""
        self._was_full |= error.message in (outages.FULL, outages.FAILING)
        if time.monotonic() > self._quiet_until.get(error.message, 0):
            self._quiet_until[error.message] = time.monotonic() + _LOG_AGAIN_SECONDS
            logger.error(error.code, cause=error.message)
        return error

    def close(self) -> None:
        self.engine.dispose()

    @contextmanager
    def _alone(self, grows: bool = False) -> Iterator[None]:
        with ExitStack() as held:
            if self.file:
                try:
                    held.enter_context(self.file.alone())
                    if grows and not self.file.has_room():
                        raise outages.outage(outages.FULL)
                except Unavailable as error:
                    raise self.noted(error) from None
            yield

    # A backup may read for minutes. Waiting for it under the lock would stop every writer.
    @tenacity.retry(
        retry=tenacity.retry_if_result(lambda emptied: not emptied),
        stop=tenacity.stop_after_delay(20),
        wait=tenacity.wait_random(0.02, 0.1),
        retry_error_callback=lambda _: False,
    )
    def _empty_log(self) -> bool:
        with self._alone(), self.read() as db:
            db.exec_driver_sql("PRAGMA busy_timeout = 50")
            try:
                return not db.exec_driver_sql("PRAGMA wal_checkpoint(TRUNCATE)").one().busy
            finally:
                db.exec_driver_sql(f"PRAGMA busy_timeout = {sqlite_file.LOCK_SECONDS * 1000:.0f}")

    def _shrink(self) -> None:
        """Returns free pages to the disk. A ledger that began at revision 0001 only reuses them."""
        while True:
            with self.write() as db:
                free = db.exec_driver_sql("PRAGMA freelist_count").scalar_one()
                if not (free and db.exec_driver_sql("PRAGMA auto_vacuum").scalar()):
                    return
                # Python's driver takes one step of this statement, which frees one page.
                for _ in range(min(free, SLICE_BYTES // SQLITE_PAGE_BYTES)):
                    db.exec_driver_sql("PRAGMA incremental_vacuum(1)").close()
            self._empty_log()
            self.give_way()


def sqlite_path(url: sa.URL) -> Path | None:
    return Path(str(url.database)) if url.get_backend_name() == "sqlite" else None


def ledger_url(settings: Settings) -> sa.URL:
    if not settings.database_url:
        path = settings.data_dir.expanduser() / "ledger.sqlite3"
        return sa.URL.create("sqlite", database=str(path))
    try:
        url = sa.make_url(settings.database_url.get_secret_value())
        if url.get_backend_name() in ("postgres", "postgresql"):
            return url.set(drivername="postgresql+psycopg")
        if url.get_backend_name() == "sqlite" and url.database not in (None, "", ":memory:"):
            return url.set(drivername="sqlite")
    except (sa.exc.ArgumentError, ValueError):
        pass
    raise SetupError(
        "bad_setting",
        "REDRAFT_DATABASE_URL must look like postgresql://USER:PASSWORD@HOST/NAME or sqlite:///PATH.",
    )
