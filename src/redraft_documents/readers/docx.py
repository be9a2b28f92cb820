"""A Word document with every tracked change accepted."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import islice

from lxml.etree import _Element as Element

from redraft_documents.readers.blocks import BREAK, Anchor, Note, Piece, join_blocks
from redraft_documents.readers.document import Document
from redraft_documents.readers.symbols import symbol

# Formatting and pronunciation guides.
_SKIPPED = frozenset({"pPr", "rPr", "sdtPr", "sectPr", "rt"})
_REMOVED = frozenset({"del", "moveFrom"})
_ANCHORS = ("commentRangeStart", "commentRangeEnd", "commentReference")
_CHARACTERS = {"tab": "\t", "ptab": "\t", "br": "\n", "cr": "\n", "noBreakHyphen": "-"}
# What marks a run as hidden, a table row or cell as deleted, a form field as never filled in.
_ABSENCE_FLAGS = {"vanish": "r", "del": "tr", "cellDel": "tc", "showingPlcHdr": "sdt"}


def read_body(body: Element, comments: list[Element], threads: list[Element]) -> Document:
    """An entry of `threads` names a reply and its parent, each by one of its paragraphs."""
    owners = {
        _attribute(paragraph, "paraId"): _attribute(comment, "id")
        for comment in comments
        for paragraph in comment.iter("{*}p")
    }
    parents = {
        owners.get(_attribute(entry, "paraId")): owners.get(parent)
        for entry in threads
        if (parent := _attribute(entry, "paraIdParent"))
    }
    editors = frozenset(_attribute(each, "author") for each in body.iter("{*}ins", "{*}del"))
    for part in (body, *comments):
        _delete_absent(part)
    notes = {}
    for comment in comments:
        key, text = _attribute(comment, "id"), join_blocks(_pieces(comment, [])).text
        notes[key] = Note(text, _attribute(comment, "author"), parents.get(key))
    return replace(join_blocks(_pieces(body, []), notes), editors=editors)


def _delete_absent(root: Element) -> None:
    """Makes a tracked deletion of each element whose properties say that it is not there."""
    for flag in list(root.iter(*(f"{{*}}{name}" for name in _ABSENCE_FLAGS))):
        kind = _ABSENCE_FLAGS[_name(flag)]
        parents = list(islice(flag.iterancestors(), 2))
        is_property = list(map(_name, parents)) == [f"{kind}Pr", kind]
        if is_property and _attribute(flag, "val") not in ("0", "false", "off"):
            parents[1].tag = "del"


def _pieces(parent: Element, boxes: list[Element]) -> Iterator[Piece]:
    """`boxes` gathers text boxes, to be read after the paragraph that they would cut in two."""
    for element in parent.iterchildren("{*}*"):
        tag = _name(element)
        if tag in _SKIPPED:
            continue
        if tag == "t":
            yield element.text or ""
        elif tag in _REMOVED:
            # A comment on text that is gone keeps the place where it stood.
            anchors = element.iter(*(f"{{*}}{name}" for name in _ANCHORS))
            yield from (Anchor(_attribute(anchor, "id")) for anchor in anchors)
        elif tag in _CHARACTERS:
            yield _CHARACTERS[tag]
        elif tag in _ANCHORS:
            yield Anchor(_attribute(element, "id"))
        elif tag in ("sym", "symEx"):
            yield symbol(
                int(_attribute(element, "char") or "FFFD", 16), _attribute(element, "font")
            )
        elif tag == "AlternateContent":
            yield from _first_readable(element, boxes)
        elif tag == "txbxContent":
            boxes.append(element)
        elif tag == "p":
            yield from _paragraph(element)
        else:
            yield from _pieces(element, boxes)


def _first_readable(alternatives: Element, boxes: list[Element]) -> list[Piece]:
    """Word writes text boxes and emoji twice: for its later versions, then for earlier ones."""
    count = len(boxes)
    for branch in alternatives.iterchildren("{*}*"):
        if (pieces := list(_pieces(branch, boxes))) or len(boxes) > count:
            return pieces
    return []


def _paragraph(paragraph: Element) -> Iterator[Piece]:
    boxes: list[Element] = []
    yield from _pieces(paragraph, boxes)
    if boxes or not _runs_into_next(paragraph):
        yield BREAK
    for box in boxes:
        yield from _pieces(box, [])


def _runs_into_next(paragraph: Element) -> bool:
    """A drop cap is stored as a paragraph, and deleting a paragraph's mark joins it to the next."""
    frame = paragraph.find("{*}pPr/{*}framePr")
    if frame is not None and _attribute(frame, "dropCap") in ("drop", "margin"):
        return True
    mark = paragraph.iterfind("{*}pPr/{*}rPr/*")
    return any(flag.tag.endswith(("}del", "}moveFrom")) for flag in mark)


def _name(element: Element) -> str:
    return element.tag.rpartition("}")[2]


def _attribute(element: Element, name: str) -> str:
    """In any namespace, since Word has two for the same names."""
    return next((value for key, value in element.items() if key.endswith(f"}}{name}")), "")
