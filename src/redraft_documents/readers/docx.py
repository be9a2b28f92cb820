"""The text of a Word document with every tracked change accepted."""

from collections.abc import Iterator

from lxml.etree import _Element as Element

from redraft_documents.readers.blocks import BREAK, join_blocks

# Removed text, formatting, pronunciation guides, and the second copy of a text box.
_SKIPPED = frozenset({"del", "moveFrom", "pPr", "rPr", "sdtPr", "sectPr", "rt", "Fallback"})
_CHARACTERS = {"tab": "\t", "ptab": "\t", "br": "\n", "cr": "\n", "noBreakHyphen": "-"}
# What marks a run as hidden, a table row or cell as deleted, a form field as never filled in.
_ABSENT = {
    "r": "{*}rPr/{*}vanish",
    "tr": "{*}trPr/{*}del",
    "tc": "{*}tcPr/{*}cellDel",
    "sdt": "{*}sdtPr/{*}showingPlcHdr",
}


def body_text(body: Element) -> str:
    return join_blocks(_pieces(body, []))


def _pieces(parent: Element, boxes: list[Element]) -> Iterator[str]:
    """`boxes` gathers text boxes, to be read after the paragraph that they would cut in two."""
    for element in parent.iterchildren("{*}*"):
        tag = element.tag.rpartition("}")[2]
        if tag in _SKIPPED or (tag in _ABSENT and _is_set(element, _ABSENT[tag])):
            continue
        if tag == "t":
            yield element.text or ""
        elif tag in _CHARACTERS:
            yield _CHARACTERS[tag]
        elif tag == "txbxContent":
            boxes.append(element)
        elif tag == "p":
            yield from _paragraph(element)
        else:
            yield from _pieces(element, boxes)


def _paragraph(paragraph: Element) -> Iterator[str]:
    boxes: list[Element] = []
    yield from _pieces(paragraph, boxes)
    # Deleting a paragraph's mark joins it to the next.
    mark = paragraph.iterfind("{*}pPr/{*}rPr/*")
    if boxes or not any(flag.tag.endswith(("}del", "}moveFrom")) for flag in mark):
        yield BREAK
    for box in boxes:
        yield from _pieces(box, [])


def _is_set(element: Element, path: str) -> bool:
    flag = element.find(path)
    return flag is not None and not any(
        key.endswith("}val") and value in ("0", "false", "off") for key, value in flag.items()
    )
