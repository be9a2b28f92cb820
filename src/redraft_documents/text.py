"""Bytes into text, and text made safe to show."""

import re
from io import BufferedReader, TextIOWrapper

from charset_normalizer import from_bytes

from redraft_core.errors import InputError

# The first that fits is right. Left to its own ranking, the library misreads short texts.
_CANDIDATES = ["utf_8", "utf_16", "cp1252"]
_BLOCK_BYTES = 1 << 16
_UNPRINTABLE = re.compile("[\x00-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff]")


def decode(content: bytes, name: str) -> str:
    return content.decode(_encoding(content, name))


def decode_stream(file: BufferedReader, name: str) -> TextIOWrapper:
    """A file of any size as text, judged by its first block that is more than ASCII."""
    while (block := file.read(_BLOCK_BYTES)) and block.isascii():
        pass
    while not block[-1:].isascii() and (rest_of_character := file.read(2)):
        block += rest_of_character
    file.seek(0)
    return TextIOWrapper(file, _encoding(block, name), errors="surrogateescape", newline="")


def _encoding(sample: bytes, name: str) -> str:
    matches = from_bytes(
        sample, cp_isolation=_CANDIDATES, threshold=float("inf"), preemptive_behaviour=False
    )
    fitting = {encoding for match in matches for encoding in match.could_be_from_charset}
    if not fitting:
        raise InputError(
            "unknown_encoding", f"{name} is not text in a known encoding. Save it as UTF-8."
        )
    return min(fitting, key=_CANDIDATES.index).replace("utf_8", "utf_8_sig")


def printable(text: str) -> str:
    """One line with nothing in it that a terminal would obey."""
    return _UNPRINTABLE.sub(lambda found: " " if found[0].isspace() else "\ufffd", text)
