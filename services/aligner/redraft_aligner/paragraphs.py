"""Where a draft's paragraphs lie."""

import re

_LINE = re.compile(r"\S(?:[^\n\r]*\S)?")


def find_paragraphs(text: str) -> list[tuple[int, int]]:
    """Start and end of each paragraph, without the white space around it."""
    return [line.span() for line in _LINE.finditer(text)]
