"""Accepting a batch: it is on disk, cut into chunks and given its turns before anyone is told."""

import hashlib
import secrets
import time
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from typing import Any, NamedTuple

import msgspec
import sqlalchemy as sa

from redraft_core.errors import InputError
from redraft_core.records import Failure, Pair
from redraft_core.stage import STAGE_NAMES
from redraft_jobs.access import Caller
from redraft_jobs.admission import admit, check_metadata, check_reference
from redraft_jobs.batches import DAY_SECONDS, RECEIVING, UNFINISHED
from redraft_jobs.erasure import purge
from redraft_jobs.errors import Conflict, OverQuota, TooLarge, Unavailable
from redraft_jobs.fair_order import alternate_teachers, first_turn
from redraft_jobs.ledger import Ledger, digest, sliced
from redraft_jobs.names import name_of, store_names
from redraft_jobs.outages import SLOW, outage
from redraft_jobs.outcomes import count, lock_batch
from redraft_jobs.settings import Settings
from redraft_jobs.tables import SQLITE_PAGE_BYTES, Now, batches, chunks, erasures, pairs, tenants
from redraft_jobs.tracing import current_trace

CHUNK_PAIRS = 16
# Long essays make smaller chunks, so that nobody waits long behind one.
CHUNK_BYTES = 300_000

Row = dict[str, Any]


class Submission(NamedTuple):
    """A `Failure` among the items, such as an unreadable file, keeps its place in the results."""

    items: Iterable[Pair | Failure]
    metadata: dict[str, Any] | None = None
    reference: str | None = None


def too_many_pairs(settings: Settings) -> TooLarge:
    return TooLarge("too_many_pairs", f"A batch may have {pair_limit(settings):,} pairs.")


def pair_limit(settings: Settings) -> int:
    return min(settings.max_batch_pairs, settings.max_queued_pairs)


def submit_batch(
    ledger: Ledger,
    settings: Settings,
    caller: Caller,
    submission: Submission,
    idempotency_key: str | None = None,
    check: Callable[[], None] = lambda: None,
) -> str:
    """Returns the batch's id.

    `check` is called now and then, and may raise to stop with nothing stored.
    """
    items, metadata, reference = submission
    check_metadata("The batch's metadata", metadata)
    # Ids sort by age, which makes them the cursor of a listing.
    batch_id = f"b{time.time_ns() // 1000:014x}{secrets.token_hex(9)}"
    fingerprint = hashlib.sha256(msgspec.json.encode(metadata, order="sorted"))
    if reference is not None:
        check_reference(reference)
        fingerprint.update(msgspec.json.encode(reference))
    rows: list[Row] = []
    students = []
    for position, item in enumerate(items):
        if position == pair_limit(settings):
            raise too_many_pairs(settings)
        check()
        item = admit(item)
        students.append(name_of(item))
        rows.append(_pair_row(batch_id, position, item))
        if idempotency_key:
            fingerprint.update(msgspec.json.encode(item, order="sorted"))
    if not rows:
        raise InputError("empty_batch", "pairs is empty: a batch needs at least one pair.")
    batch = {
        "id": batch_id,
        "tenant": caller.tenant,
        "teacher": caller.teacher,
        "status": RECEIVING,
        "total": len(rows),
        "succeeded": 0,
        "failed": 0,
        "created_at": Now(),
        "keep_seconds": settings.retention_days * DAY_SECONDS or None,
        "metadata": None if metadata is None else msgspec.json.encode(metadata),
        "reference": reference,
        "reference_digest": reference and digest(reference),
        "request_id": current_trace().request_id,
        "traceparent": current_trace().traceparent,
    }
    keyed = {
        "idempotency_digest": digest(caller.own(idempotency_key)) if idempotency_key else None,
        "request_digest": fingerprint.hexdigest() if idempotency_key else None,
    }
    return _Arrival(batch, keyed, rows, students, caller, settings).store(ledger, check)


