"""The ledger's schema. A change here needs a revision in migrations/versions."""

from typing import Any

import sqlalchemy as sa
from sqlalchemy.ext.compiler import compiles
from sqlalchemy.sql.functions import FunctionElement

SQLITE_PAGE_BYTES = 4096
# Starts a `student_digest` or `pair_id` that stands for an id which an upload once made from a
# name. The id's digest follows.
FROM_NAME = "name:"
# An erasure's `position` where the batch itself was deleted.
WHOLE_BATCH = -1


class Now(FunctionElement[float]):
    """Unix time by the database's clock, the only one that all hosts agree on."""

    type = sa.Double()
    inherit_cache = True


@compiles(Now, "sqlite")
def _sqlite_now(*_: Any, **__: Any) -> str:
    return "((julianday('now') - 2440587.5) * 86400.0)"


@compiles(Now, "postgresql")
def _postgresql_now(*_: Any, **__: Any) -> str:
    return "date_part('epoch', statement_timestamp())"


def _padding() -> sa.Column[bytes]:
    """Pushes a row's later columns out of SQLite's b-tree pages, onto overflow pages.

    `secure_delete` zeroes those in full, while rebalancing leaves stray copies of a row's first
    bytes in b-tree pages.
    """

    def filler(context: Any) -> bytes:
        return bytes(SQLITE_PAGE_BYTES if context.dialect.name == "sqlite" else 0)

    return sa.Column("padding", sa.LargeBinary, nullable=False, default=filler)


def _owned_by(owner: str) -> sa.ForeignKey:
    return sa.ForeignKey(owner, ondelete="CASCADE")


_Serial = sa.BigInteger().with_variant(sa.Integer, "sqlite")

metadata = sa.MetaData()

deployment = sa.Table(
    "deployment",
    metadata,
    sa.Column("stage_secret", sa.Text, primary_key=True),
    # Written only to see that writing works.
    sa.Column("probe", sa.LargeBinary),
)

tenants = sa.Table(
    "tenants",
    metadata,
    sa.Column("name", sa.Text, primary_key=True),
    sa.Column("webhook_url", sa.Text),
    sa.Column("webhook_secret", sa.Text),
    # The turn of the last chunk that it submitted.
    sa.Column("last_turn", sa.BigInteger),
    # Until when its endpoint asked to be left alone.
    sa.Column("webhook_paused_until", sa.Double),
)

api_keys = sa.Table(
    "api_keys",
    metadata,
    sa.Column("id", sa.Text, primary_key=True),
    sa.Column("digest", sa.Text, nullable=False, unique=True),
    sa.Column("tenant", sa.Text, _owned_by("tenants.name"), nullable=False),
    sa.Column("created_at", sa.Double, nullable=False),
    sa.Column("revoked_at", sa.Double),
    # Null: the tenant's own.
    sa.Column("teacher", sa.Text),
    # Parted by spaces.
    sa.Column("scopes", sa.Text, nullable=False, server_default="submit read erase"),
)

batches = sa.Table(
    "batches",
    metadata,
    sa.Column("id", sa.Text, primary_key=True),
    sa.Column("tenant", sa.Text, _owned_by("tenants.name"), nullable=False),
    sa.Column("status", sa.Text, nullable=False),
    sa.Column("total", sa.Integer, nullable=False),
    sa.Column("succeeded", sa.Integer, nullable=False),
    sa.Column("failed", sa.Integer, nullable=False),
    sa.Column("created_at", sa.Double, nullable=False),
    sa.Column("finished_at", sa.Double),
    sa.Column("idempotency_digest", sa.Text),
    sa.Column("request_digest", sa.Text),
    _padding(),
    sa.Column("metadata", sa.LargeBinary),
    # How long after its end it is erased. Null: never.
    sa.Column("keep_seconds", sa.Double),
    # Null: the tenant's own.
    sa.Column("teacher", sa.Text),
    # The index holds a digest, since SQLite leaves stray copies of what an index held.
    sa.Column("reference", sa.Text),
    sa.Column("reference_digest", sa.Text),
    # Of the call that submitted it.
    sa.Column("request_id", sa.Text),
    sa.Column("traceparent", sa.Text),
    sa.Index("batches_by_tenant", "tenant", "id"),
    sa.Index("batches_by_teacher", "tenant", "teacher", "id"),
    sa.Index("batches_by_reference", "tenant", "reference_digest", "id"),
    sa.Index("batches_by_status", "tenant", "status", "id"),
    sa.Index("batches_by_end", "finished_at", "keep_seconds"),
    sa.Index("batches_by_idempotency", "tenant", "idempotency_digest", unique=True),
)

pairs = sa.Table(
    "pairs",
    metadata,
    sa.Column("batch_id", sa.Text, _owned_by("batches.id"), primary_key=True),
    sa.Column("position", sa.Integer, primary_key=True),
    # pending, succeeded, failed or erased.
    sa.Column("state", sa.Text, nullable=False),
    # Bytes, because PostgreSQL's text refuses NUL.
    sa.Column("pair_id", sa.LargeBinary, nullable=False),
    sa.Column("student_digest", sa.Text),
    _padding(),
    # JSON: the pair while it is pending, then its outcome.
    sa.Column("record", sa.LargeBinary, nullable=False),
    sa.Index("pairs_by_student", "student_digest", "batch_id", "position"),
)

