"""Bytes into text, and text made safe to show."""

import re
from codecs import BOM_UTF16_BE, BOM_UTF16_LE
from collections.abc import Iterator
from contextlib import suppress
from io import TextIOWrapper

from charset_normalizer import from_bytes

from redraft_core.errors import InputError
from redraft_documents.files import Source

# The first that fits is right. Left to its own ranking, the library misreads short texts.
_CANDIDATES = ["utf_8", "utf_16", "cp1252"]
_UNPRINTABLE = re.compile("[\x00-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff]")


def decode(content: bytes, name: str) -> str:
    matches = from_bytes(
        content, cp_isolation=_CANDIDATES, threshold=float("inf"), preemptive_behaviour=False
    )
    fitting = {encoding for match in matches for encoding in match.could_be_from_charset}
    if not fitting:
        raise InputError(
            "unknown_encoding", f"{name} is not text in a known encoding. Save it as UTF-8."
        )
    return content.decode(min(fitting, key=_CANDIDATES.index)).removeprefix("\ufeff")


def read_lines(path: Source) -> Iterator[str]:
    """A file of any size, line by line. Each is decoded alone, so one bad line spoils no other.

    A line in no known encoding has lone surrogates for its stray bytes.
    """
    with path.open("rb") as file:
        if file.peek(2)[:2] in (BOM_UTF16_LE, BOM_UTF16_BE):
            yield from TextIOWrapper(file, "utf_16", newline="")
            return
        for line in TextIOWrapper(file, "ascii", errors="surrogateescape", newline=""):
            if not line.isascii():
                with suppress(InputError):
                    line = decode(line.encode("ascii", "surrogateescape"), str(path))
            yield line


def printable(text: str) -> str:
    """One line with nothing in it that a terminal would obey."""
    return _UNPRINTABLE.sub(lambda found: " " if found[0].isspace() else "\ufffd", text)
