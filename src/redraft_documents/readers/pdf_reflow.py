"""A PDF's printed lines, run together into paragraphs again."""

from collections import Counter
from dataclasses import replace
from itertools import groupby, pairwise

from redraft_documents.readers.blocks import BREAK, join_blocks
from redraft_documents.readers.document import Document
from redraft_documents.readers.hyphens import join_lines
from redraft_documents.readers.lost_breaks import seam
from redraft_documents.readers.pdf_lines import TOLERANCE, Line, Page

# In points. A line that starts further in is a centred heading.
_DEEPEST_INDENT = 80


def usual_pitch(pages: list[Page]) -> float:
    """The distance from line to line inside a paragraph."""
    pitches = Counter(
        round(line.bottom - after.bottom)
        for page in pages
        for line, after in pairwise(page.lines)
        if line.runs_on(after)
    )
    return pitches.most_common(1)[0][0] if pitches else float("inf")


def reflow(pages: list[Page]) -> Document:
    lines = [line for page in pages for line in page.lines]
    if not lines:
        return Document("")
    pitch = usual_pitch(pages)
    margins = _right_margins(lines)
    paragraphs, opener = [[lines[0].text]], lines[0]
    is_indented = is_spaced = False
    joins = []
    for (line, after), margin in zip(pairwise(lines), margins, strict=False):
        if _ends_paragraph(line, after, line is opener, line.margin or margin, pitch):
            paragraphs.append([])
            opener = after
            is_indented |= (
                line.ends_sentence and TOLERANCE < after.left - line.left < _DEEPEST_INDENT
            )
            is_spaced |= line.ends_sentence and _is_spaced(line, after, pitch)
        elif line.ends_sentence:
            joins.append((line, after))
        paragraphs[-1].append(after.text)
    # Without indents, a full last line hides a break: anywhere, or with spacing at a page's end.
    doubtful = frozenset(
        seam(line.text, after.text)
        for line, after in joins
        if not is_indented and (not is_spaced or after.bottom > line.bottom)
    )
    whole = join_blocks(text.replace("\t", " ") + BREAK for text in join_lines(paragraphs))
    return replace(whole, doubtful_breaks=doubtful)


def _is_spaced(line: Line, after: Line, pitch: float) -> bool:
    return line.bottom - after.bottom > 1.12 * pitch + 1


def _right_margins(lines: list[Line]) -> list[float]:
    """Each line's right margin: the page's, or that of the block quotation that it is in."""
    rights = sorted(line.right for line in lines)
    # One long address may stick out past the margin.
    widest = rights[-1 - len(rights) // 50]
    leftmost = min(line.left for line in lines)
    margins: list[float] = []
    for _, level in groupby(lines, key=lambda line: round(line.left / TOLERANCE)):
        run = list(level)
        is_inset = run[0].left > leftmost + TOLERANCE
        is_block = is_inset and any(line.runs_on(after) for line, after in pairwise(run))
        margins += [max(line.right for line in run) if is_block else widest] * len(run)
    return margins


def _ends_paragraph(line: Line, after: Line, is_first: bool, margin: float, pitch: float) -> bool:
    if line.closes or after.opens is not None:
        return line.closes or bool(after.opens)
    if line.runs_on(after):
        return False
    had_room = line.leaves_room(after, margin)
    is_spaced = _is_spaced(line, after, pitch)
    if had_room or is_spaced or abs(line.size - after.size) > 0.2 * line.size:
        return True
    is_heading = after.text[-1].isalnum() and after.right - after.left < (margin - line.left) / 2
    if line.ends_sentence and is_heading:
        return True
    # In mid-sentence under a first line, an indent is a hanging one, as in a list of sources.
    return after.left > line.left + TOLERANCE and (line.ends_sentence or not is_first)
