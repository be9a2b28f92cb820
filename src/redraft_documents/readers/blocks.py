"""How every reader of a formatted document hands over its paragraphs."""

from collections.abc import Iterable

# Readers emit it between paragraphs, since a newline may be a line break inside one.
BREAK = "\u2029"


def join_blocks(pieces: Iterable[str]) -> str:
    """Paragraphs with one blank line between them, whatever spacing the document had."""
    blocks = (block.strip() for block in "".join(pieces).split(BREAK))
    return "\n\n".join(filter(None, blocks))


def mend_surrogates(text: str) -> str:
    """Joins the UTF-16 halves in which RTF and PDF store an emoji."""
    return text.encode("utf-16-le", "surrogatepass").decode("utf-16-le", "replace")
