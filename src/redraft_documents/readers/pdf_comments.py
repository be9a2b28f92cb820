"""Comments on a PDF: its annotations, and the balloons that Word prints beside the text."""

import re
from collections.abc import Iterator, Sequence
from contextlib import ExitStack
from ctypes import POINTER, cast, create_string_buffer
from dataclasses import replace

import pypdfium2 as pdfium
from pypdfium2 import raw
from rapidfuzz.distance import Levenshtein

from redraft_core.records import Comment
from redraft_documents.readers.document import Document, Reply, Splice
from redraft_documents.readers.pdf_lines import TOLERANCE, Page

# Their text is another annotation's, or nobody's remark.
_NO_COMMENTS = (raw.FPDF_ANNOT_POPUP, raw.FPDF_ANNOT_LINK, raw.FPDF_ANNOT_WIDGET)
_FRAMES = (raw.FPDF_ANNOT_SQUARE, raw.FPDF_ANNOT_CIRCLE)
_MOST_ON_A_PAGE = 1_000
_LONGEST_THREAD = 20
_BALLOON = re.compile(
    r"(?:Comment(?:ed)? \[\w+\]|(?P<change>Deleted|Formatted|Moved (?:up|down) \[\d+\])):\s*"
)

# Left, bottom, right and top.
_Box = tuple[float, float, float, float]


def annotations(
    page: pdfium.PdfPage, layer: pdfium.PdfTextPage, text: str, offset: int
) -> Iterator[Comment]:
    """Anchored in the layer's `text`, as if that began at `offset`."""
    centres: dict[int, tuple[float, float]] = {}
    for index in range(min(raw.FPDFPage_GetAnnotCount(page), _MOST_ON_A_PAGE)):
        with ExitStack() as stack:
            annotation = raw.FPDFPage_GetAnnot(page, index)
            stack.callback(raw.FPDFPage_CloseAnnot, annotation)
            remark = _string(annotation, b"Contents")
            # One with a state only records that a reader ticked or accepted another.
            is_state = raw.FPDFAnnot_HasKey(annotation, b"State")
            if not remark or is_state or raw.FPDFAnnot_GetSubtype(annotation) in _NO_COMMENTS:
                continue
            centres = centres or _centres(layer, text)
            opener = _opener(annotation, stack)
            start, end = _passage(opener, centres, text)
            fields = remark, offset + start, offset + end, _author(annotation)
            if opener is not annotation and _is_remark(
                _string(opener, b"Contents"), text[start:end]
            ):
                yield Reply(*fields, _author(opener))
            elif _is_remark(remark, text[start:end]):
                yield Comment(*fields)


def _opener(annotation: raw.FPDF_ANNOTATION, stack: ExitStack) -> raw.FPDF_ANNOTATION:
    """The first of its thread, which may be a highlight that says nothing itself."""
    for _ in range(_LONGEST_THREAD):
        if not (parent := raw.FPDFAnnot_GetLinkedAnnot(annotation, b"IRT")):
            break
        stack.callback(raw.FPDFPage_CloseAnnot, parent)
        annotation = parent
    return annotation


def _author(annotation: raw.FPDF_ANNOTATION) -> str:
    """LibreOffice puts the date after the name."""
    return re.sub(r", \d[\d\s/.,:-]*$", "", _string(annotation, b"T"))


def _is_remark(contents: str, passage: str) -> bool:
    """Some programs fill a highlight with the words that it marks."""
    return bool(contents) and contents.split() != passage.split()


def anchored(comments: Sequence[Comment], printed: str, reflowed: Document) -> Document:
    """The `reflowed` text, with the comments that were anchored in the text as it was `printed`."""
    if not comments:
        return reflowed
    text = reflowed.text
    edits = Levenshtein.opcodes(printed, text, score_hint=len(text) // 20)
    return replace(reflowed, text=printed, comments=tuple(comments)).spliced(
        Splice(edit.src_start, edit.src_end, text[edit.dest_start : edit.dest_end])
        for edit in edits
        if edit.tag != "equal"
    )


def take_balloons(page: Page) -> list[Comment] | None:
    """Takes Word's margin of markup off the page. None where the page has no such margin."""
    parts = [part for line in page.lines for part in line.parts()]
    middle = (min(p.left for p in parts) + max(p.right for p in parts)) / 2 if parts else 0
    lefts = [part.left for part in parts if part.left > middle and _BALLOON.match(part.text)]
    if not lefts:
        return None
    edge = min(lefts) - TOLERANCE
    balloons: list[list[str]] = [[]]
    for part in (part for part in parts if part.left > edge):
        if _BALLOON.match(part.text):
            balloons.append([])
        balloons[-1].append(part.text)
    page.lines = [part for part in parts if part.left <= edge]
    texts = ((text, _BALLOON.match(text)) for text in map(" ".join, balloons))
    return [Comment(text[head.end() :]) for text, head in texts if head and not head["change"]]


def _string(annotation: raw.FPDF_ANNOTATION, key: bytes) -> str:
    size = raw.FPDFAnnot_GetStringValue(annotation, key, None, 0)
    buffer = create_string_buffer(size)
    raw.FPDFAnnot_GetStringValue(annotation, key, cast(buffer, POINTER(raw.FPDF_WCHAR)), size)
    text = buffer.raw[:-2].decode("utf-16-le", "replace")
    return text.replace("\r\n", "\n").replace("\r", "\n")


def _centres(layer: pdfium.PdfTextPage, text: str) -> dict[int, tuple[float, float]]:
    boxes = {at: layer.get_charbox(at, loose=True) for at, each in enumerate(text) if each.strip()}
    return {at: ((box[0] + box[2]) / 2, (box[1] + box[3]) / 2) for at, box in boxes.items()}


def _passage(
    annotation: raw.FPDF_ANNOTATION, centres: dict[int, tuple[float, float]], text: str
) -> tuple[int, int]:
    """The marked characters or, for a note that marks none, the end of the nearest word."""
    marked = [
        at
        for left, bottom, right, top in _marked_boxes(annotation)
        for at, (x, y) in centres.items()
        if left <= x <= right and bottom <= y <= top
    ]
    if marked:
        return min(marked), max(marked) + 1
    place = raw.FS_RECTF()
    raw.FPDFAnnot_GetRect(annotation, place)
    level = max(place.top - 10, (place.top + place.bottom) / 2)

    def distance(at: int) -> float:
        # A note in the margin speaks of its own line, however far off that ends.
        return abs(centres[at][0] - place.left) + 50 * abs(centres[at][1] - level)

    point = min(centres, key=distance, default=0)
    while text[point : point + 1].strip():
        point += 1
    return point, point


def _marked_boxes(annotation: raw.FPDF_ANNOTATION) -> Iterator[_Box]:
    if raw.FPDFAnnot_GetSubtype(annotation) in _FRAMES:
        frame = raw.FS_RECTF()
        raw.FPDFAnnot_GetRect(annotation, frame)
        yield frame.left, frame.bottom, frame.right, frame.top
    corners = raw.FS_QUADPOINTSF()
    for index in range(min(raw.FPDFAnnot_CountAttachmentPoints(annotation), _MOST_ON_A_PAGE)):
        raw.FPDFAnnot_GetAttachmentPoints(annotation, index, corners)
        xs = corners.x1, corners.x2, corners.x3, corners.x4
        ys = corners.y1, corners.y2, corners.y3, corners.y4
        yield min(xs), min(ys), max(xs), max(ys)
