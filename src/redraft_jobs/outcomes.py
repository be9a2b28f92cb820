"""Ending pairs, and with the last of them their batch. Callers hold the batch's lock."""

import secrets
from collections.abc import Mapping
from typing import Any

import msgspec
import sqlalchemy as sa
import structlog

from redraft_core.errors import RedraftError
from redraft_core.records import Failure, Outcome, Pair
from redraft_jobs.tables import Now, batches, deliveries, pairs, tenants

logger = structlog.get_logger(__name__)

_THE_BATCH = batches.c.id == sa.bindparam("batch")
_LOCK_BATCH = sa.select(batches.c.status).where(_THE_BATCH).with_for_update()
_COUNT = (
    batches.update()
    .where(_THE_BATCH)
    .values(
        succeeded=batches.c.succeeded + sa.bindparam("more_succeeded"),
        failed=batches.c.failed + sa.bindparam("more_failed"),
    )
    .returning(*batches.c["tenant", "status", "total", "succeeded", "failed", "finished_at"])
)
_RECORD_OUTCOME = pairs.update().where(
    pairs.c.batch_id == sa.bindparam("batch"), pairs.c.position == sa.bindparam("at")
)
# The pairs that a chunk stands for.
_PENDING_POSITIONS = (
    sa.select(pairs.c.position)
    .where(pairs.c.batch_id == sa.bindparam("batch"), pairs.c.state == "pending")
    .where(pairs.c.position.between(sa.bindparam("first"), sa.bindparam("last")))
    .order_by(pairs.c.position)
)
_PENDING_PAIRS = _PENDING_POSITIONS.add_columns(pairs.c.record)


def lock_batch(db: sa.Connection, batch_id: str) -> str | None:
    """Returns its status, if it still exists."""
    return db.scalar(_LOCK_BATCH, {"batch": batch_id})


def pending_positions(db: sa.Connection, chunk: Any) -> list[int]:
    return list(db.scalars(_PENDING_POSITIONS, _span_of(chunk)))


def read_pairs(db: sa.Connection, chunk: Any) -> dict[int, Pair]:
    """A chunk's pairs by position."""
    found = db.execute(_PENDING_PAIRS, _span_of(chunk)).all()
    return {position: msgspec.json.decode(record, type=Pair) for position, record in found}


def _span_of(chunk: Any) -> dict[str, Any]:
    return {"batch": chunk.batch_id, "first": chunk.first, "last": chunk.last}


def record_outcomes(db: sa.Connection, batch_id: str, outcomes: Mapping[int, Outcome]) -> None:
    rows = [
        {
            "batch": batch_id,
            "at": position,
            "state": "failed" if isinstance(outcome, Failure) else "succeeded",
            "record": msgspec.json.encode(outcome),
        }
        for position, outcome in outcomes.items()
    ]
    db.execute(_RECORD_OUTCOME, rows)
    failed = sum(row["state"] == "failed" for row in rows)
    count(db, batch_id, succeeded=len(rows) - failed, failed=failed)


def fail_chunk(db: sa.Connection, chunk: Any, error: RedraftError) -> None:
    failures = {at: Failure.of(pair, error) for at, pair in read_pairs(db, chunk).items()}
    record_outcomes(db, chunk.batch_id, failures)


def count(db: sa.Connection, batch_id: str, succeeded: int, failed: int) -> None:
    """Adds to a batch's counts, and ends the batch if no pair is left."""
    added = {"batch": batch_id, "more_succeeded": succeeded, "more_failed": failed}
    batch = db.execute(_COUNT, added).one()
    if batch.finished_at is not None or batch.succeeded + batch.failed < batch.total:
        return
    status = "cancelled" if batch.status == "cancelled" else "completed"
    db.execute(batches.update().filter_by(id=batch_id).values(status=status, finished_at=Now()))
    if db.scalar(sa.select(tenants.c.webhook_url).where(tenants.c.name == batch.tenant)):
        db.execute(
            deliveries.insert().values(
                id=f"msg_{secrets.token_hex(16)}",
                tenant=batch.tenant,
                batch_id=batch_id,
                event=f"batch.{status}",
            )
        )
    logger.info(f"batch_{status}", batch_id=batch_id, total=batch.total, failed=batch.failed)
