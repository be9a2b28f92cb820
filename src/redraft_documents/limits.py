"""How large files and downloads may be. Pictures, not words, make an essay's file large."""

from redraft_core.errors import InputError

MB = 1_000_000

MAX_FILE_BYTES = 100 * MB
# Text, markup or one XML part of a document: what a parser must hold in memory.
MAX_MARKUP_BYTES = 20 * MB
MAX_UNPACKED_BYTES = 4_000 * MB
MAX_WORKBOOK_BYTES = 500 * MB
MAX_ENTRIES = 20_000
MAX_NAME_CHARACTERS = 1_000
MAX_PDF_PAGES = 300


def check_size(name: str, size: int, limit: int) -> None:
    if size > limit:
        raise InputError(
            "file_too_large",
            f"{name} is over the limit of {limit / MB:,.0f} MB. Remove pictures, or split it up.",
        )
