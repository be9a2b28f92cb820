"""An outcome as cells that no spreadsheet alters, so that a workbook needs no new analysis."""

import zlib
from base64 import b64decode, b64encode
from collections.abc import Mapping
from itertools import count, takewhile

import msgspec

from redraft_core.errors import InputError
from redraft_core.records import Outcome
from redraft_documents.limits import MAX_MARKUP_BYTES
from redraft_documents.result_files import decode_outcome

_CELL_CHARACTERS = 30_000


def pack(outcome: Outcome) -> str:
    return b64encode(zlib.compress(msgspec.json.encode(outcome))).decode()


def in_cells(record: str) -> list[str]:
    return [record[at : at + _CELL_CHARACTERS] for at in range(0, len(record), _CELL_CHARACTERS)]


def record_column(place: int) -> str:
    return f"record_{place + 1}" if place else "record"


def unpack(cells: Mapping[str, str], place: str) -> Outcome:
    """From a row's record columns."""
    record = "".join(takewhile(bool, (cells.get(record_column(at), "") for at in count())))
    try:
        content = zlib.decompressobj().decompress(b64decode(record), MAX_MARKUP_BYTES)
        return decode_outcome(content, place)
    except (ValueError, zlib.error, InputError):
        raise InputError(
            "bad_labels", f"{place} has a record that was changed. Copy it from the original sheet."
        ) from None
