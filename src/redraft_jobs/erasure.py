"""Removing essays for good: a batch, a pair, a student, or whatever has been kept long enough."""

from collections.abc import Iterator
from contextlib import contextmanager

import msgspec
import sqlalchemy as sa
import structlog

from redraft_core.records import Failure, Notice
from redraft_jobs.batches import DAY_SECONDS, find_batch
from redraft_jobs.errors import NotFound
from redraft_jobs.ledger import Ledger, digest
from redraft_jobs.outcomes import count, lock_batch
from redraft_jobs.recovery import restart_chunk
from redraft_jobs.tables import Now, batches, chunks, pairs

_ERASED = Notice("erased", "This pair was erased on request.")

logger = structlog.get_logger(__name__)


@contextmanager
def _erasing(ledger: Ledger) -> Iterator[sa.Connection]:
    """Scrubs even if nothing is found, so that repeating an interrupted erasure completes it."""
    try:
        with ledger.write() as db:
            yield db
    finally:
        ledger.scrub()


def delete_batch(ledger: Ledger, tenant: str, batch_id: str) -> int:
    with _erasing(ledger) as db:
        total = find_batch(db, tenant, batch_id, lock=True).total
        db.execute(batches.delete().filter_by(id=batch_id))
    logger.info("batch_deleted", batch_id=batch_id)
    return total


def erase_pair(ledger: Ledger, tenant: str, batch_id: str, pair_id: str) -> int:
    """Erases every pair of the batch that has this id."""
    named = pairs.c.pair_id == pair_id.encode()
    with _erasing(ledger) as db:
        find_batch(db, tenant, batch_id, lock=True)
        if not db.scalar(sa.select(sa.exists().where(pairs.c.batch_id == batch_id, named))):
            raise NotFound("pair_not_found", "The batch has no pair with this id.")
        return _erase(db, batch_id, named)


def erase_student(ledger: Ledger, tenant: str, student_id: str) -> int:
    theirs = pairs.c.student_digest == digest(student_id)
    holding = sa.select(batches.c.id).where(
        batches.c.tenant == tenant, batches.c.id.in_(sa.select(pairs.c.batch_id).where(theirs))
    )
    erased = 0
    with _erasing(ledger) as db:
        for batch_id in db.scalars(holding.order_by(batches.c.id)).all():
            lock_batch(db, batch_id)
            erased += _erase(db, batch_id, theirs)
    return erased


def delete_expired(ledger: Ledger, retention_days: float) -> None:
    expired = batches.c.finished_at < Now() - retention_days * DAY_SECONDS
    with ledger.read() as db:
        batch_ids = db.scalars(sa.select(batches.c.id).where(expired)).all()
    for batch_id in batch_ids:
        with _erasing(ledger) as db:
            db.execute(batches.delete().filter_by(id=batch_id))
        logger.info("batch_expired", batch_id=batch_id)


def _erase(db: sa.Connection, batch_id: str, chosen: sa.ColumnElement[bool]) -> int:
    in_batch = pairs.c.batch_id == batch_id
    found = sa.select(*pairs.c["position", "state", "pair_id"])
    rows = db.execute(found.where(in_batch, chosen, pairs.c.state != "erased")).all()
    if not rows:
        return 0
    for row in rows:
        record = msgspec.json.encode(Failure(row.pair_id.decode(), _ERASED))
        change = pairs.update().where(in_batch, pairs.c.position == row.position)
        db.execute(change.values(state="erased", student_digest=None, record=record))
    # What the stages made of these pairs goes too, so their chunk mates start again.
    pending = {row.position for row in rows if row.state == "pending"}
    for chunk in db.execute(sa.select(chunks).filter_by(batch_id=batch_id)).all():
        if not pending.isdisjoint(range(chunk.first, chunk.last + 1)):
            restart_chunk(db, chunk)
    had_result = sum(row.state == "succeeded" for row in rows)
    count(db, batch_id, succeeded=-had_result, failed=had_result + len(pending))
    logger.info("pairs_erased", batch_id=batch_id, pairs=len(rows))
    return len(rows)
