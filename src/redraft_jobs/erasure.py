"""Removing essays for good: a batch, a pair or a student. Each removal goes in the journal.

The work is done a slice at a time, so that it holds up no other tenant and fits on a full disk.
"""

import re
from collections.abc import Sequence
from typing import Any

import msgspec
import sqlalchemy as sa
import structlog

from redraft_core.records import Failure, Notice
from redraft_jobs.access import Caller
from redraft_jobs.batches import DELETING, HIDDEN, find_batch
from redraft_jobs.errors import Conflict, NotFound
from redraft_jobs.ledger import Ledger, digest, insert_new, sliced
from redraft_jobs.names import forget_names
from redraft_jobs.outcomes import count, lock_batch
from redraft_jobs.recovery import restart_chunk
from redraft_jobs.stored_outcomes import OUTCOME_BYTES
from redraft_jobs.tables import FROM_NAME, WHOLE_BATCH, batches, chunks, erasures, pairs, reviews

_ERASED = Notice("erased", "This pair was erased on request.")

logger = structlog.get_logger(__name__)


def delete_batch(ledger: Ledger, caller: Caller, batch_id: str) -> int:
    with ledger.erasing():
        with ledger.read() as db:
            total = find_batch(db, caller, batch_id, even_hidden=True).total
        purge(ledger, batch_id)
    logger.info("batch_deleted", batch_id=batch_id)
    return total


def erase_pair(ledger: Ledger, caller: Caller, batch_id: str, pair_id: str) -> int:
    """Erases every pair of the batch that has this id."""
    stored = [pair_id.encode(), (FROM_NAME + digest(pair_id)).encode()]
    return _erase_chosen(ledger, caller, batch_id, pairs.c.pair_id.in_(stored), "with this id")


def erase_position(ledger: Ledger, caller: Caller, batch_id: str, position: int) -> int:
    there = pairs.c.position == sa.literal(position, sa.BigInteger)
    return _erase_chosen(ledger, caller, batch_id, there, "at this position")


def _erase_chosen(
    ledger: Ledger, caller: Caller, batch_id: str, chosen: sa.ColumnElement[bool], how: str
) -> int:
    with ledger.erasing():
        with ledger.read() as db:
            find_batch(db, caller, batch_id)
            if not db.scalar(sa.select(sa.exists().where(pairs.c.batch_id == batch_id, chosen))):
                raise NotFound("pair_not_found", f"The batch has no pair {how}.")
        return erase_pairs(ledger, batch_id, chosen)


def erase_student(ledger: Ledger, caller: Caller, student_id: str) -> int:
    def holding(stored: str) -> Sequence[str]:
        theirs = sa.select(pairs.c.batch_id).join(batches).distinct()
        with ledger.read() as db:
            return db.scalars(theirs.where(caller.sees, pairs.c.student_digest == stored)).all()

    stored = digest(student_id)
    with ledger.erasing():
        erased = sum(
            erase_pairs(ledger, batch_id, pairs.c.student_digest == stored)
            for batch_id in holding(stored)
        )
    if doubtful := holding(FROM_NAME + stored):
        raise Conflict(
            "ambiguous_student",
            f"Pairs erased: {erased}. Batches left as they were: {len(doubtful)}. In those, an "
            "earlier Redraft made this id from a name, so it may stand for several students. "
            "Find the pairs by name and erase the right ones.",
        )
    return erased


def purge(ledger: Ledger, batch_id: str) -> None:
    """Hides a batch at once and then removes it. Call it within `ledger.erasing`."""
    emptied = ("finished_at", "idempotency_digest", "metadata", "reference", "reference_digest")
    hidden = {"status": DELETING, **dict.fromkeys(emptied)}
    with ledger.write() as db:
        if not db.execute(batches.update().filter_by(id=batch_id).values(hidden)).rowcount:
            return
        db.execute(chunks.delete().filter_by(batch_id=batch_id))
        db.execute(insert_new(db, erasures), {"batch_id": batch_id, "position": WHOLE_BATCH})
    for positions in _slices(ledger, batch_id, sa.true()):
        with ledger.write() as db:
            lock_batch(db, batch_id)
            db.execute(reviews.delete().where(_at(batch_id, positions, reviews)))
            db.execute(pairs.delete().where(_at(batch_id, positions)))
        ledger.give_way()
    with ledger.write() as db:
        db.execute(batches.delete().filter_by(id=batch_id))


def erase_pairs(ledger: Ledger, batch_id: str, chosen: sa.ColumnElement[bool]) -> int:
    """Call it within `ledger.erasing`."""
    erased = 0
    for positions in _slices(ledger, batch_id, chosen & (pairs.c.state != "erased")):
        with ledger.write() as db:
            erased += _erase(db, batch_id, positions)
        ledger.give_way()
    if erased:
        logger.info("pairs_erased", batch_id=batch_id, pairs=erased)
    return erased


def _slices(ledger: Ledger, batch_id: str, chosen: sa.ColumnElement[bool]) -> list[list[int]]:
    sizes = sa.select(pairs.c.position, OUTCOME_BYTES).order_by(pairs.c.position)
    with ledger.read() as db:
        rows = db.execute(sizes.where(pairs.c.batch_id == batch_id, chosen)).all()
    return [[row.position for row in some] for some in sliced(rows, lambda row: row.size)]


def _at(batch_id: str, positions: Sequence[int], table: sa.Table = pairs) -> sa.ColumnElement[bool]:
    return (table.c.batch_id == batch_id) & table.c.position.in_(positions)


def _erase(db: sa.Connection, batch_id: str, positions: Sequence[int]) -> int:
    status = lock_batch(db, batch_id)
    found = sa.select(*pairs.c["position", "state", "pair_id"])
    rows = db.execute(found.where(_at(batch_id, positions), pairs.c.state != "erased")).all()
    if not rows:
        return 0
    for row in rows:
        db.execute(pairs.update().where(_at(batch_id, [row.position])).values(_remains(row)))
    db.execute(reviews.delete().where(_at(batch_id, positions, reviews)))
    forget_names(db, batch_id, positions)
    entries = [{"batch_id": batch_id, "position": row.position} for row in rows]
    db.execute(insert_new(db, erasures), entries)
    if status in HIDDEN:
        return len(rows)
    # What the stages made of these pairs goes too, so their chunk mates start again.
    pending = {row.position for row in rows if row.state == "pending"}
    for chunk in db.execute(sa.select(chunks).filter_by(batch_id=batch_id)).all():
        if not pending.isdisjoint(range(chunk.first, chunk.last + 1)):
            restart_chunk(db, chunk)
    had_result = sum(row.state == "succeeded" for row in rows)
    count(db, batch_id, succeeded=-had_result, failed=had_result + len(pending))
    return len(rows)


def _remains(row: Any) -> dict[str, Any]:
    pair_id = row.pair_id.decode()
    if re.fullmatch(FROM_NAME + "[0-9a-f]{64}", pair_id):
        pair_id = f"erased-{row.position + 1}"
    record = msgspec.json.encode(Failure(pair_id, _ERASED))
    return {
        "state": "erased",
        "pair_id": pair_id.encode(),
        "student_digest": None,
        "record": record,
    }