# A teacher's corrections of a pair's result, as JSON. One that corrects nothing has no row.
reviews = sa.Table(
    "reviews",
    metadata,
    sa.Column("batch_id", sa.Text, _owned_by("batches.id"), primary_key=True),
    sa.Column("position", sa.Integer, primary_key=True),
    _padding(),
    sa.Column("review", sa.LargeBinary, nullable=False),
)

# A batch's students' names by position, to search without reading its essays.
names = sa.Table(
    "names",
    metadata,
    sa.Column("batch_id", sa.Text, _owned_by("batches.id"), primary_key=True),
    _padding(),
    sa.Column("packed", sa.LargeBinary, nullable=False),
)

# What to erase again after a backup is restored.
erasures = sa.Table(
    "erasures",
    metadata,
    sa.Column("batch_id", sa.Text, primary_key=True),
    sa.Column("position", sa.Integer, primary_key=True),
    sa.Column("erased_at", sa.Double, nullable=False, default=Now()),
)

# The pending pairs in a range of a batch's positions. The row is gone once they are done.
chunks = sa.Table(
    "chunks",
    metadata,
    sa.Column("id", _Serial, primary_key=True),
    sa.Column("batch_id", sa.Text, _owned_by("batches.id"), nullable=False),
    sa.Column("tenant", sa.Text, nullable=False),
    sa.Column("first", sa.Integer, nullable=False),
    sa.Column("last", sa.Integer, nullable=False),
    sa.Column("size", sa.Integer, nullable=False),
    # The chunk's place in the fair order that every stage serves.
    sa.Column("turn", sa.BigInteger, nullable=False),
    sa.Column("stage", sa.Text, nullable=False),
    # The model and release that the aligner used, and so the later stages must.
    sa.Column("edition", sa.Text),
    sa.Column("attempt", sa.Integer, nullable=False, default=0),
    sa.Column("crashes", sa.Integer, nullable=False, default=0),
    sa.Column("ready_at", sa.Double, nullable=False, default=Now()),
    sa.Column("leased_until", sa.Double),
    sa.Index("chunks_by_stage", "stage", "turn", "id"),
    sa.Index("chunks_by_batch", "batch_id"),
    sa.Index("chunks_by_tenant", "tenant", "turn"),
    sa.Index("chunks_by_lease", "leased_until", sqlite_where=sa.text("leased_until IS NOT NULL")),
    # A reused id would let a late worker commit to another's chunk.
    sqlite_autoincrement=True,
)

# What the last stage made of a chunk, apart from the row that leases keep rewriting.
handoffs = sa.Table(
    "handoffs",
    metadata,
    sa.Column("chunk_id", _Serial, _owned_by("chunks.id"), primary_key=True, autoincrement=False),
    _padding(),
    sa.Column("packed", sa.LargeBinary, nullable=False),
)

workers = sa.Table(
    "workers",
    metadata,
    sa.Column("id", sa.Text, primary_key=True),
    sa.Column("stage", sa.Text, primary_key=True),
    sa.Column("edition", sa.Text, nullable=False),
    sa.Column("address", sa.Text, nullable=False),
    # How many chunks it can work on at once.
    sa.Column("capacity", sa.Integer, nullable=False),
    # The share of the time since its last heartbeat that its stage ran.
    sa.Column("utilization", sa.Double, nullable=False),
    sa.Column("alive_until", sa.Double, nullable=False),
    # The part of `utilization` that went to single requests.
    sa.Column("request_utilization", sa.Double, nullable=False, server_default="0"),
)

# What each stage has done since the ledger began. It names no batch, so erasure leaves it alone.
stage_totals = sa.Table(
    "stage_totals",
    metadata,
    sa.Column("stage", sa.Text, primary_key=True),
    sa.Column("pairs_done", sa.BigInteger, nullable=False, default=0),
    sa.Column("pairs_failed", sa.BigInteger, nullable=False, default=0),
    sa.Column("leases_lost", sa.BigInteger, nullable=False, default=0),
    # Sums in which older chunks fade. Their ratio is a worker's seconds a pair.
    sa.Column("recent_seconds", sa.Double, nullable=False, default=0),
    sa.Column("recent_pairs", sa.Double, nullable=False, default=0),
)

# When a stage last needed so many workers.
demand = sa.Table(
    "demand",
    metadata,
    sa.Column("stage", sa.Text, primary_key=True),
    sa.Column("workers", sa.Integer, primary_key=True, autoincrement=False),
    sa.Column("needed_at", sa.Double, nullable=False),
)

# Webhooks still to be sent.
deliveries = sa.Table(
    "deliveries",
    metadata,
    sa.Column("id", sa.Text, primary_key=True),
    sa.Column("tenant", sa.Text, _owned_by("tenants.name"), nullable=False),
    sa.Column("batch_id", sa.Text, nullable=False),
    sa.Column("event", sa.Text, nullable=False),
    sa.Column("created_at", sa.Double, nullable=False, default=Now()),
    sa.Column("attempts", sa.Integer, nullable=False, default=0),
    sa.Column("due_at", sa.Double, nullable=False, default=Now()),
    sa.Index("deliveries_by_time", "due_at"),
)
