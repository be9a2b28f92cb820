"""Finding a student's pairs by name, where no id is known to erase them by."""

import unicodedata
from collections.abc import Callable, Collection, Iterator, Sequence
from datetime import datetime
from itertools import islice
from typing import Any

import msgspec
import sqlalchemy as sa

from redraft_core.errors import InputError
from redraft_core.records import Failure, Pair
from redraft_jobs.access import Caller
from redraft_jobs.batches import VISIBLE, is_batch_id, moment
from redraft_jobs.ledger import Ledger
from redraft_jobs.tables import batches, names, pairs

MAX_NAME_CHARACTERS = 200
MATCHES_A_PAGE = 50
_BATCHES_AT_ONCE = 50
_OPENING_CHARACTERS = 120


class Match(msgspec.Struct):
    """`opening` is the start of the earlier draft, which tells namesakes apart."""

    batch_id: str
    position: int
    id: str
    student: str
    student_id: str | None
    opening: str
    title: str | None
    created_at: datetime
    metadata: dict[str, Any] | None


class MatchPage(msgspec.Struct):
    pairs: list[Match]
    next_cursor: str | None


class _Stored(msgspec.Struct):
    id: str
    old: str = ""
    student_id: str | None = None
    metadata: dict[str, Any] | None = None


def name_of(item: Pair | Failure) -> str:
    """What the reports call this pair's student."""
    name = (item.metadata or {}).get("student")
    name = name if name and isinstance(name, str) else item.student_id or item.id
    return name[:MAX_NAME_CHARACTERS]


def store_names(db: sa.Connection, batch_id: str, in_order: Sequence[str]) -> None:
    db.execute(names.insert(), {"batch_id": batch_id, "packed": msgspec.msgpack.encode(in_order)})


def forget_names(db: sa.Connection, batch_id: str, positions: Collection[int]) -> None:
    if packed := db.scalar(sa.select(names.c.packed).filter_by(batch_id=batch_id)):
        in_order = msgspec.msgpack.decode(packed)
        for position in positions:
            in_order[position] = ""
        change = names.update().filter_by(batch_id=batch_id)
        db.execute(change.values(packed=msgspec.msgpack.encode(in_order)))


def find_pairs(
    ledger: Ledger, caller: Caller, name: str, cursor: str | None, check: Callable[[], None]
) -> MatchPage:
    """The pairs whose student's name holds each word of `name`, newest batch first.

    `check` is called now and then, and may raise to stop the search.
    """
    words = [word for word in map(_letters, name.replace(",", " ").split()) if word]
    if not words or len(name) > MAX_NAME_CHARACTERS:
        raise InputError(
            "invalid_request",
            f"name must have a letter or digit, and at most {MAX_NAME_CHARACTERS} characters.",
        )
    hits = list(islice(_hits(ledger, caller, words, cursor, check), MATCHES_A_PAGE + 1))
    found = [match for hit in hits[:MATCHES_A_PAGE] if (match := _describe(ledger, *hit))]
    return MatchPage(found, "{}-{}".format(*hits[-1][:2]) if hits[MATCHES_A_PAGE:] else None)


def _letters(text: str) -> str:
    """Canvas writes Ana de la Cruz as delacruzana, and a teacher may type no accents."""
    return "".join(filter(str.isalnum, unicodedata.normalize("NFKD", text).casefold()))


def _hits(
    ledger: Ledger, caller: Caller, words: list[str], cursor: str | None, check: Callable[[], None]
) -> Iterator[tuple[str, int, str]]:
    first_batch, _, first = (cursor or "").partition("-")
    if cursor and not (is_batch_id(first_batch) and first.isdecimal() and len(first) < 10):
        raise InputError("invalid_request", "cursor is not a next_cursor of this service.")
    listed = sa.select(batches.c.id, names.c.packed).join(names)
    listed = listed.where(caller.sees, VISIBLE).order_by(batches.c.id.desc())
    remaining = batches.c.id <= first_batch if cursor else sa.true()
    while True:
        with ledger.read() as db:
            rows = db.execute(listed.where(remaining).limit(_BATCHES_AT_ONCE)).all()
        if not rows:
            return
        for batch_id, packed in rows:
            check()
            start = int(first) if batch_id == first_batch else 0
            for position, name in enumerate(msgspec.msgpack.decode(packed)[start:], start):
                letters = _letters(name)
                if all(word in letters for word in words):
                    yield batch_id, position, name
        remaining = batches.c.id < rows[-1].id


def _describe(ledger: Ledger, batch_id: str, position: int, name: str) -> Match | None:
    wanted = sa.select(pairs.c.record, *batches.c["created_at", "metadata"]).join(batches)
    here = (pairs.c.batch_id == batch_id) & (pairs.c.position == position)
    with ledger.read() as db:
        row = db.execute(wanted.where(here, pairs.c.state != "erased")).first()
    if not row:
        return None
    pair = msgspec.json.decode(row.record, type=_Stored)
    title = msgspec.json.decode(row.metadata or b"{}").get("title")
    return Match(
        batch_id=batch_id,
        position=position,
        id=pair.id,
        student=name,
        student_id=pair.student_id,
        opening=" ".join(pair.old.split())[:_OPENING_CHARACTERS],
        title=title if isinstance(title, str) else None,
        created_at=moment(row.created_at),
        metadata=pair.metadata,
    )
