"""Each batch's own expiry, names to search by, and the journal of erasures.

Batches get no expiry, since the ledger never knew which one their gateway had promised. Ids that
uploads made from names are set apart, so that erasure neither goes by them nor keeps them.
"""

import hashlib
import re
from collections.abc import Iterator
from typing import Any

import msgspec
import sqlalchemy as sa
from alembic import op

revision = "0002"
down_revision = "0001"

_FROM_NAME = "name:"
_NAMED_PAIR = re.compile(rb"(?!\d+-\d-\d$).+-\d-\d")

_pairs = sa.table(
    "pairs", *map(sa.column, ("batch_id", "position", "state", "pair_id", "student_digest"))
)
_pairs.append_column(sa.column("record", sa.LargeBinary))


class _Record(msgspec.Struct):
    id: str
    student_id: str | None = None
    metadata: dict[str, Any] | None = None


class _Origin(msgspec.Struct):
    student: str
    drafts: tuple[int, int]
    lms_id: str = ""
    old_files: list[str] = []
    new_files: list[str] = []


def upgrade() -> None:
    op.add_column("deployment", sa.Column("probe", sa.LargeBinary(), nullable=True))
    op.add_column("tenants", sa.Column("webhook_paused_until", sa.Double(), nullable=True))
    op.add_column("batches", sa.Column("keep_seconds", sa.Double(), nullable=True))
    op.drop_index("batches_by_end", "batches")
    op.create_index("batches_by_end", "batches", ["finished_at", "keep_seconds"])
    op.drop_index("pairs_by_student", "pairs")
    op.create_index("pairs_by_student", "pairs", ["student_digest", "batch_id", "position"])
    op.create_table(
        "erasures",
        sa.Column("batch_id", sa.Text(), nullable=False),
        sa.Column("position", sa.Integer(), nullable=False),
        sa.Column("erased_at", sa.Double(), nullable=False),
        sa.PrimaryKeyConstraint("batch_id", "position"),
    )
    names = op.create_table(
        "names",
        sa.Column("batch_id", sa.Text(), nullable=False),
        sa.Column("padding", sa.LargeBinary(), nullable=False),
        sa.Column("packed", sa.LargeBinary(), nullable=False),
        sa.ForeignKeyConstraint(["batch_id"], ["batches.id"], ondelete="CASCADE"),
        sa.PrimaryKeyConstraint("batch_id"),
    )
    db = op.get_bind()
    is_sqlite = db.dialect.name == "sqlite"
    had_names = False
    for batch_id, total in db.execute(sa.text("SELECT id, total FROM batches")).all():
        rows = list(_read(db, batch_id, total))
        packed = msgspec.msgpack.encode([_name(row, record) for row, record in rows])
        padding = bytes(4096 if is_sqlite else 0)
        db.execute(names.insert(), {"batch_id": batch_id, "padding": padding, "packed": packed})
        if any(_origin(record) for _, record in rows):
            for row, record in rows:
                if changes := _set_apart(row, record):
                    here = (_pairs.c.batch_id == batch_id) & (_pairs.c.position == row.position)
                    db.execute(_pairs.update().where(here).values(changes))
                    had_names = True
    if had_names and is_sqlite:
        # The old table's pages may hold stray copies of those ids. Dropping it zeroes them.
        with op.batch_alter_table("pairs", recreate="always"):
            pass


def _read(db: sa.Connection, batch_id: str, total: int) -> Iterator[tuple[Any, _Record]]:
    own = sa.select(_pairs).where(_pairs.c.batch_id == batch_id).order_by(_pairs.c.position)
    for start in range(0, total, 32):
        for row in db.execute(own.where(_pairs.c.position.between(start, start + 31))).all():
            yield _Row(row.position, row.state), msgspec.json.decode(row.record, type=_Record)


class _Row(msgspec.Struct):
    position: int
    state: str


def _name(row: _Row, record: _Record) -> str:
    name = (record.metadata or {}).get("student")
    name = name if name and isinstance(name, str) else record.student_id or record.id
    return "" if row.state == "erased" else name[:200]


def _origin(record: _Record) -> _Origin | None:
    """Only of a pair whose ids Redraft made."""
    try:
        origin = msgspec.convert(record.metadata, _Origin)
    except msgspec.ValidationError:
        return None
    first, second = origin.drafts
    return origin if record.id == f"{record.student_id}-{first}-{second}" else None


def _set_apart(row: _Row, record: _Record) -> dict[str, Any]:
    changes: dict[str, Any] = {}
    has_named_id = _NAMED_PAIR.fullmatch(record.id.encode())
    if row.state == "erased" and has_named_id:
        error = {"code": "erased", "message": "This pair was erased on request."}
        pair_id = f"erased-{row.position + 1}"
        erased = msgspec.json.encode({"id": pair_id, "error": error})
        return {"pair_id": pair_id.encode(), "record": erased}
    if origin := _origin(record):
        if is_name := _is_name(record.student_id or "", origin):
            changes["student_digest"] = _marked(record.student_id or "")
        if is_name or has_named_id:
            changes["pair_id"] = _marked(record.id).encode()
    return changes


def _is_name(student_id: str, origin: _Origin) -> bool:
    """As opposed to the LMS's user id, or one that a mapping file gave."""
    if student_id == origin.lms_id:
        return student_id.startswith("anon_")
    name = student_id.removesuffix(f" ({origin.lms_id})").casefold()
    sources = [origin.student, *origin.old_files, *origin.new_files]
    return any(name in source.casefold() for source in sources)


def _marked(text: str) -> str:
    return _FROM_NAME + hashlib.sha256(text.encode()).hexdigest()
