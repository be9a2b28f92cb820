"""The text of an OpenDocument file with every tracked change accepted."""

import re
from collections.abc import Iterator

from lxml.etree import _Element as Element

from redraft_documents.readers.blocks import BREAK, join_blocks

# Deleted text, comments, footnotes, list numbers and what describes a picture.
_SKIPPED = frozenset(
    {"tracked-changes", "annotation", "note", "number", "ruby-text", "title", "desc", "image"}
)
_CHARACTERS = {"s": " ", "tab": "\t", "line-break": "\n"}
_SPACES = re.compile(r"[ \t\r\n]+")


def body_text(body: Element) -> str:
    return join_blocks(_pieces(body, []))


def _pieces(parent: Element, boxes: list[Element]) -> Iterator[str]:
    yield _SPACES.sub(" ", parent.text or "")
    for element in parent.iterchildren("{*}*"):
        tag = element.tag.rpartition("}")[2]
        if tag in _CHARACTERS:
            yield _CHARACTERS[tag]
        elif tag in ("frame", "custom-shape") and parent.tag.endswith(("}p", "}h", "}span")):
            boxes.append(element)
        elif tag in ("p", "h"):
            anchored: list[Element] = []
            yield from _pieces(element, anchored)
            yield BREAK
            for box in anchored:
                yield from _pieces(box, [])
        elif tag not in _SKIPPED:
            yield from _pieces(element, boxes)
        yield _SPACES.sub(" ", element.tail or "")
