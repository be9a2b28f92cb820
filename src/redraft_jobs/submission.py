"""Accepting a batch: it is on disk, cut into chunks and given its turns before anyone is told."""

import hashlib
import secrets
import time
from collections.abc import Iterable, Iterator
from typing import Any

import msgspec
import sqlalchemy as sa

from redraft_core.errors import InputError
from redraft_core.records import Failure, Pair
from redraft_core.stage import STAGE_NAMES
from redraft_jobs.admission import admit, check_metadata
from redraft_jobs.errors import Conflict, OverQuota, TooLarge
from redraft_jobs.ledger import Ledger, digest
from redraft_jobs.outcomes import count
from redraft_jobs.settings import Settings
from redraft_jobs.tables import Now, batches, chunks, pairs, tenants

CHUNK_PAIRS = 16
# Long essays make smaller chunks, so that nobody waits long behind one.
CHUNK_BYTES = 300_000
_ROWS_AT_ONCE = 200

Row = dict[str, Any]


def too_many_pairs(settings: Settings) -> TooLarge:
    return TooLarge("too_many_pairs", f"A batch may have {pair_limit(settings):,} pairs.")


def pair_limit(settings: Settings) -> int:
    return min(settings.max_batch_pairs, settings.max_queued_pairs)


def submit_batch(
    ledger: Ledger,
    settings: Settings,
    tenant: str,
    items: Iterable[Pair | Failure],
    metadata: dict[str, Any] | None = None,
    idempotency_key: str | None = None,
) -> str:
    """Returns the batch's id. A `Failure` among the items keeps its place in the results."""
    check_metadata("The batch's metadata", metadata)
    # Ids sort by age, which makes them the cursor of a listing.
    batch_id = f"b{time.time_ns() // 1000:014x}{secrets.token_hex(9)}"
    fingerprint = hashlib.sha256(msgspec.json.encode(metadata, order="sorted"))
    rows: list[Row] = []
    for position, item in enumerate(items):
        if position == pair_limit(settings):
            raise too_many_pairs(settings)
        item = admit(item)
        rows.append(_pair_row(batch_id, position, item))
        if idempotency_key:
            fingerprint.update(msgspec.json.encode(item, order="sorted"))
    if not rows:
        raise InputError("empty_batch", "pairs is empty: a batch needs at least one pair.")
    pending = [row for row in rows if row["state"] == "pending"]
    batch = {
        "id": batch_id,
        "tenant": tenant,
        "status": "queued",
        "total": len(rows),
        "succeeded": 0,
        "failed": 0,
        "created_at": Now(),
        "idempotency_digest": digest(idempotency_key) if idempotency_key else None,
        "request_digest": fingerprint.hexdigest() if idempotency_key else None,
        "metadata": None if metadata is None else msgspec.json.encode(metadata),
    }
    with ledger.write() as db:
        # One submission of a tenant at a time, so that keys, quota and turns cannot race.
        own_row = sa.select(tenants.c.name).where(tenants.c.name == tenant)
        db.execute(own_row.with_for_update(key_share=True))
        if idempotency_key and (earlier := _replayed(db, batch)):
            return earlier
        _check_quota(db, tenant, len(pending), settings.max_queued_pairs)
        db.execute(batches.insert().values(batch))
        for start in range(0, len(rows), _ROWS_AT_ONCE):
            db.execute(pairs.insert(), rows[start : start + _ROWS_AT_ONCE])
        if pending:
            _enqueue(db, batch_id, tenant, pending)
        count(db, batch_id, succeeded=0, failed=len(rows) - len(pending))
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


def _check_quota(db: sa.Connection, tenant: str, added: int, limit: int) -> None:
    queued = db.scalar(sa.select(sa.func.sum(chunks.c.size)).where(chunks.c.tenant == tenant)) or 0
    if queued + added > limit:
        raise OverQuota(
            "queue_full", f"{queued:,} of your pairs are still waiting; the limit is {limit:,}."
        )


def _enqueue(db: sa.Connection, batch_id: str, tenant: str, pending: list[Row]) -> None:
    shared = {"batch_id": batch_id, "tenant": tenant, "stage": STAGE_NAMES[0]}
    turns = enumerate(_cut(pending), _first_turn(db, tenant))
    rows = [{**shared, **span, "turn": turn} for turn, span in turns]
    db.execute(chunks.insert(), rows)
    db.execute(tenants.update().filter_by(name=tenant).values(last_turn=rows[-1]["turn"]))


def _first_turn(db: sa.Connection, tenant: str) -> int:
    """Fair queueing: a tenant starts behind its own chunks, or else at the front of everyone's.

    Each further chunk takes the next turn, so busy tenants alternate.
    """
    own_last = db.scalar(sa.select(sa.func.max(chunks.c.turn)).where(chunks.c.tenant == tenant))
    if own_last is not None:
        return own_last + 1
    fronts = (
        db.scalar(sa.select(sa.func.min(chunks.c.turn)).where(chunks.c.stage == stage))
        for stage in STAGE_NAMES
    )
    front = min((turn for turn in fronts if turn is not None), default=0)
    # Nobody gets the front turn twice, or a stream of small batches could hold up a large one.
    had = db.scalar(sa.select(tenants.c.last_turn).where(tenants.c.name == tenant))
    return front if had is None or had < front else front + 1


def _cut(pending: list[Row]) -> Iterator[Row]:
    positions: list[int] = []
    weight = 0
    for row in pending:
        positions.append(row["position"])
        weight += len(row["record"])
        if len(positions) == CHUNK_PAIRS or weight >= CHUNK_BYTES or row is pending[-1]:
            yield {"first": positions[0], "last": positions[-1], "size": len(positions)}
            positions, weight = [], 0
