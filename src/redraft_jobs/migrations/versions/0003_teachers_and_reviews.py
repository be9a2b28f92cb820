"""Keys' scopes and teachers, reviews, batches' references and traces, and what scaling reads.

The keys so far keep every scope, and they and their batches stay the tenant's own.
"""

import sqlalchemy as sa
from alembic import op

revision = "0003"
down_revision = "0002"


def upgrade() -> None:
    op.add_column("api_keys", sa.Column("teacher", sa.Text(), nullable=True))
    op.add_column(
        "api_keys",
        sa.Column("scopes", sa.Text(), nullable=False, server_default="submit read erase"),
    )
    for column in ("teacher", "reference", "reference_digest", "request_id", "traceparent"):
        op.add_column("batches", sa.Column(column, sa.Text(), nullable=True))
    op.create_index("batches_by_teacher", "batches", ["tenant", "teacher", "id"])
    op.create_index("batches_by_reference", "batches", ["tenant", "reference_digest", "id"])
    op.create_index("batches_by_status", "batches", ["tenant", "status", "id"])
    op.create_table(
        "reviews",
        sa.Column("batch_id", sa.Text(), nullable=False),
        sa.Column("position", sa.Integer(), nullable=False),
        sa.Column("padding", sa.LargeBinary(), nullable=False),
        sa.Column("review", sa.LargeBinary(), nullable=False),
        sa.ForeignKeyConstraint(["batch_id"], ["batches.id"], ondelete="CASCADE"),
        sa.PrimaryKeyConstraint("batch_id", "position"),
    )
    op.add_column(
        "workers", sa.Column("request_utilization", sa.Double(), nullable=False, server_default="0")
    )
    op.create_table(
        "stage_totals",
        sa.Column("stage", sa.Text(), nullable=False),
        sa.Column("pairs_done", sa.BigInteger(), nullable=False),
        sa.Column("pairs_failed", sa.BigInteger(), nullable=False),
        sa.Column("leases_lost", sa.BigInteger(), nullable=False),
        sa.Column("recent_seconds", sa.Double(), nullable=False),
        sa.Column("recent_pairs", sa.Double(), nullable=False),
        sa.PrimaryKeyConstraint("stage"),
    )
    op.create_table(
        "demand",
        sa.Column("stage", sa.Text(), nullable=False),
        sa.Column("workers", sa.Integer(), nullable=False, autoincrement=False),
        sa.Column("needed_at", sa.Double(), nullable=False),
        sa.PrimaryKeyConstraint("stage", "workers"),
    )
