"""Putting back the work of workers that died, or whose model is no longer served."""

from typing import Any

import sqlalchemy as sa
import structlog

from redraft_core.errors import RedraftError
from redraft_core.stage import STAGE_NAMES
from redraft_jobs.ledger import Ledger
from redraft_jobs.outcomes import fail_chunk, lock_batch, pending_positions
from redraft_jobs.roster import Roster
from redraft_jobs.tables import Now, batches, chunks
from redraft_jobs.totals import Totals, add_totals
from redraft_jobs.tracing import Trace, tracing

# All but the first happen to the pair alone in its worker, so unrelated kills do not add up to it.
FATAL_CRASHES = 4

logger = structlog.get_logger(__name__)


def recover(ledger: Ledger, roster: Roster) -> None:
    """Safe to run in every worker at once."""
    for condition, remedy in (
        (chunks.c.leased_until < Now(), _after_crash),
        (_stranded(roster), restart_chunk),
    ):
        with ledger.read() as db:
            found = db.execute(sa.select(*chunks.c["id", "batch_id"]).where(condition)).all()
        for chunk_id, batch_id in found:
            with ledger.write() as db:
                lock_batch(db, batch_id)
                still = sa.select(chunks).where(chunks.c.id == chunk_id, condition)
                if chunk := db.execute(still.with_for_update()).first():
                    with tracing(_trace_of(db, batch_id)):
                        remedy(db, chunk)


def _trace_of(db: sa.Connection, batch_id: str) -> Trace:
    """Of the request that submitted the batch."""
    submitted = sa.select(*batches.c["request_id", "traceparent"]).filter_by(id=batch_id)
    return Trace(*db.execute(submitted).one())


def _stranded(roster: Roster) -> sa.ColumnElement[bool]:
    """Waiting for an edition that has left their stage, while another could do all of the work."""
    if not roster.complete_editions:
        return sa.false()
    unserved = (
        (chunks.c.stage == stage)
        & chunks.c.edition.not_in({replica.edition for replica in roster.serving(stage)})
        for stage in STAGE_NAMES[1:]
    )
    return sa.or_(*unserved) & chunks.c.leased_until.is_(None)


def _after_crash(db: sa.Connection, chunk: Any) -> None:
    crashes, failed = chunk.crashes + 1, 0
    logger.warning("lease_expired", batch_id=chunk.batch_id, stage=chunk.stage, crashes=crashes)
    if chunk.size > 1:
        _replace(db, chunk, [[at] for at in pending_positions(db, chunk)], crashes)
    elif crashes < FATAL_CRASHES:
        freed = {"leased_until": None, "attempt": chunk.attempt + 1, "crashes": crashes}
        db.execute(chunks.update().filter_by(id=chunk.id).values(freed))
    else:
        db.execute(chunks.delete().filter_by(id=chunk.id))
        cause = f"This pair crashed or hung the {chunk.stage} repeatedly."
        fail_chunk(db, chunk, RedraftError("worker_crashed", cause))
        failed = 1
    add_totals(db, chunk.stage, Totals(pairs_failed=failed, leases_lost=1))


def restart_chunk(db: sa.Connection, chunk: Any) -> None:
    """Drops what the stages made of a chunk, even if a worker holds it, and queues it anew."""
    positions = pending_positions(db, chunk)
    _replace(db, chunk, [positions] if positions else [], chunk.crashes)


def _replace(db: sa.Connection, chunk: Any, groups: list[list[int]], crashes: int) -> None:
    db.execute(chunks.delete().filter_by(id=chunk.id))
    for positions in groups:
        db.execute(
            chunks.insert().values(
                batch_id=chunk.batch_id,
                tenant=chunk.tenant,
                first=positions[0],
                last=positions[-1],
                size=len(positions),
                turn=chunk.turn,
                stage=STAGE_NAMES[0],
                crashes=crashes,
            )
        )
