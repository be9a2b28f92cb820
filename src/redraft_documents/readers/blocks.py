"""How every reader of a formatted document hands over its paragraphs."""

import re
from collections.abc import Iterable, Iterator, Mapping
from typing import NamedTuple

from redraft_core.records import Comment
from redraft_documents.readers.document import Document, Reply

# Readers emit it between paragraphs, since a newline may be a line break inside one.
BREAK = "\u2029"

_SPACES = re.compile(rf"\s{{2,}}|{BREAK}")


class Anchor(NamedTuple):
    """A comment's passage runs from the first of its anchors to the last."""

    comment: str


Piece = str | Anchor


class Note(NamedTuple):
    """A comment that has yet to be placed."""

    text: str
    author: str = ""
    # The key of the note that it answers.
    parent: str | None = None


def join_blocks(pieces: Iterable[Piece], notes: Mapping[str, Note] | None = None) -> Document:
    """Paragraphs with one blank line between them, whatever spacing the document had."""
    texts, length = [BREAK], 1
    spans: dict[str, tuple[int, int]] = {}
    for piece in pieces:
        if isinstance(piece, str):
            texts.append(piece)
            length += len(piece)
        else:
            spans[piece.comment] = spans.get(piece.comment, (length,))[0], length
    comments = tuple(_placed(notes or {}, spans))
    return Document("".join(texts) + BREAK, comments).sub(_SPACES, _between_blocks)


def _placed(notes: Mapping[str, Note], spans: Mapping[str, tuple[int, int]]) -> Iterator[Comment]:
    openers = {}
    for key, note in notes.items():
        if note.parent not in notes:
            start, end = spans.get(key, (None, None))
            openers[key] = Comment(note.text, start, end, note.author)
            yield openers[key]
    for key, note in notes.items():
        if key not in openers:
            opener = openers[key] = openers.get(note.parent or "", Comment(""))
            yield Reply(note.text, opener.start, opener.end, note.author, opener.author)


def _between_blocks(spaces: re.Match[str]) -> str:
    if BREAK not in spaces[0]:
        return spaces[0]
    return "" if spaces.start() == 0 or spaces.end() == spaces.endpos else "\n\n"


def mend_surrogates(text: str) -> str:
    """Joins the UTF-16 halves in which RTF and PDF store an emoji."""
    if text.isascii():
        return text
    return text.encode("utf-16-le", "surrogatepass").decode("utf-16-le", "replace")
