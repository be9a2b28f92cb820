"""Small docx, PDF and zip files, made without an office suite, for the benchmark and the tests."""

import re
import textwrap
from collections.abc import Iterable, Mapping, Sequence
from html import escape
from io import BytesIO
from zipfile import ZIP_DEFLATED, ZipFile

_WORD = "http://schemas.openxmlformats.org/wordprocessingml/2006/main"
_FORMATTING = '<w:rPr><w:rFonts w:ascii="Times New Roman"/><w:sz w:val="24"/></w:rPr>'
_LINES_A_PAGE = 26

# Distance from the left edge, from the bottom edge, and the text.
PrintedLine = tuple[float, float, str]


def zip_of(files: Mapping[str, bytes | str]) -> bytes:
    content = BytesIO()
    with ZipFile(content, "w", ZIP_DEFLATED) as archive:
        for name, data in files.items():
            archive.writestr(name, data)
    return content.getvalue()


def docx_of_markup(body: str, comments: str = "") -> bytes:
    document = f'<w:document xmlns:w="{_WORD}"><w:body>{body}</w:body></w:document>'
    parts = {"word/document.xml": document}
    if comments:
        parts["word/comments.xml"] = f'<w:comments xmlns:w="{_WORD}">{comments}</w:comments>'
    return zip_of(parts)


def docx_of(text: str) -> bytes:
    """With a formatted run for every four words, as Word leaves an essay that was much edited."""

    def runs(line: str) -> Iterable[str]:
        for words in re.findall(r"(?:\S+\s*){1,4}", line):
            yield f'<w:r>{_FORMATTING}<w:t xml:space="preserve">{escape(words)}</w:t></w:r>'

    return docx_of_markup("".join(f"<w:p>{''.join(runs(line))}</w:p>" for line in text.split("\n")))


def pdf_of(text: str) -> bytes:
    """Double-spaced, with a running head."""
    lines = [
        line
        for paragraph in text.split("\n")
        for line in textwrap.wrap(paragraph.strip(), 65, initial_indent="     ")
    ]
    pages = []
    for number, first in enumerate(range(0, len(lines), _LINES_A_PAGE), 1):
        own = enumerate(lines[first : first + _LINES_A_PAGE])
        body = [(72.0, 700.0 - 24 * row, line) for row, line in own]
        pages.append([(480.0, 746.0, f"Avery {number}"), *body])
    return pdf_of_pages([printed(page) for page in pages])


def printed(lines: Iterable[PrintedLine], size: float = 12) -> str:
    """The commands that draw these lines in Courier."""
    return "".join(
        f"BT /F {size} Tf {x} {y} Td <{text.encode('cp1252', 'replace').hex()}> Tj ET\n"
        for x, y, text in lines
    )


def pdf_of_pages(drawings: Sequence[str], names: Mapping[str, str] = {}, page: str = "") -> bytes:
    """The font calls each letter in `names` by another. `page` is added to each page's entries."""
    named = {letter: letter for letter in map(chr, range(32, 127))} | dict(names)
    codes = "".join(f"<{ord(a):02x}> <{b.encode('utf-16-be').hex()}> " for a, b in named.items())
    cmap = f"begincmap {len(named)} beginbfchar {codes}endbfchar endcmap"
    naming = f"/ToUnicode {3 + 2 * len(drawings)} 0 R" if names else ""
    font = (
        f"<< /Type /Font /Subtype /Type1 /BaseFont /Courier /Encoding /WinAnsiEncoding {naming} >>"
    )
    kids = " ".join(f"{3 + 2 * index} 0 R" for index in range(len(drawings)))
    objects = [
        "<< /Type /Catalog /Pages 2 0 R >>",
        f"<< /Type /Pages /Count {len(drawings)} /Kids [{kids}] /MediaBox [0 0 612 792] "
        f"/Resources << /Font << /F {font} >> >> >>",
    ]
    for drawing in drawings:
        objects.append(f"<< /Type /Page /Parent 2 0 R /Contents {len(objects) + 2} 0 R {page} >>")
        objects.append(f"<< /Length {len(drawing)} >>\nstream\n{drawing}\nendstream")
    objects.append(f"<< /Length {len(cmap)} >>\nstream\n{cmap}\nendstream")
    content, table = "%PDF-1.4\n", "0000000000 65535 f \n"
    for number, body in enumerate(objects, 1):
        table += f"{len(content):010} 00000 n \n"
        content += f"{number} 0 obj\n{body}\nendobj\n"
    count = len(objects) + 1
    trailer = f"trailer\n<< /Size {count} /Root 1 0 R >>\nstartxref\n{len(content)}\n%%EOF\n"
    return f"{content}xref\n0 {count}\n{table}{trailer}".encode("latin-1")
