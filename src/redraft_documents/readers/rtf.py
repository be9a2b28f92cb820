"""Rich text. striprtf decodes it, once what a reader would not see is taken out."""

import re
from collections.abc import Iterator
from io import StringIO

from striprtf.striprtf import rtf_to_text

from redraft_documents.files import damaged
from redraft_documents.limits import MB, check_size
from redraft_documents.readers.blocks import (
    BREAK,
    Anchor,
    Note,
    Piece,
    join_blocks,
    mend_surrogates,
)
from redraft_documents.readers.document import Document

_TOKEN = re.compile(r"\\([a-zA-Z]+)(-?\d+)? ?|\\'..|\\.|[{}]|[^\\{}]+", re.DOTALL)
# Many times the longest draft with Word's formatting, once pictures and themes are gone.
_MAX_SOURCE_BYTES = 3 * MB
# Groups to drop whole: pictures, the address behind a link, and list bullets.
_DROPPED = frozenset({"pict", "objdata", "fldinst", "listtext"})
_HIDING = frozenset({"deleted", "v", "mvf"})
_REPLACED = {"cell": "\\par ", "nestcell": "\\par ", "_": "-"}
# The groups that make up a comment. They pass through striprtf between two noncharacters.
_COMMENT_PARTS = frozenset(
    {"atrfstart", "atrfend", "atnauthor", "annotation", "atnref", "atnparent"}
)
_OPEN, _CLOSE = "\ufdd0", "\ufdd1"
_PART_EDGE = re.compile(f"{_OPEN}([a-z]+):|{_CLOSE}")


def read(name: str, content: bytes) -> Document:
    source = StringIO()
    for piece in _visible(content.decode("latin-1"), name):
        source.write(piece)
        check_size(name, source.tell(), _MAX_SOURCE_BYTES)
    text = mend_surrogates(rtf_to_text(source.getvalue(), errors="replace"))
    notes: dict[str, Note] = {}
    return join_blocks(list(_pieces(text.replace("\n", BREAK), notes)), notes)


def _pieces(text: str, notes: dict[str, Note]) -> Iterator[Piece]:
    """The essay's text. Its comments go into `notes`."""
    # The parts that are open, each with its text so far, and those of the comment in hand.
    unclosed: list[tuple[str, list[str]]] = []
    parts: dict[str, str] = {}
    opener = None
    first, *rest = _PART_EDGE.split(text)
    yield first
    for opened, following in zip(rest[::2], rest[1::2], strict=True):
        if opened:
            unclosed.append((opened, []))
        elif unclosed:
            kind, texts = unclosed.pop()
            parts[kind] = join_blocks(texts).text
            if kind in ("atrfstart", "atrfend"):
                yield Anchor(parts[kind])
            elif kind == "annotation":
                key = parts.get("atnref") or f"unnamed {len(notes)}"
                # Programs name a reply's parent in different ways, but all put the reply after it.
                parent = opener if "atnparent" in parts else None
                notes[key] = Note(parts[kind], parts.get("atnauthor", ""), parent)
                if not parts.get("atnref"):
                    yield Anchor(key)
                opener, parts = parent or key, {}
        if unclosed:
            unclosed[-1][1].append(following)
        else:
            yield following


def _visible(source: str, name: str) -> Iterator[str]:
    # For each open group, the control words that now hide its text.
    groups: list[frozenset[str]] = [frozenset()]
    # The depths of the open groups that are parts of a comment.
    parts: list[int] = []
    position = 0
    in_drop_cap = False
    while token := _TOKEN.match(source, position):
        position = token.end()
        text, word, number = token[0], token[1], token[2]
        if text == "{":
            groups.append(groups[-1])
        elif text == "}":
            if parts[-1:] == [len(groups)]:
                parts.pop()
                yield _CLOSE
            groups.pop()
        elif word in _COMMENT_PARTS and parts[-1:] != [len(groups)]:
            parts.append(len(groups))
            groups[-1] = frozenset()
            yield f"{_OPEN}{word}:{number or ''}"
            continue
        elif word == "bin":
            position += max(int(number or 0), 0)
            continue
        elif word in _DROPPED or word in _HIDING:
            groups[-1] = groups[-1] - {word} if number == "0" else groups[-1] | {word}
        elif text == "\\*":
            groups[-1] |= {"optional"}
        elif word == "plain":
            groups[-1] -= _HIDING
        elif word == "dropcapli":
            in_drop_cap = number != "0"
        elif word == "par" and in_drop_cap:
            in_drop_cap = False
            continue
        if text in "{}" or not groups[-1]:
            yield _REPLACED.get(word or text[1:], text) if text[0] == "\\" else _escaped(text)
        if len(groups) == 1:
            return
    # A file that was cut short would otherwise read as an essay whose ending was deleted.
    raise damaged(name)


def _escaped(text: str) -> str:
    """Bytes past ASCII as escapes, so that they are read in the document's own code page."""
    return re.sub("[\x80-\xff]", lambda byte: f"\\'{ord(byte[0]):02x}", text)
