"""How long batches are kept. Each has its own time, which no gateway's setting changes later."""

from typing import Any

import sqlalchemy as sa
import structlog

from redraft_jobs.batches import DELETING, RECEIVING, VISIBLE
from redraft_jobs.erasure import purge
from redraft_jobs.ledger import Ledger
from redraft_jobs.tables import Now, batches

# A batch that is still arriving after so long has lost its gateway.
_RECEIVING_SECONDS = 900

logger = structlog.get_logger(__name__)


def delete_expired(ledger: Ledger) -> None:
    """Also clears what a gateway that died left half stored or half deleted."""
    expired = batches.c.finished_at + batches.c.keep_seconds < Now()
    stale = (batches.c.status == RECEIVING) & (batches.c.created_at < Now() - _RECEIVING_SECONDS)
    left = batches.c.finished_at.is_(None) & ((batches.c.status == DELETING) | stale)
    for due in (left, expired & (batches.c.finished_at < Now())):
        listed = sa.select(batches.c.id).where(due)
        with ledger.read() as db:
            batch_ids = db.scalars(listed).all()
        for batch_id in batch_ids:
            with ledger.read() as db:
                # The operator may have given it longer meanwhile.
                if not db.scalar(listed.filter_by(id=batch_id)):
                    continue
            with ledger.erasing():
                purge(ledger, batch_id)
            logger.info("batch_expired", batch_id=batch_id)


def count_batches(ledger: Ledger, older_than: float | None = None, /, **chosen: Any) -> int:
    """`chosen` gives values of columns. `older_than` is in seconds since a batch ended."""
    counted = sa.select(sa.func.count()).select_from(batches).filter_by(**chosen).where(VISIBLE)
    if older_than:
        counted = counted.where(batches.c.finished_at < Now() - older_than)
    with ledger.read() as db:
        return db.execute(counted).scalar_one()


def retain(ledger: Ledger, seconds: float | None, **chosen: Any) -> None:
    """Keeps batches for so long after their end, or with None for good."""
    with ledger.read() as db:
        batch_ids = db.scalars(sa.select(batches.c.id).filter_by(**chosen)).all()
    for batch_id in batch_ids:
        with ledger.write() as db:
            db.execute(batches.update().filter_by(id=batch_id).values(keep_seconds=seconds))
