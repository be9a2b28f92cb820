"""Bytes into text, and text made safe to show."""

import re
from io import BufferedReader, TextIOWrapper

from charset_normalizer import from_bytes

from redraft_core.errors import InputError

# Left to choose among all encodings, the library misreads short Windows texts.
_CANDIDATES = ["utf_8", "utf_16", "utf_16_le", "cp1252"]
_BLOCK_BYTES = 1 << 16
_UNPRINTABLE = re.compile("[\x00-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff]")


def decode(content: bytes, name: str) -> str:
    return content.decode(_encoding(content, name))


def decode_stream(file: BufferedReader, name: str) -> TextIOWrapper:
    """A file of any size as text, judged by its first block that is more than ASCII."""
    while (block := file.read(_BLOCK_BYTES)) and block.isascii() and b"\0" not in block:
        pass
    while not block[-1:].isascii() and (rest_of_character := file.read(2)):
        block += rest_of_character
    file.seek(0)
    return TextIOWrapper(file, _encoding(block, name), errors="surrogateescape", newline="")


def _encoding(sample: bytes, name: str) -> str:
    match = from_bytes(
        sample, cp_isolation=_CANDIDATES, threshold=float("inf"), preemptive_behaviour=False
    ).best()
    if match is None:
        raise InputError(
            "unknown_encoding", f"{name} is not text in a known encoding. Save it as UTF-8."
        )
    return "utf_8_sig" if match.encoding == "utf_8" else match.encoding


def printable(text: str) -> str:
    """One line with nothing in it that a terminal would obey."""
    return _UNPRINTABLE.sub(lambda found: " " if found[0].isspace() else "\ufffd", text)
