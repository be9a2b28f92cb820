"""A worker's side of the ledger: lease chunks, read them, and commit what became of them.

The statements that every chunk needs are built once: building one costs more than running it.
"""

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
    def key(self) -> dict[str, int]:
        """The parameters of `_IS_CURRENT`."""
        return {"chunk": self.id, "held_attempt": self.attempt}


_IS_CURRENT = (chunks.c.id == sa.bindparam("chunk")) & (
    chunks.c.attempt == sa.bindparam("held_attempt")
)
_NEXT_ATTEMPT = chunks.update().where(_IS_CURRENT).values(attempt=chunks.c.attempt + 1)
_LEASE = _NEXT_ATTEMPT.values(
    leased_until=Now() + sa.bindparam("seconds", type_=sa.Double),
    edition=sa.bindparam("held_edition"),
)
_RELEASE = _NEXT_ATTEMPT.values(leased_until=None)
_ADVANCE = _RELEASE.values(stage=sa.bindparam("next_stage"), ready_at=Now())
_FINISH = chunks.delete().where(_IS_CURRENT)
_STAGES_IN_HAND = sa.select(chunks.c.stage).where(chunks.c.leased_until > Now())

_READ_HANDOFF = sa.select(handoffs.c.packed).join(chunks).where(_IS_CURRENT)
_DROP_HANDOFF = handoffs.delete().where(handoffs.c.chunk_id == sa.bindparam("chunk"))
_STORE_HANDOFF = handoffs.insert()

# Apart from `_WAITING`: until PostgreSQL has counted a large new batch, it would join every chunk.
_BATCH = sa.select(*batches.c["status", "request_id", "traceparent"]).where(
    batches.c.id == sa.bindparam("batch")
)
_WAITING = (
    sa.select(*chunks.c["id", "attempt", "batch_id", "stage", "first", "last", "crashes"])
    .where(chunks.c.stage == sa.bindparam("stage"), chunks.c.leased_until.is_(None))
    .order_by(chunks.c.turn, chunks.c.id)
    .limit(sa.bindparam("most", type_=sa.Integer))
)
# Running far ahead would only take the CPU from the slowest stage and fill the disk.
_ahead = chunks.alias()
_WINDOW_END = sa.func.coalesce(
    sa.select(_ahead.c.turn)
    .where(sa.or_(*(_ahead.c.stage == stage for stage in STAGE_NAMES[1:])))
    .order_by(_ahead.c.turn)
    .offset(sa.bindparam("last_in_window", type_=sa.Integer))
    .limit(1)
    .scalar_subquery(),
    sa.literal(1 << 62, sa.BigInteger),
)


class _Ready:
    """A query for the chunks that a worker may take: as a glance, and with their locks."""

    def __init__(self, condition: sa.ColumnElement[bool]) -> None:
        self.glance = _WAITING.where(condition)
        self.locking = self.glance.with_for_update(skip_locked=True)


_READY_TO_START = _Ready(chunks.c.turn < _WINDOW_END)
_READY_TO_GO_ON = _Ready(chunks.c.edition == sa.bindparam("edition"))


def claim(
    ledger: Ledger, replica: Replica, roster: Roster, most: int, seconds: float, alone: bool = True
) -> list[Claim]:
    """Leases the next chunks in the fair order.

    A chunk that has seen a crash goes by itself, and only to a worker that holds no other
    (`alone`), so that the next crash blames the right pair.
    """
    starts = replica.stage == STAGE_NAMES[0]
    if starts and not roster.may_start(replica.edition):
        return []
    ready = _READY_TO_START if starts else _READY_TO_GO_ON
    wanted = {
        "stage": replica.stage,
        "edition": replica.edition,
        "last_in_window": roster.window - 1,
        "most": most,
    }
    with ledger.read() as db:
        # Looking first keeps idle workers off SQLite's one write lock.
        if not db.execute(ready.glance, wanted).first():
            return []
    with ledger.write(repeatable=True) as db:
        found = db.execute(ready.locking, wanted).all()
        chosen = list(takewhile(lambda row: not row.crashes, found)) or (found[:1] if alone else [])
        if not chosen:
            return []
        terms = {"seconds": seconds, "held_edition": replica.edition}
        db.execute(_LEASE, [{"chunk": r.id, "held_attempt": r.attempt, **terms} for r in chosen])
        traces = {batch_id: _take_up(db, batch_id) for batch_id in {r.batch_id for r in chosen}}
    return [_leased(row, traces[row.batch_id]) for row in chosen]


def _leased(row: Any, trace: Trace) -> Claim:
    return Claim(
        row.id, row.attempt + 1, row.batch_id, row.stage, row.first, row.last, row.crashes, trace
    )


def _take_up(db: sa.Connection, batch_id: str) -> Trace:
    """Marks the batch as running, and returns the trace of the request that submitted it."""
    batch = db.execute(_BATCH, {"batch": batch_id}).one()
    if batch.status == "queued":
        # Waiting for a batch's lock while holding its chunk's could deadlock.
        queued = sa.select(batches.c.id).filter_by(id=batch_id, status="queued")
        unlocked = batches.c.id.in_(queued.with_for_update(skip_locked=True))
        db.execute(batches.update().where(unlocked).values(status="running"))
    return Trace(batch.request_id, batch.traceparent)


def all_are_busy(ledger: Ledger, roster: Roster, stage: StageName) -> bool:
    """Whether each of the stage's workers holds a chunk, and so will look for more unasked."""
    with ledger.read() as db:
        in_hand = db.scalars(_STAGES_IN_HAND).all().count(stage)
    # The roster may be too old to have a worker that has just come.
    return in_hand >= max(1, sum(replica.capacity for replica in roster.serving(stage)))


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
        handoff = db.scalar(_READ_HANDOFF, claim.key)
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
        if not db.execute(_FINISH, claim.key).rowcount:
            return False
        record_outcomes(db, claim.batch_id, outputs)
        add_totals(db, claim.stage, work)
    return True


def _hand_on(ledger: Ledger, claim: Claim, outputs: dict[int, Any], work: Totals) -> bool:
    packed = msgspec.msgpack.encode({at: Packed.of(output) for at, output in outputs.items()})
    with ledger.write(grows=True, repeatable=True) as db:
        if not db.execute(_ADVANCE, {**claim.key, "next_stage": NEXT_STAGE[claim.stage]}).rowcount:
            return False
        db.execute(_DROP_HANDOFF, {"chunk": claim.id})
        db.execute(_STORE_HANDOFF, {"chunk_id": claim.id, "packed": packed})
        add_totals(db, claim.stage, work)
    return True


def release(ledger: Ledger, claim: Claim) -> None:
    """Gives a chunk back unharmed: its worker is at fault, not its pairs."""
    with ledger.write() as db:
        db.execute(_RELEASE, claim.key)
