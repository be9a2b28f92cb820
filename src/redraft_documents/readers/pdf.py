"""PDF with a text layer, read with PDFium."""

from contextlib import closing

import pypdfium2 as pdfium
from pypdfium2 import raw

from redraft_core.errors import InputError
from redraft_core.limits import MAX_DRAFT_CHARACTERS, check_draft
from redraft_core.records import Comment
from redraft_documents.files import locked
from redraft_documents.limits import MAX_PDF_PAGES
from redraft_documents.readers.document import Document
from redraft_documents.readers.ligatures import UNNAMED, mend_ligatures
from redraft_documents.readers.pdf_comments import anchored, annotations, take_balloons
from redraft_documents.readers.pdf_furniture import without_furniture
from redraft_documents.readers.pdf_lines import Page, find_lines, layer_text
from redraft_documents.readers.pdf_lists import take_markers
from redraft_documents.readers.pdf_reflow import reflow
from redraft_documents.readers.pdf_tables import arrange
from redraft_documents.readers.symbols import PRIVATE_SYMBOL

# A scanning app's watermark or a page number is no text layer.
_FEWEST_CHARACTERS_ON_A_SCAN = 80
# More than ligatures and bullets account for.
_MOST_UNNAMED = 0.1
_ASK = "For a sure comparison, ask for the original document."


def read(name: str, content: bytes) -> Document:
    pages, printed, comments = _read_pages(name, content)
    if not any(page.lines for page in pages):
        raise _no_text(name, "has no text layer, so it is probably a scan")
    unnamed = len(UNNAMED.findall(printed)) + len(PRIVATE_SYMBOL.findall(printed))
    if unnamed > _MOST_UNNAMED * len(printed):
        raise _no_text(name, "has fonts that do not say which letters they draw")
    margins = [found for page in pages if (found := take_balloons(page)) is not None]
    comments += [comment for margin in margins for comment in margin]
    take_markers([line for page in without_furniture(pages) for line in page.lines])
    has_columns = arrange(pages)
    document = mend_ligatures(anchored(comments, printed, reflow(pages)), name)
    if margins:
        document = document.warn(
            "printed_markup",
            f"{name} was printed with its markup showing, so words that were struck out may be "
            f"read as the essay's. {_ASK}",
        )
    if has_columns:
        document = document.warn(
            "pdf_columns", f"{name} is set in columns, which may be read out of order. {_ASK}"
        )
    return document


def _read_pages(name: str, content: bytes) -> tuple[list[Page], str, list[Comment]]:
    """The pages, all their text as it was printed, and the annotations on that text."""
    try:
        file = pdfium.PdfDocument(content)
    except pdfium.PdfiumError as error:
        if error.err_code == raw.FPDF_ERR_PASSWORD:
            raise locked(name) from None
        raise
    with closing(file):
        if len(file) > MAX_PDF_PAGES:
            raise InputError(
                "file_too_large", f"{name} has {len(file)} pages; the limit is {MAX_PDF_PAGES}."
            )
        pages, printed = [], ""
        comments: list[Comment] = []
        for number, page in enumerate(file, 1):
            layer = page.get_textpage()
            text = layer_text(layer)
            if len(text) < _FEWEST_CHARACTERS_ON_A_SCAN and _is_picture(page):
                raise _no_text(
                    name, f"has a scan or a photo, with no text to read, on page {number}"
                )
            pages.append(Page(number, page.get_height(), find_lines(layer, text)))
            comments += annotations(page, layer, text, len(printed))
            page.close()
            printed += f"{text}\n"
            if len(printed) > 2 * MAX_DRAFT_CHARACTERS:
                check_draft(name, printed)
    return pages, printed, comments


def _no_text(name: str, cause: str) -> InputError:
    return InputError(
        "scanned_pdf",
        f"{name} {cause}. Ask for the original document, or run text recognition (OCR) on it.",
    )


def _is_picture(page: pdfium.PdfPage) -> bool:
    images = page.get_objects([raw.FPDF_PAGEOBJ_IMAGE])
    boxes = (image.get_bounds() for image in images)
    area = sum((right - left) * (top - bottom) for left, bottom, right, top in boxes)
    return area > 0.5 * page.get_width() * page.get_height()
