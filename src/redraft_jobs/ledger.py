"""The database that holds all accepted work: opening it, migrating it, and its transactions."""

import hashlib
import sqlite3
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import sqlalchemy as sa
import tenacity
from alembic import command
from alembic.config import Config
from alembic.util import CommandError

from redraft_core.errors import SetupError
from redraft_jobs.errors import Unavailable
from redraft_jobs.settings import MEBIBYTE, Settings
from redraft_jobs.tables import SQLITE_PAGE_BYTES

WAIT_AT_START_SECONDS = 15
_MIGRATION_LOCK = 0x7265_6472
_OUTAGES = (sa.exc.OperationalError, sa.exc.InterfaceError, sa.exc.TimeoutError)


def digest(secret: str) -> str:
    """How keys and student ids are stored: enough to look one up, not to read it."""
    return hashlib.sha256(secret.encode(errors="surrogatepass")).hexdigest()


class Ledger:
    def __init__(self, url: sa.URL) -> None:
        self.is_sqlite = url.get_backend_name() == "sqlite"
        self.engine = _sqlite_engine(url) if self.is_sqlite else _postgresql_engine(url)

    @classmethod
    def open(cls, settings: Settings) -> "Ledger":
        """Creates or upgrades the schema. Any number of processes may do so at once."""
        ledger = cls(_url(settings))
        patiently = tenacity.Retrying(
            retry=tenacity.retry_if_exception_type(Unavailable),
            stop=tenacity.stop_after_delay(WAIT_AT_START_SECONDS),
            wait=tenacity.wait_random(0.1, 0.5),
            reraise=True,
        )
        try:
            patiently(ledger._migrate)
        except (Unavailable, sa.exc.DatabaseError) as error:
            failure = error.__cause__ if isinstance(error, Unavailable) else error
            cause = str(getattr(failure, "orig", failure)).splitlines()[0]
            raise SetupError(
                "no_database", f"The ledger at {ledger.engine.url} cannot be opened: {cause}"
            ) from None
        return ledger

    @contextmanager
    def read(self) -> Iterator[sa.Connection]:
        """A connection on which each statement stands alone."""
        try:
            with self.engine.connect() as connection:
                yield connection
        except _OUTAGES as error:
            raise Unavailable("ledger_unavailable", "The database cannot be reached.") from error

    @contextmanager
    def write(self) -> Iterator[sa.Connection]:
        """A transaction. Those that touch a batch and its chunks lock the batch first."""
        with self.read() as connection:
            if self.is_sqlite:
                # SQLite cannot wait for the write lock once a transaction has read.
                connection.exec_driver_sql("BEGIN IMMEDIATE")
            yield connection
            connection.commit()

    def scrub(self) -> None:
        """Empties SQLite's write-ahead log, which keeps old copies of erased pages."""
        if self.is_sqlite and not _truncate_log(self):
            raise Unavailable(
                "erasure_incomplete",
                "The rows are erased, but the database was too busy to empty its log. "
                "Repeat the call.",
            )

    def close(self) -> None:
        self.engine.dispose()

    def _migrate(self) -> None:
        config = Config()
        config.set_main_option("script_location", "redraft_jobs:migrations")
        with self.write() as connection:
            if not self.is_sqlite:
                connection.execute(sa.select(sa.func.pg_advisory_xact_lock(_MIGRATION_LOCK)))
            config.attributes["connection"] = connection
            try:
                command.upgrade(config, "head")
            except CommandError as error:
                raise SetupError(
                    "ledger_too_new", f"A later Redraft made this ledger: upgrade. ({error})"
                ) from None


# SQLite does not wait for a checkpoint that another connection is running.
@tenacity.retry(
    retry=tenacity.retry_if_result(lambda emptied: not emptied),
    stop=tenacity.stop_after_delay(20),
    wait=tenacity.wait_random(0.01, 0.05),
    retry_error_callback=lambda _: False,
)
def _truncate_log(ledger: Ledger) -> bool:
    with ledger.read() as connection:
        return not connection.exec_driver_sql("PRAGMA wal_checkpoint(TRUNCATE)").one().busy


def _url(settings: Settings) -> sa.URL:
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


def _engine(url: sa.URL, **options: Any) -> sa.Engine:
    return sa.create_engine(url, hide_parameters=True, pool_size=5, max_overflow=15, **options)


def _postgresql_engine(url: sa.URL) -> sa.Engine:
    # A host that vanishes must neither hang us nor keep its locks for hours.
    liveness = {
        "connect_timeout": 5,
        "keepalives_idle": 5,
        "keepalives_interval": 2,
        "tcp_user_timeout": 15_000,
    }
    engine = _engine(url, pool_pre_ping=True, connect_args=liveness)

    @sa.event.listens_for(engine, "connect")
    def configure(connection: Any, _: Any) -> None:
        connection.execute("SET idle_in_transaction_session_timeout = '20s'")
        connection.commit()

    return engine


def _sqlite_engine(url: sa.URL) -> sa.Engine:
    path = Path(str(url.database))
    try:
        path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        # Opening and closing a file that exists would drop this process's locks on it.
        if not path.exists():
            path.touch(mode=0o600)
    except OSError as error:
        raise SetupError("no_database", f"{path} cannot be created: {error.strerror}.") from None
    engine = _engine(url, connect_args={"timeout": 30, "isolation_level": None})

    @sa.event.listens_for(engine, "connect")
    def configure(connection: sqlite3.Connection, _: Any) -> None:
        connection.executescript(f"""
            PRAGMA page_size = {SQLITE_PAGE_BYTES};
            PRAGMA journal_mode = WAL;
            PRAGMA journal_size_limit = {64 * MEBIBYTE};
            PRAGMA synchronous = FULL;
            PRAGMA foreign_keys = ON;
            PRAGMA secure_delete = ON;
            PRAGMA temp_store = MEMORY;
        """)

    return engine
