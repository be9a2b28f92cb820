"""Storing a teacher's review of a result, so that none is lost to another's saving."""

import hashlib
from typing import Any

import msgspec
import sqlalchemy as sa

from redraft_core.records import Result, Review
from redraft_core.review import check_review
from redraft_jobs.access import Caller
from redraft_jobs.batches import find_batch
from redraft_jobs.errors import Conflict, NotFound, Outdated, TooLarge
from redraft_jobs.ledger import Ledger
from redraft_jobs.outcomes import lock_batch
from redraft_jobs.settings import MEBIBYTE
from redraft_jobs.stored_outcomes import OUTCOME
from redraft_jobs.tables import pairs, reviews

MAX_REVIEW_BYTES = MEBIBYTE
ANY_VERSION = "*"
_BLANK = msgspec.json.encode(Review())
_RECORD, _REVIEW = OUTCOME


class VersionedReview(msgspec.Struct):
    review: Review
    version: str


def check_review_size(size: int) -> None:
    if size > MAX_REVIEW_BYTES:
        raise TooLarge("body_too_large", f"A review may have {MAX_REVIEW_BYTES:,} bytes.")


def get_review(ledger: Ledger, caller: Caller, batch_id: str, position: int) -> VersionedReview:
    with ledger.read() as db:
        stored = _of_result(db, caller, batch_id, position, _REVIEW) or _BLANK
    return VersionedReview(msgspec.json.decode(stored, type=Review), _version(stored))


def set_review(
    ledger: Ledger, caller: Caller, batch_id: str, position: int, review: Review, seen: str | None
) -> VersionedReview:
    """Replaces the version that the caller has `seen`. With None, that is the blank review."""
    content = msgspec.json.encode(review)
    check_review_size(len(content))
    with ledger.read() as db:
        record = _of_result(db, caller, batch_id, position, _RECORD)
    check_review(msgspec.json.decode(record, type=Result), review)
    with ledger.write(grows=content != _BLANK) as db:
        lock_batch(db, batch_id)
        # Read again under the lock: it may have been erased, or reviewed, meanwhile.
        stored = _of_result(db, caller, batch_id, position, _REVIEW) or _BLANK
        # A call that is repeated after its reply was lost finds its own review.
        if stored != content and (seen or _version(_BLANK)) not in (_version(stored), ANY_VERSION):
            raise Outdated(
                "review_changed",
                "The review is not at the version that you gave: it was saved elsewhere. "
                "Read it, and make your change to that.",
            )
        place = {"batch_id": batch_id, "position": position}
        db.execute(reviews.delete().filter_by(**place))
        if content != _BLANK:
            db.execute(reviews.insert(), place | {"review": content})
    return VersionedReview(review, _version(content))


def _version(content: bytes) -> str:
    """Of the content, since a counter would give its numbers again after a backup is restored."""
    return hashlib.sha256(content).hexdigest()[:16]


def _of_result(db: sa.Connection, caller: Caller, batch_id: str, position: int, column: Any) -> Any:
    find_batch(db, caller, batch_id)
    there = pairs.c.position == sa.literal(position, sa.BigInteger)
    row = db.execute(sa.select(pairs.c.state, column).where(pairs.c.batch_id == batch_id, there))
    state, value = row.first() or (None, None)
    if not state:
        raise NotFound("pair_not_found", "The batch has no pair at this position.")
    if state != "succeeded":
        raise Conflict("no_result", f"This pair has no result to review: its state is {state}.")
    return value
