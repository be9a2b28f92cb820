"""A PDF's list items. It prints their markers, which the document that it came from lacks."""

import re

from redraft_documents.readers.list_markers import BULLET, MARKER, has_neighbour, is_initial
from redraft_documents.readers.pdf_lines import TOLERANCE, Line

_OUTLINE_NUMBER = re.compile(r"\d{1,2}(?:\.\d{1,2})+\.\t\s*(?=\S)")


def take_markers(lines: list[Line]) -> None:
    """Each item opens a paragraph, and loses its marker."""
    counts = {found["count"] for line in lines if (found := MARKER.match(line.text))}
    margin = max((line.right for line in lines), default=0)
    item_left = float("inf")
    for before, line in zip([None, *lines], lines, strict=False):
        found = BULLET.match(line.text) or _OUTLINE_NUMBER.match(line.text)
        if not found and (marker := MARKER.match(line.text)):
            is_name = is_initial(marker) and not has_neighbour(marker["count"], counts)
            if "\t" in marker[0] or (not is_name and _follows_end(before, line, margin, item_left)):
                found = marker
        if found:
            item_left = line.left
            if "\t" in found[0]:
                line.left = line.gaps.pop(0).right
            line.text, line.opens = line.text[found.end() :], True


def _follows_end(before: Line | None, line: Line, margin: float, item_left: float) -> bool:
    if before is None or before.ends_sentence or before.leaves_room(line, margin):
        return True
    follows_item = before.opens or before.left > line.left + TOLERANCE
    return bool(follows_item) and line.left > item_left - TOLERANCE
