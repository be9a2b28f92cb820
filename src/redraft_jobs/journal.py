"""The journal of erasures: which places of which batches, and nothing of what they held."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from datetime import datetime
from typing import Annotated

import msgspec
import sqlalchemy as sa

from redraft_core.errors import InputError
from redraft_jobs.batches import moment
from redraft_jobs.erasure import erase_pairs, purge
from redraft_jobs.ledger import Ledger, insert_new, sliced
from redraft_jobs.tables import WHOLE_BATCH, batches, erasures, pairs


class Entry(msgspec.Struct, forbid_unknown_fields=True):
    erased_at: Annotated[datetime, msgspec.Meta(tz=True)]
    batch_id: Annotated[str, msgspec.Meta(pattern="^b[0-9a-f]{32}$")]
    # None stands for the whole batch.
    position: Annotated[int, msgspec.Meta(ge=0, lt=1 << 31)] | None


def read_journal(ledger: Ledger) -> list[Entry]:
    with ledger.read() as db:
        rows = db.execute(sa.select(erasures).order_by(erasures.c.erased_at, *erasures.primary_key))
        return [
            Entry(moment(at), batch_id, None if position == WHOLE_BATCH else position)
            for batch_id, position, at in rows
        ]


def parse_journal(lines: Iterable[bytes], name: str) -> Iterator[Entry]:
    for number, line in enumerate(lines, 1):
        try:
            if line.strip():
                yield msgspec.json.decode(line, type=Entry)
        except (msgspec.DecodeError, UnicodeError) as error:
            raise InputError(
                "bad_journal", f"Line {number} of {name} is not an erasure: {error}."
            ) from None


def replay(ledger: Ledger, entries: Sequence[Entry]) -> int:
    """Erases again whatever has come back, and returns how many pairs that was."""
    places: dict[str, list[int]] = defaultdict(list)
    erased = 0
    with ledger.erasing():
        for some in sliced(entries, lambda _: 0):
            rows = [_row(entry) for entry in some]
            with ledger.write() as db:
                db.execute(insert_new(db, erasures), rows)
            for entry in some:
                places[entry.batch_id].append(_place(entry))
        with ledger.read() as db:
            totals = db.execute(sa.select(batches.c.id, batches.c.total)).all()
        for batch_id, total in totals:
            positions = places.get(batch_id, [])
            if WHOLE_BATCH in positions:
                purge(ledger, batch_id)
                erased += total
            else:
                for part in sliced(positions, lambda _: 0):
                    erased += erase_pairs(ledger, batch_id, pairs.c.position.in_(part))
    return erased


def _place(entry: Entry) -> int:
    return WHOLE_BATCH if entry.position is None else entry.position


def _row(entry: Entry) -> dict[str, object]:
    when = entry.erased_at.timestamp()
    return {"batch_id": entry.batch_id, "position": _place(entry), "erased_at": when}
