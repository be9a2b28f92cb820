"""Why the database failed, in words that quote nothing that it holds."""

import sqlalchemy as sa

from redraft_jobs.errors import Unavailable

FULL = "The database's disk is full."
FAILING = "The database's disk fails, or is full."
READ_ONLY = "The database is read-only."
SLOW = "The database did not answer in time."

# By SQLite's error name or PostgreSQL's SQLSTATE.
_CAUSES = {
    "SQLITE_FULL": FULL,
    "53100": FULL,
    "SQLITE_READONLY": READ_ONLY,
    "25006": READ_ONLY,
    "SQLITE_BUSY": SLOW,
    "SQLITE_INTERRUPT": SLOW,
    "55P03": SLOW,
    "57014": SLOW,
    "25P03": SLOW,
    "SQLITE_IOERR": FAILING,
    "SQLITE_CORRUPT": "The database is damaged.",
}


def outage(cause: str) -> Unavailable:
    return Unavailable("ledger_unavailable", cause)


def cause_of(error: sa.exc.SQLAlchemyError) -> str | None:
    """None where the fault is the statement's own."""
    if isinstance(error, sa.exc.TimeoutError):
        return SLOW
    driver = getattr(error, "orig", None)
    code = getattr(driver, "sqlite_errorname", None) or getattr(driver, "sqlstate", None) or ""
    for known, cause in _CAUSES.items():
        if code.startswith(known):
            return cause
    if isinstance(error, sa.exc.OperationalError | sa.exc.InterfaceError):
        return f"The database cannot be reached{f' ({code})' if code else ''}."
    return None
