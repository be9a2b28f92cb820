"""Parsing request bodies in bounded memory, whatever they hold."""

import json
from contextvars import ContextVar
from typing import IO, Any, TypeVar

import msgspec
from msgspec import Raw, Struct

from redraft_core.errors import InputError
from redraft_core.limits import MAX_COMMENT_CHARACTERS, MAX_COMMENTS, MAX_DRAFT_CHARACTERS
from redraft_core.records import Comment, Failure, Notice, Pair, Review
from redraft_jobs.admission import MAX_METADATA_BYTES, check_metadata
from redraft_jobs.settings import MEBIBYTE, Settings
from redraft_jobs.submission import Submission, pair_limit, too_many_pairs

# A character may take twelve bytes, as two \u escapes.
MAX_PAIR_BYTES = 12 * (2 * MAX_DRAFT_CHARACTERS + MAX_COMMENT_CHARACTERS) + MEBIBYTE
# Generous, so that comments past their limits fail their own pair only.
_MAX_COMMENTS_BYTES = 2 * MEBIBYTE
_MOST_COMMENTS_READ = 16 * MAX_COMMENTS

# msgspec rejects a whole document for half a surrogate pair, which an LMS makes by cutting an emoji
# in two. These escapes are disguised, by bytes that UTF-8 never uses, until their field is read.
_DISGUISES = {b"\\ud": b"\\/\xfe", b"\\uD": b"\\/\xff"}
_NULL = Raw(b"null")
_room_for_pairs: ContextVar[int] = ContextVar("room_for_pairs")

T = TypeVar("T")


class _NoRoom(Exception):
    pass


class _RawPair(Struct, forbid_unknown_fields=True):
    """Fields stay unparsed slices of the body, so that no small body becomes a huge object."""

    old: Raw
    new: Raw
    id: Raw = _NULL
    student_id: Raw = _NULL
    metadata: Raw = _NULL
    comments: Raw = _NULL


class _RawComment(Struct, forbid_unknown_fields=True):
    text: Raw
    start: int | None = None
    end: int | None = None
    author: Raw = _NULL


class _CountedPair(_RawPair):
    """In a batch, an `error` may stand in place of the drafts."""

    old: Raw = _NULL
    new: Raw = _NULL
    error: Raw = _NULL

    def __post_init__(self) -> None:
        if not (room := _room_for_pairs.get()):
            raise _NoRoom
        _room_for_pairs.set(room - 1)


class _RawBatch(Struct, forbid_unknown_fields=True):
    pairs: list[_CountedPair]
    metadata: Raw = _NULL
    reference: Raw = _NULL


class _RawSearch(Struct, forbid_unknown_fields=True):
    name: Raw
    cursor: Raw = _NULL


class _RawRename(Struct, forbid_unknown_fields=True):
    title: Raw


def parse_title(body: IO[bytes]) -> str:
    return _field(_outline(body, _RawRename).title, "title", b'"', "a string", optional=False)


def parse_search(body: IO[bytes]) -> tuple[str, str | None]:
    """The name and the cursor."""
    raw = _outline(body, _RawSearch)
    name = _field(raw.name, "name", b'"', "a string", optional=False)
    return name, _field(raw.cursor, "cursor", b'"', "a string", optional=True)


def parse_review(body: IO[bytes]) -> Review:
    body.seek(0)
    return _decode(body.read(), Review)


def parse_pair(body: IO[bytes]) -> Pair:
    return _pair(_outline(body, _RawPair), "", default_id="pair")


def parse_batch(body: IO[bytes], settings: Settings) -> Submission:
    """Its pairs are parsed one at a time."""
    _room_for_pairs.set(pair_limit(settings))
    try:
        batch = _outline(body, _RawBatch)
    except _NoRoom:
        raise too_many_pairs(settings) from None
    pairs = (_item(raw, f"pairs[{at}].") for at, raw in enumerate(batch.pairs))
    reference = _field(batch.reference, "reference", b'"', "a string", optional=True)
    return Submission(pairs, parse_metadata(batch.metadata, "metadata"), reference)


def parse_metadata(raw: Raw | bytes, field: str) -> dict[str, Any] | None:
    # Generous, so that metadata a little too long fails its own pair only.
    if len(raw) > 16 * MAX_METADATA_BYTES:
        raise _invalid(f"{field} may have {MAX_METADATA_BYTES:,} bytes")
    return _field(raw, field, b"{", "an object", optional=True)


def check_comment_count(count: int, field: str) -> None:
    if count > _MOST_COMMENTS_READ:
        raise _invalid(f"{field} may have {MAX_COMMENTS:,} entries")


def _outline(spool: IO[bytes], shape: type[T]) -> T:
    spool.seek(0)
    body = spool.read()
    if b"\xfe" in body or b"\xff" in body:
        raise _invalid("The body is not UTF-8")
    for escape, disguise in _DISGUISES.items():
        body = body.replace(escape, disguise)
    return _decode(body, shape)


def _decode(content: Raw | bytes, shape: type[T], name: str = "The body") -> T:
    try:
        return msgspec.json.decode(content, type=shape)
    except (ValueError, msgspec.DecodeError) as error:
        # These messages give a position, a path or a field's name, never its text.
        raise _invalid(f"{name} is unusable: {str(error)[:300]}") from None
    except RecursionError:
        raise _invalid(f"{name} is nested too deeply") from None


def _item(raw: _CountedPair, where: str) -> Pair | Failure:
    drafts = [field for field in ("old", "new") if getattr(raw, field) != _NULL]
    if len(drafts) != (2 if raw.error == _NULL else 0):
        raise _invalid(f"{where[:-1]} needs `old` and `new`, or else `error` in their place")
    if drafts:
        return _pair(raw, where)
    raw.old = raw.new = Raw(b'""')
    pair = _pair(raw, where)
    return Failure(pair.id, _notice(raw.error, where + "error"), pair.student_id, pair.metadata)


def _notice(raw: Raw, field: str) -> Notice:
    given = parse_metadata(raw, field)
    check_metadata(field, given)
    try:
        notice = msgspec.convert(given, Notice)
    except msgspec.ValidationError:
        raise _invalid(f"{field} needs `code` and `message`, both strings") from None
    if notice.code == "erased":
        raise _invalid(f"{field}.code cannot be `erased`: leave the pair out")
    return notice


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
        comments=_comments(raw.comments, where + "comments"),
    )


def _comments(raw: Raw, field: str) -> list[Comment]:
    def text(raw: Raw, name: str, optional: bool) -> str:
        return _field(raw, field + name, b'"', "a string", optional) or ""

    if raw == _NULL:
        return []
    if len(raw) > _MAX_COMMENTS_BYTES:
        raise _invalid(f"{field} may have {MAX_COMMENT_CHARACTERS:,} characters")
    listed = _decode(raw, list[_RawComment], field)
    check_comment_count(len(listed), field)
    return [
        Comment(
            text(each.text, f"[{at}].text", optional=False),
            each.start,
            each.end,
            text(each.author, f"[{at}].author", optional=True),
        )
        for at, each in enumerate(listed)
    ]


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
