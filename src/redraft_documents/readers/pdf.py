"""PDF with a text layer: its printed lines, found with PDFium."""

import re
import unicodedata
from contextlib import closing

import pypdfium2 as pdfium
from pypdfium2 import raw

from redraft_core.errors import InputError
from redraft_core.limits import MAX_DRAFT_CHARACTERS, check_draft
from redraft_documents.files import locked
from redraft_documents.limits import MAX_PDF_PAGES
from redraft_documents.readers.blocks import mend_surrogates
from redraft_documents.readers.pdf_furniture import without_furniture
from redraft_documents.readers.pdf_reflow import Line, Page, reflow

# PDFium writes a hyphen that ends a line as U+0002, with no line break after it.
_SEGMENT = re.compile("[^\\s\x02](?:[^\r\n\x02]*[^\\s\x02])?\x02?")
_NUMBER = re.compile(r"\d{1,3}")
_LIGATURE = re.compile("[\ufb00-\ufb06]")
_UNMAPPED = re.compile("[\x00\x01\x03-\x08\x0e-\x1f\ue000-\uf8ff\ufffd-\uffff]")
# A scanning app's watermark or a page number is no text layer.
_FEWEST_CHARACTERS_ON_A_SCAN = 80


def read(name: str, content: bytes) -> str:
    try:
        document = pdfium.PdfDocument(content)
    except pdfium.PdfiumError as error:
        if error.err_code == raw.FPDF_ERR_PASSWORD:
            raise locked(name) from None
        raise
    with closing(document):
        if len(document) > MAX_PDF_PAGES:
            raise InputError(
                "file_too_large", f"{name} has {len(document)} pages; the limit is {MAX_PDF_PAGES}."
            )
        pages, printed = [], ""
        for number, page in enumerate(document, 1):
            pages.append(_read_page(page, name, number))
            page.close()
            printed += "".join(line.text for line in pages[-1].lines)
            if len(printed) > 2 * MAX_DRAFT_CHARACTERS:
                check_draft(name, printed)
    if not printed:
        raise _no_text(name, "has no text layer, so it is probably a scan")
    if len(_UNMAPPED.findall(printed)) > 0.05 * len(printed):
        raise _no_text(name, "has fonts that do not say which letters they draw")
    text = _UNMAPPED.sub("", reflow(without_furniture(pages)))
    return _LIGATURE.sub(lambda letters: unicodedata.normalize("NFKC", letters[0]), text)


def _no_text(name: str, cause: str) -> InputError:
    return InputError(
        "scanned_pdf",
        f"{name} {cause}. Ask for the original document, or run text recognition (OCR) on it.",
    )


def _read_page(page: pdfium.PdfPage, name: str, number: int) -> Page:
    layer = page.get_textpage()
    # Read one by one, a character's place in the text is its index in the layer.
    handle, code_at = layer.raw, raw.FPDFText_GetUnicode
    text = "".join([chr(code_at(handle, index)) for index in range(layer.count_chars())])
    if len(text) < _FEWEST_CHARACTERS_ON_A_SCAN and _is_picture(page):
        raise _no_text(name, f"has a scan or a photo, with no text to read, on page {number}")
    lines: list[Line] = []
    for segment in _SEGMENT.finditer(text):
        line = _measure(layer, segment)
        if lines and _continues(lines[-1], line):
            lines[-1].extend(line)
        else:
            lines.append(line)
    return Page(number, page.get_height(), lines)


def _is_picture(page: pdfium.PdfPage) -> bool:
    images = page.get_objects([raw.FPDF_PAGEOBJ_IMAGE])
    boxes = (image.get_bounds() for image in images)
    area = sum((right - left) * (top - bottom) for left, bottom, right, top in boxes)
    return area > 0.5 * page.get_width() * page.get_height()


def _measure(layer: pdfium.PdfTextPage, segment: re.Match[str]) -> Line:
    def box(offset: int) -> tuple[float, float, float, float]:
        return layer.get_charbox(segment.start() + offset, loose=True)

    text = segment[0]
    first, last = box(0), box(len(text) - 1)
    # The first word and the last may be a note's raised number, so the tallest of three counts.
    tallest = max(first, last, box(len(text[: len(text) // 2 + 1].rstrip()) - 1), key=_height)
    marks = [
        (found.start(), found[0])
        for found in _NUMBER.finditer(text)
        if _height(box(found.start())) < 0.8 * _height(tallest)
    ]
    for start, digits in reversed(marks):
        text = f"{text[:start]}{Line.RAISED}{digits}{Line.RAISED}{text[start + len(digits) :]}"
    return Line(
        text=mend_surrogates(text.replace("\x02", "-")),
        left=first[0],
        right=last[2],
        bottom=tallest[1],
        size=_height(tallest),
        first_word=box(len(segment[0].split(maxsplit=1)[0]) - 1)[2] - first[0],
    )


def _height(box: tuple[float, float, float, float]) -> float:
    return box[3] - box[1]


def _continues(line: Line, after: Line) -> bool:
    """PDFium also breaks the line at a raised number or a change of font."""
    is_level = abs(line.bottom - after.bottom) < 0.6 * max(line.size, after.size)
    return is_level and after.left > line.right - line.size
