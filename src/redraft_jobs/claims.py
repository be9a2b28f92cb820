"""A worker's side of the ledger: lease chunks, read them, and commit what became of them."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass
from itertools import pairwise, takewhile
from typing import Any

import msgspec
import sqlalchemy as sa

from redraft_core.records import Failure
from redraft_core.stage import STAGE_NAMES, StageName
from redraft_jobs.ledger import Ledger
from redraft_jobs.outcomes import lock_batch, read_pairs, record_outcomes
from redraft_jobs.roster import Replica, Roster
from redraft_jobs.tables import Now, batches, chunks, handoffs
from redraft_jobs.totals import Totals, add_totals
from redraft_jobs.tracing import Trace
from redraft_jobs.wire import Packed

NEXT_STAGE: dict[StageName, StageName] = dict(pairwise(STAGE_NAMES))
_NO_WORK = Totals()


@dataclass(frozen=True)
class Claim:
    """One attempt at one chunk. Once the chunk has moved on, the ledger ignores it."""

    id: int
    attempt: int
    batch_id: str
    stage: StageName
    first: int
    last: int
    crashes: int
    trace: Trace

    @property
    def described(self) -> dict[str, str | int]:
        """For logs and Celery's tools, so it holds no text, name or pair's id."""
        return {name: getattr(self, name) for name in ("stage", "batch_id", "first", "last")}

    @property
    def is_current(self) -> sa.ColumnElement[bool]:
        return (chunks.c.id == self.id) & (chunks.c.attempt == self.attempt)


_CLAIM_COLUMNS = chunks.c["id", "attempt", "batch_id", "stage", "first", "last", "crashes"]


def claim(
    ledger: Ledger, replica: Replica, roster: Roster, most: int, seconds: float, alone: bool = True
) -> list[Claim]:
    """Leases the next chunks in the fair order.

    A chunk that has seen a crash goes by itself, and only to a worker that holds no other
    (`alone`), so that the next crash blames the right pair.
    """
    ready = _ready(replica, roster)
    with ledger.read() as db:
        # Looking first keeps idle workers off SQLite's one write lock.
        if not db.execute(ready.limit(1)).first():
            return []
    with ledger.write() as db:
        found = db.execute(ready.limit(most).with_for_update(skip_locked=True)).all()
        chosen = list(takewhile(lambda row: not row.crashes, found)) or (found[:1] if alone else [])
        lease = chunks.update().where(chunks.c.id.in_([row.id for row in chosen]))
        leased = lease.values(
            attempt=chunks.c.attempt + 1, leased_until=Now() + seconds, edition=replica.edition
        )
        rows = db.execute(leased.returning(*_CLAIM_COLUMNS)).all()
        traces = read_traces(db, {row.batch_id for row in rows})
        if replica.stage == STAGE_NAMES[0]:
            _mark_running(db, list(traces))
    return [Claim(**row._asdict(), trace=traces[row.batch_id]) for row in rows]


def read_traces(db: sa.Connection, batch_ids: Collection[str]) -> dict[str, Trace]:
    """Of the requests that submitted these batches."""
    found = sa.select(*batches.c["id", "request_id", "traceparent"])
    rows = db.execute(found.where(batches.c.id.in_(batch_ids)))
    return {row.id: Trace(row.request_id, row.traceparent) for row in rows}


def _ready(replica: Replica, roster: Roster) -> sa.Select[Any, Any]:
    ready = (
        sa.select(chunks.c.id, chunks.c.crashes)
        .where(chunks.c.stage == replica.stage, chunks.c.leased_until.is_(None))
        .order_by(chunks.c.turn, chunks.c.id)
    )
    if replica.stage != STAGE_NAMES[0]:
        return ready.where(chunks.c.edition == replica.edition)
    if not roster.may_start(replica.edition):
        return ready.where(sa.false())
    # Running far ahead would only take the CPU from the slowest stage and fill the disk.
    ahead = chunks.alias()
    window_end = (
        sa.select(ahead.c.turn)
        .where(ahead.c.stage.in_(STAGE_NAMES[1:]))
        .order_by(ahead.c.turn)
        .offset(roster.window - 1)
        .limit(1)
    )
    endless = sa.literal(1 << 62, sa.BigInteger)
    return ready.where(chunks.c.turn < sa.func.coalesce(window_end.scalar_subquery(), endless))


def _mark_running(db: sa.Connection, batch_ids: Collection[str]) -> None:
    # Waiting for a batch's lock while holding its chunk's could deadlock.
    queued = sa.select(batches.c.id).where(
        batches.c.id.in_(batch_ids), batches.c.status == "queued"
    )
    unlocked = batches.c.id.in_(queued.with_for_update(skip_locked=True))
    db.execute(batches.update().where(unlocked).values(status="running"))


def renew(db: sa.Connection, claims: Sequence[Claim], seconds: float) -> None:
    if claims:
        held = sa.select(chunks.c.id).where(
            chunks.c.id.in_([claim.id for claim in claims]),
            sa.tuple_(chunks.c.id, chunks.c.attempt).in_([(c.id, c.attempt) for c in claims]),
            chunks.c.leased_until.is_not(None),
        )
        unlocked = chunks.c.id.in_(held.with_for_update(skip_locked=True))
        db.execute(chunks.update().where(unlocked).values(leased_until=Now() + seconds))


def read_items(ledger: Ledger, claim: Claim, takes: type) -> dict[int, Any]:
    """The stage's inputs by position; none if the chunk was erased or has moved on."""
    with ledger.read() as db:
        if claim.stage == STAGE_NAMES[0]:
            return read_pairs(db, claim)
        handoff = db.scalar(sa.select(handoffs.c.packed).join(chunks).where(claim.is_current))
    packed = msgspec.msgpack.decode(handoff, type=dict[int, Packed]) if handoff else {}
    return {position: item.unpack(takes) for position, item in packed.items()}