@dataclass
class _Arrival:
    batch: Row
    # Stored last: a batch that never arrives whole must not use up its key.
    keyed: Row
    rows: list[Row]
    students: list[str]
    caller: Caller
    settings: Settings

    def store(self, ledger: Ledger, check: Callable[[], None]) -> str:
        """A large batch goes in slices, so that other tenants' writes get in between."""
        with ledger.read() as db:
            if earlier := self._admit(db):
                return earlier
            ledger.require_room(db, sum(len(r["record"]) + SQLITE_PAGE_BYTES for r in self.rows))
        *first, last = sliced(self.rows, lambda row: len(row["record"]))
        stored = None
        try:
            for some in first:
                with ledger.write(grows=True) as db:
                    self._insert(db, some)
                ledger.give_way()
                check()
            with ledger.write(grows=True) as db:
                # One at a time for a tenant, so that keys, quota and turns cannot race.
                own_row = sa.select(tenants.c.name).filter_by(name=self.batch["tenant"])
                db.execute(own_row.with_for_update(key_share=True))
                if not (stored := self._admit(db)):
                    self._insert(db, last)
                    stored = self._publish(db)
            return stored
        finally:
            # What an outage keeps us from removing here is cleared with the expired batches.
            if first and stored != self.batch["id"]:
                with suppress(Unavailable), ledger.erasing(to_make_room=False):
                    purge(ledger, self.batch["id"])

    def _admit(self, db: sa.Connection) -> str | None:
        """The id of the batch that this one repeats, if it does."""
        if self.keyed["idempotency_digest"] and (earlier := _replayed(db, self.batch | self.keyed)):
            return earlier
        pending = sum(row["state"] == "pending" for row in self.rows)
        _check_quota(db, self.caller, pending, self.settings)
        return None

    def _insert(self, db: sa.Connection, some: list[Row]) -> None:
        if some[0] is self.rows[0]:
            db.execute(batches.insert().values(self.batch))
            store_names(db, self.batch["id"], self.students)
        elif lock_batch(db, self.batch["id"]) != RECEIVING:
            raise outage(SLOW)
        db.execute(pairs.insert(), some)

    def _publish(self, db: sa.Connection) -> str:
        batch_id = self.batch["id"]
        db.execute(batches.update().filter_by(id=batch_id).values(status="queued", **self.keyed))
        # A student may have been erased while it was arriving.
        erased = set(db.scalars(sa.select(erasures.c.position).filter_by(batch_id=batch_id)))
        pending = [r for r in self.rows if r["state"] == "pending" and r["position"] not in erased]
        if pending:
            _enqueue(db, batch_id, self.batch["tenant"], pending)
        count(db, batch_id, succeeded=0, failed=len(self.rows) - len(pending))
        return batch_id


def _pair_row(batch_id: str, position: int, item: Pair | Failure) -> Row:
    return {
        "batch_id": batch_id,
        "position": position,
        "state": "pending" if isinstance(item, Pair) else "failed",
        "pair_id": item.id.encode(),
        "student_digest": None if item.student_id is None else digest(item.student_id),
        "record": msgspec.json.encode(item),
    }


def _replayed(db: sa.Connection, batch: Row) -> str | None:
    earlier = db.execute(
        sa.select(*batches.c["id", "request_digest"]).filter_by(
            tenant=batch["tenant"], idempotency_digest=batch["idempotency_digest"]
        )
    ).first()
    if earlier and earlier.request_digest != batch["request_digest"]:
        raise Conflict(
            "idempotency_key_reused", "This Idempotency-Key was already used with another body."
        )
    return earlier.id if earlier else None


def _check_quota(db: sa.Connection, caller: Caller, added: int, settings: Settings) -> None:
    waiting = sa.select(sa.func.sum(chunks.c.size)).join(batches).where(UNFINISHED)
    for whose, limit in caller.limits(settings.max_queued_pairs, pair_limit(settings)).items():
        queued = db.scalar(waiting.where(whose.sees)) or 0
        if queued + added > limit:
            owner = "your" if whose.teacher == caller.teacher else "your tenant's"
            raise OverQuota(
                "queue_full",
                f"{queued:,} of {owner} pairs are still waiting; the limit is {limit:,}.",
            )


def _enqueue(db: sa.Connection, batch_id: str, tenant: str, pending: list[Row]) -> None:
    shared = {"batch_id": batch_id, "tenant": tenant, "stage": STAGE_NAMES[0]}
    turns = enumerate(_cut(pending), first_turn(db, tenant))
    rows = [{**shared, **span, "turn": turn} for turn, span in turns]
    db.execute(chunks.insert(), rows)
    db.execute(tenants.update().filter_by(name=tenant).values(last_turn=rows[-1]["turn"]))
    alternate_teachers(db, tenant)


def _cut(pending: list[Row]) -> Iterator[Row]:
    positions: list[int] = []
    weight = 0
    for row in pending:
        positions.append(row["position"])
        weight += len(row["record"])
        if len(positions) == CHUNK_PAIRS or weight >= CHUNK_BYTES or row is pending[-1]:
            yield {"first": positions[0], "last": positions[-1], "size": len(positions)}
            positions, weight = [], 0
