"""A finished batch's outcomes student by student, in whatever order its pairs were sent."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

import sqlalchemy as sa

from redraft_jobs.batches import deleted_meanwhile
from redraft_jobs.ledger import Ledger, sliced
from redraft_jobs.stored_outcomes import OUTCOME, OUTCOME_BYTES, outcome_json
from redraft_jobs.tables import pairs

_PLACES = sa.select(*pairs.c["position", "student_digest", "state"])
_PLACES_AT_ONCE = 500
_PORTFOLIOS_AT_ONCE = 32


class StoredPortfolio(NamedTuple):
    # One student's JSON outcomes, by position.
    records: dict[int, bytes]
    # Of the batch's erased positions, at least those next to these.
    erased: set[int]


def read_portfolios(
    ledger: Ledger, batch_id: str, total: int, most_pairs: int
) -> Iterator[StoredPortfolio]:
    """Every pair once. One that has no student is alone."""
    erased = set()
    students = defaultdict(list)
    sized = _PLACES.add_columns(OUTCOME_BYTES)
    for start in range(0, total, _PLACES_AT_ONCE):
        for row in _rows(ledger, batch_id, sized, range(start, total)[:_PLACES_AT_ONCE]):
            students[row.student_digest or row.position].append(row)
            if row.state == "erased":
                erased.add(row.position)
    groups = [group for own in students.values() for group in _cut(own, most_pairs)]
    for start in range(0, len(groups), _PORTFOLIOS_AT_ONCE):
        next_ones = groups[start : start + _PORTFOLIOS_AT_ONCE]
        for some in sliced(next_ones, lambda group: sum(row.size for row in group)):
            records = _records(ledger, batch_id, [row.position for own in some for row in own])
            for own in some:
                yield StoredPortfolio({row.position: records[row.position] for row in own}, erased)


def read_portfolio(
    ledger: Ledger, batch_id: str, position: int, most_pairs: int
) -> StoredPortfolio:
    """The one that holds this position, at a cost that the rest of the batch does not change."""
    positions, erased = [position], set()
    (there,) = _rows(ledger, batch_id, _PLACES, positions)
    if there.student_digest:
        own = sa.select(pairs.c.position).filter_by(
            student_digest=there.student_digest, batch_id=batch_id
        )
        with ledger.read() as db:
            groups = _cut(db.scalars(own.order_by(pairs.c.position)).all(), most_pairs)
            positions = next((list(group) for group in groups if position in group), positions)
            beside = pairs.c.position.in_([at + step for at in positions for step in (-1, 1)])
            gone = sa.select(pairs.c.position).filter_by(batch_id=batch_id, state="erased")
            erased = set(db.scalars(gone.where(beside)))
    return StoredPortfolio(_records(ledger, batch_id, positions), erased)


def _cut(own: Sequence[Any], most: int) -> list[Sequence[Any]]:
    return [own[start : start + most] for start in range(0, len(own), most)]


def _records(ledger: Ledger, batch_id: str, positions: Sequence[int]) -> dict[int, bytes]:
    wanted = sa.select(pairs.c.position, *OUTCOME)
    return {row.position: outcome_json(row) for row in _rows(ledger, batch_id, wanted, positions)}


def _rows(ledger: Ledger, batch_id: str, wanted: Any, positions: Sequence[int]) -> Sequence[Any]:
    there = wanted.filter_by(batch_id=batch_id).where(pairs.c.position.in_(positions))
    with ledger.read() as db:
        rows = db.execute(there.order_by(pairs.c.position)).all()
    if len(rows) < len(positions):
        raise deleted_meanwhile()
    return rows