def tally(inputs: Collection[Any], outputs: Collection[Any], seconds: float = 0) -> Totals:
    """A failure counts in the stage that made it, and in none that it then passes through."""
    tried = sum(not isinstance(item, Failure) for item in inputs)
    done = sum(not isinstance(item, Failure) for item in outputs)
    timed = tried if seconds else 0
    return Totals(done, tried - done, recent_seconds=seconds if timed else 0, recent_pairs=timed)


def commit(ledger: Ledger, claim: Claim, outputs: dict[int, Any], work: Totals = _NO_WORK) -> bool:
    """Stores the outputs, moves the chunk on and counts the work, in one step.

    False if the claim had lapsed.
    """
    if claim.stage in NEXT_STAGE:
        return _hand_on(ledger, claim, outputs, work)
    with ledger.write(grows=True) as db:
        lock_batch(db, claim.batch_id)
        if not db.execute(chunks.delete().where(claim.is_current)).rowcount:
            return False
        record_outcomes(db, claim.batch_id, outputs)
        add_totals(db, claim.stage, work)
    return True


def _hand_on(ledger: Ledger, claim: Claim, outputs: dict[int, Any], work: Totals) -> bool:
    packed = msgspec.msgpack.encode({at: Packed.of(output) for at, output in outputs.items()})
    advance = chunks.update().where(claim.is_current)
    moved = {"stage": NEXT_STAGE[claim.stage], "attempt": claim.attempt + 1}
    with ledger.write(grows=True) as db:
        if not db.execute(advance.values(**moved, leased_until=None, ready_at=Now())).rowcount:
            return False
        db.execute(handoffs.delete().filter_by(chunk_id=claim.id))
        db.execute(handoffs.insert(), {"chunk_id": claim.id, "packed": packed})
        add_totals(db, claim.stage, work)
    return True


def release(ledger: Ledger, claim: Claim) -> None:
    """Gives a chunk back unharmed: its worker is at fault, not its pairs."""
    with ledger.write() as db:
        freed = chunks.update().where(claim.is_current)
        db.execute(freed.values(leased_until=None, attempt=claim.attempt + 1))
