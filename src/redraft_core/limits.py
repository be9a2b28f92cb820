"""How large a draft may be. A 20,000-word draft fits with room to spare."""

import re

from redraft_core.errors import InputError
from redraft_core.words import LETTER_OR_DIGIT

MAX_DRAFT_CHARACTERS = 250_000
MAX_DRAFT_SENTENCES = 4_000

_SURROGATE = re.compile("[\ud800-\udfff]")


def check_draft(name: str, text: str) -> None:
    """Refuses a draft that cannot be analysed. `name` is how the message calls it."""
    if len(text) > MAX_DRAFT_CHARACTERS:
        raise InputError(
            "draft_too_long",
            f"{name} has {len(text):,} characters; the limit is {MAX_DRAFT_CHARACTERS:,}.",
        )
    if not LETTER_OR_DIGIT.search(text):
        raise InputError("empty_draft", f"{name} is empty: it has no words.")
    if broken := _SURROGATE.search(text):
        raise InputError(
            "invalid_text", f"{name} has half a Unicode character at offset {broken.start()}."
        )
