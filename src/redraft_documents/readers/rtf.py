"""Rich text. striprtf decodes it, once what a reader would not see is taken out."""

import re
from collections.abc import Iterator
from io import StringIO

from striprtf.striprtf import rtf_to_text

from redraft_documents.files import damaged
from redraft_documents.limits import MB, check_size
from redraft_documents.readers.blocks import BREAK, join_blocks, mend_surrogates
from redraft_documents.readers.document import Document

_TOKEN = re.compile(r"\\([a-zA-Z]+)(-?\d+)? ?|\\'..|\\.|[{}]|[^\\{}]+", re.DOTALL)
# Many times the longest draft with Word's formatting, once pictures and themes are gone.
_MAX_SOURCE_BYTES = 3 * MB
# Groups to drop whole: pictures, the address behind a link, and list bullets.
_DROPPED = frozenset({"pict", "objdata", "fldinst", "listtext"})
_HIDING = frozenset({"deleted", "v", "mvf"})
_REPLACED = {"cell": "\\par ", "nestcell": "\\par ", "_": "-"}


def read(name: str, content: bytes) -> Document:
    source = StringIO()
    for piece in _visible(content.decode("latin-1"), name):
        source.write(piece)
        check_size(name, source.tell(), _MAX_SOURCE_BYTES)
    text = mend_surrogates(rtf_to_text(source.getvalue(), errors="replace"))
    return join_blocks([text.replace("\n", BREAK)])


def _visible(source: str, name: str) -> Iterator[str]:
    # For each open group, the control words that now hide its text.
    groups: list[frozenset[str]] = [frozenset()]
    position = 0
    in_drop_cap = False
    while token := _TOKEN.match(source, position):
        position = token.end()
        text, word, number = token[0], token[1], token[2]
        if text == "{":
            groups.append(groups[-1])
        elif text == "}":
            groups.pop()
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
