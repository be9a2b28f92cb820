"""A caller's view of its batches: status, listing, results, renaming and cancelling."""

import re
from collections.abc import Iterator, Sequence
from datetime import UTC, datetime
from itertools import takewhile
from typing import Any, Literal, get_args

import msgspec
import sqlalchemy as sa

from redraft_core.errors import InputError, RedraftError
from redraft_jobs.access import Caller
from redraft_jobs.admission import check_metadata, check_reference
from redraft_jobs.errors import Conflict, NotFound
from redraft_jobs.ledger import Ledger, digest, sliced
from redraft_jobs.outcomes import fail_chunk, lock_batch
from redraft_jobs.stored_outcomes import OUTCOME, OUTCOME_BYTES, outcome_json
from redraft_jobs.tables import batches, chunks, pairs

DEFAULT_PAGE = 50
MAX_PAGE = 200
MAX_TITLE_CHARACTERS = 200
DAY_SECONDS = 86_400
# A large batch is stored and removed in many transactions, and meanwhile nobody sees it.
RECEIVING, DELETING = HIDDEN = ("receiving", "deleting")
VISIBLE = batches.c.status.not_in(HIDDEN)
UNFINISHED = batches.c.status.in_(("queued", "running"))
_RESULTS_AT_ONCE = 32
_CHUNKS_AT_ONCE = 4
_BATCH_ID = re.compile(r"b[0-9a-f]{32}")
_COLUMNS = [column for column in batches.c if column.name != "padding"]
_PAGE = (
    sa.select(pairs.c.position)
    .where(pairs.c.batch_id == sa.bindparam("batch"))
    .where(pairs.c.position.between(sa.bindparam("first"), sa.bindparam("last")))
    .order_by(pairs.c.position)
)
_PAGE_SIZES = _PAGE.add_columns(pairs.c.state, OUTCOME_BYTES)
_PAGE_OUTCOMES = _PAGE.add_columns(*OUTCOME)

Status = Literal["queued", "running", "completed", "cancelled"]


class Counts(msgspec.Struct):
    """`failed` counts every pair that reads as an error, cancelled and erased ones included."""

    total: int
    succeeded: int
    failed: int


class Batch(msgspec.Struct, omit_defaults=True):
    id: str
    status: Status
    counts: Counts
    created_at: datetime
    finished_at: datetime | None
    expires_at: datetime | None
    metadata: dict[str, Any] | None
    reference: str | None = None
    teacher: str | None = None

    @property
    def title(self) -> str:
        title = (self.metadata or {}).get("title")
        return title if isinstance(title, str) else ""


class BatchPage(msgspec.Struct):
    batches: list[Batch]
    next_cursor: str | None


class BatchFilter(msgspec.Struct, frozen=True):
    """A batch is listed if it has each of these that is given."""

    reference: str | None = None
    status: str | None = None
    student_id: str | None = None

    def conditions(self) -> Iterator[sa.ColumnElement[bool]]:
        if self.reference is not None:
            check_reference(self.reference)
            yield batches.c.reference_digest == digest(self.reference)
        if self.status is not None:
            if self.status not in get_args(Status):
                known = ", ".join(get_args(Status))
                raise InputError("invalid_request", f"status must be one of {known}.")
            yield batches.c.status == self.status
        if self.student_id is not None:
            theirs = sa.select(pairs.c.batch_id).filter_by(student_digest=digest(self.student_id))
            yield batches.c.id.in_(theirs)


def is_batch_id(text: str) -> bool:
    return bool(_BATCH_ID.fullmatch(text))


def find_batch(db: sa.Connection, caller: Caller, batch_id: str, even_hidden: bool = False) -> Any:
    """The batch's row. Another's batch is as absent as one that never was."""
    query = sa.select(*_COLUMNS).filter_by(id=batch_id).where(caller.sees)
    query = query if even_hidden else query.where(VISIBLE)
    if is_batch_id(batch_id) and (row := db.execute(query).first()):
        return row
    raise NotFound("batch_not_found", "There is no such batch.")


def get_batch(ledger: Ledger, caller: Caller, batch_id: str) -> Batch:
    with ledger.read() as db:
        return _describe(find_batch(db, caller, batch_id))


