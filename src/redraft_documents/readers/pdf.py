"""PDF with a text layer: its printed lines, found with PDFium."""

import re
import unicodedata
from contextlib import closing
from ctypes import c_double
from math import hypot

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
    text, (start, end) = segment[0], segment.span()
    # Any one character may be a note's raised number, so the largest of three counts.
    middle = start + len(text[: len(text) // 2 + 1].rstrip()) - 1
    size, baseline = max(_type_of(layer, index) for index in (start, middle, end - 1))
    # In justified text PDFium may imagine a space before the hyphen.
    if text.endswith(" -") and raw.FPDFText_IsGenerated(layer, end - 2):
        gap = layer.get_charbox(end - 1)[0] - layer.get_charbox(end - 3)[2]
        text = text[:-2] + "-" if gap < 0.25 * size else text

    def mark(number: re.Match[str]) -> str:
        is_small = _type_of(layer, start + number.start())[0] < 0.8 * size
        return Line.raised(number[0]) if is_small else number[0]

    left = layer.get_charbox(start)[0]
    return Line(
        text=mend_surrogates(_NUMBER.sub(mark, text).replace("\x02", "-")),
        left=left,
        right=layer.get_charbox(end - 1)[2],
        bottom=baseline,
        size=size,
        first_word=layer.get_charbox(start + len(text.split(maxsplit=1)[0]) - 1)[2] - left,
    )


def _type_of(layer: pdfium.PdfTextPage, index: int) -> tuple[float, float]:
    """A character's printed size and baseline. Its box would vary with the letter."""
    matrix, x, y = raw.FS_MATRIX(), c_double(), c_double()
    raw.FPDFText_GetMatrix(layer, index, matrix)
    raw.FPDFText_GetCharOrigin(layer, index, x, y)
    return abs(raw.FPDFText_GetFontSize(layer, index)) * hypot(matrix.c, matrix.d), y.value


def _continues(line: Line, after: Line) -> bool:
    """PDFium also breaks the line at a raised number or a change of font."""
    is_level = abs(line.bottom - after.bottom) < 0.6 * max(line.size, after.size)
    return is_level and after.left > line.right - line.size
