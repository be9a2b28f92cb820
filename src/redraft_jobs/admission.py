"""What a batch and each of its pairs must satisfy to be stored and passed between stages."""

import re

import msgspec

from redraft_core.errors import InputError
from redraft_core.limits import check_pair
from redraft_core.records import Failure, Notice, Pair

MAX_ID_CHARACTERS = 1024
MAX_METADATA_BYTES = 16_384
MAX_REFERENCE_CHARACTERS = 200

_REFERENCE = re.compile(f"[^\0-\x1f\ud800-\udfff]{{1,{MAX_REFERENCE_CHARACTERS}}}")


def check_reference(reference: str) -> None:
    if not _REFERENCE.fullmatch(reference):
        raise InputError(
            "invalid_request",
            f"reference must have 1 to {MAX_REFERENCE_CHARACTERS} whole characters, on one line.",
        )


def check_metadata(name: str, metadata: object) -> None:
    try:
        msgspec.msgpack.encode(metadata)
        size = len(msgspec.json.encode(metadata))
    except (OverflowError, UnicodeError, RecursionError, TypeError):
        raise InputError(
            "invalid_metadata", f"{name} must be JSON with whole characters and 64-bit numbers."
        ) from None
    if size > MAX_METADATA_BYTES or _depth(metadata) > 32:
        raise InputError(
            "invalid_metadata", f"{name} may have {MAX_METADATA_BYTES:,} bytes and 32 levels."
        )


def _depth(value: object) -> int:
    level, depth = [value], 0
    while containers := [item for item in level if isinstance(item, dict | list | tuple)]:
        level = [v for c in containers for v in (c.values() if isinstance(c, dict) else c)]
        depth += 1
    return depth


def _storable(name: str) -> str:
    return name[:MAX_ID_CHARACTERS].encode(errors="replace").decode()


def admit(item: Pair | Failure) -> Pair | Failure:
    """The item itself, or the failure that takes its place in the batch."""
    metadata = None
    try:
        check_metadata("metadata", item.metadata)
        metadata = item.metadata
        for field, name in (("id", item.id), ("student_id", item.student_id or "")):
            if _storable(name) != name:
                raise InputError(
                    "invalid_id", f"{field} may have {MAX_ID_CHARACTERS:,} whole characters."
                )
        if isinstance(item, Pair):
            check_pair(item)
    except InputError as error:
        student_id = item.student_id and _storable(item.student_id)
        return Failure(_storable(item.id), Notice(error.code, error.message), student_id, metadata)
    return item