def list_batches(
    ledger: Ledger, caller: Caller, wanted: BatchFilter, limit: int, cursor: str | None
) -> BatchPage:
    if not 1 <= limit <= MAX_PAGE:
        raise InputError("invalid_request", f"limit must be from 1 to {MAX_PAGE}.")
    query = sa.select(*_COLUMNS).where(caller.sees, VISIBLE, *wanted.conditions())
    if cursor:
        if not is_batch_id(cursor):
            raise InputError("invalid_request", "cursor is not a next_cursor of this service.")
        query = query.where(batches.c.id < cursor)
    with ledger.read() as db:
        rows = db.execute(query.order_by(batches.c.id.desc()).limit(limit + 1)).all()
    listed = [_describe(row) for row in rows[:limit]]
    return BatchPage(listed, listed[-1].id if len(rows) > limit else None)


def rename_batch(ledger: Ledger, caller: Caller, batch_id: str, title: str) -> None:
    """Sets `metadata.title`, or removes it if it is empty, and keeps the rest."""
    with ledger.write() as db:
        if is_batch_id(batch_id):
            lock_batch(db, batch_id)
        metadata = _describe(find_batch(db, caller, batch_id)).metadata or {}
        if len(title) > MAX_TITLE_CHARACTERS:
            raise InputError(
                "invalid_request", f"title may have {MAX_TITLE_CHARACTERS} characters."
            )
        metadata["title"] = title
        if not title:
            del metadata["title"]
        check_metadata("The batch's metadata", metadata)
        stored = msgspec.json.encode(metadata) if metadata else None
        db.execute(batches.update().filter_by(id=batch_id).values(metadata=stored))


def finished_batch(ledger: Ledger, caller: Caller, batch_id: str) -> Batch:
    batch = get_batch(ledger, caller, batch_id)
    if batch.finished_at is None:
        raise Conflict(
            "batch_not_finished",
            "The batch has not finished. Wait for it, or ask for partial results.",
        )
    return batch


def deleted_meanwhile() -> NotFound:
    return NotFound("batch_not_found", "The batch was deleted while it was being read.")


def read_results(
    ledger: Ledger, caller: Caller, batch_id: str, offset: int, partial: bool
) -> Iterator[list[bytes]]:
    """Pages of JSON outcomes in input order. A refusal comes at the call, not at the first page."""
    batch = (get_batch if partial else finished_batch)(ledger, caller, batch_id)
    return _pages(ledger, batch_id, range(offset, batch.counts.total))


def _pages(ledger: Ledger, batch_id: str, positions: range) -> Iterator[list[bytes]]:
    # A query a page: a slow reader holds no connection, and so blocks no erasure.
    def read(wanted: Any, span: Sequence[int]) -> Sequence[Any]:
        with ledger.read() as db:
            rows = db.execute(wanted, {"batch": batch_id, "first": span[0], "last": span[-1]}).all()
        if len(rows) < len(span):
            raise deleted_meanwhile()
        return rows

    for start in range(0, len(positions), _RESULTS_AT_ONCE):
        measured = read(_PAGE_SIZES, positions[start : start + _RESULTS_AT_ONCE])
        ready = list(takewhile(lambda row: row.state != "pending", measured))
        for some in sliced(ready, lambda row: row.size):
            yield [*map(outcome_json, read(_PAGE_OUTCOMES, [row.position for row in some]))]
        if len(ready) < len(measured):
            return


def cancel_batch(ledger: Ledger, caller: Caller, batch_id: str) -> None:
    """Finished pairs keep their results. Cancelling a finished batch changes nothing."""
    cancelled = RedraftError("cancelled", "The batch was cancelled before this pair was done.")
    # From the end, so that what the workers finish meanwhile leaves no gap in the results.
    last = sa.select(chunks.c.id).filter_by(batch_id=batch_id).order_by(chunks.c.first.desc())
    drop = chunks.delete().where(chunks.c.id.in_(last.limit(_CHUNKS_AT_ONCE))).returning(chunks)
    with ledger.read() as db:
        find_batch(db, caller, batch_id)
    while True:
        with ledger.write() as db:
            lock_batch(db, batch_id)
            if not (dropped := db.execute(drop).all()):
                return
            db.execute(batches.update().filter_by(id=batch_id).values(status="cancelled"))
            for chunk in dropped:
                fail_chunk(db, chunk, cancelled)
        ledger.give_way()


def moment(seconds: float) -> datetime:
    return datetime.fromtimestamp(round(seconds, 3), UTC)


def _describe(row: Any) -> Batch:
    ended = row.finished_at
    return Batch(
        id=row.id,
        status=row.status,
        counts=Counts(row.total, row.succeeded, row.failed),
        created_at=moment(row.created_at),
        finished_at=moment(ended) if ended else None,
        expires_at=moment(ended + row.keep_seconds) if ended and row.keep_seconds else None,
        metadata=row.metadata and msgspec.json.decode(row.metadata),
        reference=row.reference,
        teacher=row.teacher,
    )
