"""Reading request bodies in bounded memory, whatever they hold."""

import json
import tempfile
from collections.abc import AsyncIterator, Iterator
from contextlib import asynccontextmanager
from contextvars import ContextVar
from typing import IO, Any, TypeVar

import msgspec
from fastapi import Request
from msgspec import Raw, Struct

from redraft_core.errors import InputError
from redraft_core.limits import MAX_DRAFT_CHARACTERS
from redraft_core.records import Pair
from redraft_jobs.admission import MAX_METADATA_BYTES
from redraft_jobs.errors import TooLarge
from redraft_jobs.settings import MEBIBYTE, Settings
from redraft_jobs.submission import pair_limit, too_many_pairs

# A character may take twelve bytes, as two \u escapes.
MAX_PAIR_BYTES = 2 * 12 * MAX_DRAFT_CHARACTERS + MEBIBYTE
SMALL_BODY_BYTES = MEBIBYTE

# msgspec rejects a whole document for half a surrogate pair, which an LMS makes by cutting an emoji
# in two. These escapes are disguised, by bytes that UTF-8 never uses, until their field is read.
_DISGUISES = {b"\\ud": b"\\/\xfe", b"\\uD": b"\\/\xff"}
_NULL = Raw(b"null")
_room_for_pairs: ContextVar[int] = ContextVar("room_for_pairs")

T = TypeVar("T")


@asynccontextmanager
async def spooled_body(request: Request, limit: int) -> AsyncIterator[IO[bytes]]:
    """The body, positioned at its end. A large one waits in a file that has no name."""
    too_large = TooLarge("body_too_large", f"This request's body may have {limit:,} bytes.")
    if int(request.headers.get("content-length", 0)) > limit:
        raise too_large
    with tempfile.SpooledTemporaryFile(SMALL_BODY_BYTES) as spool:
        async for piece in request.stream():
            if spool.tell() + len(piece) > limit:
                raise too_large
            spool.write(piece)
        yield spool


class _NoRoom(Exception):
    pass


class _RawPair(Struct):
    """Fields stay unparsed slices of the body, so that no small body becomes a huge object."""

    old: Raw
    new: Raw
    id: Raw = _NULL
    student_id: Raw = _NULL
    metadata: Raw = _NULL


class _CountedPair(_RawPair):
    def __post_init__(self) -> None:
        if not (room := _room_for_pairs.get()):
            raise _NoRoom
        _room_for_pairs.set(room - 1)


class _RawBatch(Struct):
    pairs: list[_CountedPair]
    metadata: Raw = _NULL


def parse_pair(body: IO[bytes]) -> Pair:
    return _pair(_outline(body, _RawPair), "", default_id="pair")


def parse_batch(
    body: IO[bytes], settings: Settings
) -> tuple[Iterator[Pair], dict[str, Any] | None]:
    """The pairs, parsed one at a time, and the batch's metadata."""
    _room_for_pairs.set(pair_limit(settings))
    try:
        batch = _outline(body, _RawBatch)
    except _NoRoom:
        raise too_many_pairs(settings) from None
    pairs = (_pair(raw, f"pairs[{at}].") for at, raw in enumerate(batch.pairs))
    return pairs, parse_metadata(batch.metadata, "metadata")


def parse_metadata(raw: Raw | bytes, field: str) -> dict[str, Any] | None:
    # Generous, so that metadata a little too long fails its own pair only.
    if len(raw) > 16 * MAX_METADATA_BYTES:
        raise _invalid(f"{field} may have {MAX_METADATA_BYTES:,} bytes")
    return _field(raw, field, b"{", "an object", optional=True)


def _outline(spool: IO[bytes], shape: type[T]) -> T:
    spool.seek(0)
    body = spool.read()
    if b"\xfe" in body or b"\xff" in body:
        raise _invalid("The body is not UTF-8")
    for escape, disguise in _DISGUISES.items():
        body = body.replace(escape, disguise)
    try:
        return msgspec.json.decode(body, type=shape)
    except (ValueError, msgspec.DecodeError) as error:
        # These messages give a position or a path, never the text.
        raise _invalid(f"The body is unusable: {error}") from None
    except RecursionError:
        raise _invalid("The body is nested too deeply") from None


def _pair(raw: _RawPair, where: str, default_id: str | None = None) -> Pair:
    def text(field: str, optional: bool = False) -> Any:
        return _field(getattr(raw, field), where + field, b'"', "a string", optional)

    pair_id = text("id", optional=default_id is not None)
    return Pair(
        id=pair_id if pair_id is not None else str(default_id),
        old=text("old"),
        new=text("new"),
        student_id=text("student_id", optional=True),
        metadata=parse_metadata(raw.metadata, where + "metadata"),
    )


def _field(raw: Raw | bytes, field: str, opener: bytes, kind: str, optional: bool) -> Any:
    content = bytes(raw)
    if optional and content == b"null":
        return None
    if not content.startswith(opener):
        raise _invalid(f"{field} must be {kind}")
    for escape, disguise in _DISGUISES.items():
        content = content.replace(disguise, escape)
    try:
        return json.loads(content.decode())
    except (ValueError, RecursionError):
        raise _invalid(f"{field} is not usable JSON in UTF-8") from None


def _invalid(cause: str) -> InputError:
    return InputError("invalid_request", f"{cause}.")
