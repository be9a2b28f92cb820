"""A pair's outcome as it is read back: the model's record, with the teacher's review beside it."""

from typing import Any

import sqlalchemy as sa

from redraft_jobs.tables import pairs, reviews

_REVIEW = (
    sa.select(reviews.c.review)
    .where(reviews.c.batch_id == pairs.c.batch_id, reviews.c.position == pairs.c.position)
    .correlate(pairs)
)

# Columns to select from `pairs`.
OUTCOME = (pairs.c.record, _REVIEW.scalar_subquery().label("review"))
OUTCOME_BYTES = (
    sa.func.length(pairs.c.record)
    + sa.func.coalesce(
        _REVIEW.with_only_columns(sa.func.length(reviews.c.review)).scalar_subquery(), 0
    )
).label("size")


def outcome_json(row: Any) -> bytes:
    """Of a row with the columns of `OUTCOME`. The record's own bytes stay as they were stored."""
    return b'%b,"review":%b}' % (row.record[:-1], row.review) if row.review else row.record
