"""An OpenDocument file with every tracked change accepted."""

import re
from collections.abc import Iterator
from dataclasses import replace

from lxml.etree import _Element as Element

from redraft_documents.readers.blocks import BREAK, Anchor, Note, Piece, join_blocks
from redraft_documents.readers.document import Document

# Deleted text, footnotes, list numbers and what describes a picture.
_SKIPPED = frozenset({"tracked-changes", "note", "number", "ruby-text", "title", "desc", "image"})
_CHARACTERS = {"s": " ", "tab": "\t", "line-break": "\n"}
_SPACES = re.compile(r"[ \t\r\n]+")
_NAME = "{urn:oasis:names:tc:opendocument:xmlns:office:1.0}name"


def read_body(body: Element) -> Document:
    comments: dict[str, Note] = {}
    editors = frozenset(each.text or "" for each in body.iterfind(".//{*}change-info/{*}creator"))
    return replace(join_blocks(list(_pieces(body, None, comments)), comments), editors=editors)


def _pieces(
    parent: Element, boxes: list[Element] | None, comments: dict[str, Note]
) -> Iterator[Piece]:
    """`boxes` gathers a paragraph's frames. Outside paragraphs it is None, and no text is shown:
    what lies there is a template, an author's name or a date.
    """
    if boxes is not None:
        yield _SPACES.sub(" ", parent.text or "")
    for element in parent.iterchildren("{*}*"):
        tag = element.tag.rpartition("}")[2]
        if tag in ("p", "h"):
            anchored: list[Element] = []
            yield from _pieces(element, anchored, comments)
            yield BREAK
            for box in anchored:
                yield from _pieces(box, None, comments)
        elif tag == "annotation":
            key = element.get(_NAME) or f"unnamed {len(comments)}"
            text = join_blocks(_pieces(element, None, {})).text
            answered = (value for name, value in element.items() if name.endswith("}parent-name"))
            comments[key] = Note(text, element.findtext("{*}creator") or "", next(answered, None))
            yield Anchor(key)
        elif tag == "annotation-end":
            yield Anchor(element.get(_NAME, ""))
        elif tag in _CHARACTERS:
            yield _CHARACTERS[tag] if boxes is not None else ""
        elif tag in ("frame", "custom-shape") and boxes is not None:
            boxes.append(element)
        elif tag not in _SKIPPED:
            yield from _pieces(element, boxes, comments)
        if boxes is not None:
            yield _SPACES.sub(" ", element.tail or "")
