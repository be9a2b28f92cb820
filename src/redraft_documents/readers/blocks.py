"""How every reader of a formatted document hands over its paragraphs."""

import re
from collections.abc import Iterable, Mapping
from typing import NamedTuple

from redraft_documents.readers.document import Comment, Document

# Readers emit it between paragraphs, since a newline may be a line break inside one.
BREAK = "\u2029"

_SPACES = re.compile(rf"\s{{2,}}|{BREAK}")


class Anchor(NamedTuple):
    """A comment's passage runs from the first of its anchors to the last."""

    comment: str


Piece = str | Anchor


def join_blocks(pieces: Iterable[Piece], comments: Mapping[str, Comment] | None = None) -> Document:
    """Paragraphs with one blank line between them, whatever spacing the document had."""
    texts, length = [BREAK], 1
    spans: dict[str, tuple[int, int]] = {}
    for piece in pieces:
        if isinstance(piece, str):
            texts.append(piece)
            length += len(piece)
        else:
            spans[piece.comment] = spans.get(piece.comment, (length,))[0], length
    placed = (
        comment._replace(start=spans[key][0], end=spans[key][1]) if key in spans else comment
        for key, comment in (comments or {}).items()
    )
    return Document("".join(texts) + BREAK, tuple(placed)).sub(_SPACES, _between_blocks)


def _between_blocks(spaces: re.Match[str]) -> str:
    if BREAK not in spaces[0]:
        return spaces[0]
    return "" if spaces.start() == 0 or spaces.end() == spaces.endpos else "\n\n"


def mend_surrogates(text: str) -> str:
    """Joins the UTF-16 halves in which RTF and PDF store an emoji."""
    return text.encode("utf-16-le", "surrogatepass").decode("utf-16-le", "replace")
