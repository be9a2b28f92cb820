"""A PDF's list items. It prints their markers, which the document that it came from lacks."""

import re
from collections import Counter

from redraft_documents.readers.list_markers import BULLET, MARKER, has_neighbour, is_initial
from redraft_documents.readers.pdf_lines import TOLERANCE, Line

_OUTLINE_NUMBER = re.compile(r"\d{1,2}(?:\.\d{1,2})+\.\t\s*(?=\S)")


def take_markers(lines: list[Line]) -> None:
    """Each item opens a paragraph, and loses its marker."""
    markers = (found for line in lines if (found := MARKER.match(line.text)))
    counts = Counter(found["count"] or found[0][0] for found in markers)
    margin = max((line.right for line in lines), default=0)
    item_left = float("inf")
    for before, line in zip([None, *lines], lines, strict=False):
        found = BULLET.match(line.text) or _OUTLINE_NUMBER.match(line.text)
        if not found and (marker := MARKER.match(line.text)):
            count = marker["count"]
            is_one_of_many = has_neighbour(count, counts) if count else counts[marker[0][0]] > 1
            is_set_off = _is_set_off(before, line, margin, item_left)
            if is_one_of_many:
                is_item = is_set_off or bool(before and before.ends_sentence)
            else:
                is_item = is_set_off and not is_initial(marker)
            if is_item or "\t" in marker[0]:
                found = marker
        if found:
            item_left = line.left
            if "\t" in found[0]:
                line.left = line.gaps.pop(0).right
            line.text, line.opens = line.text[found.end() :], True


def _is_set_off(before: Line | None, line: Line, margin: float, item_left: float) -> bool:
    """Whether it plainly opens a line of its own, and did not just wrap to the start of one."""
    if before is None or before.leaves_room(line, margin):
        return True
    if before.ends_sentence and line.left > before.left + TOLERANCE:
        return True
    follows_item = before.opens or before.left > line.left + TOLERANCE
    return bool(follows_item) and line.left > item_left - TOLERANCE
