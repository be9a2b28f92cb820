import random
import zipfile
from io import BytesIO

import pypdfium2
import pytest

from redraft_core.errors import InputError
from redraft_documents import readers
from redraft_evaluation.benchmarks.documents_samples import (
    docx_of,
    docx_of_markup,
    pdf_of,
    pdf_of_pages,
    printed,
    zip_of,
)

TEXT = "José’s bus is “late” — again."


def text_of(name, content):
    return readers.read_document(name, content).text


def paragraphs(name, content):
    return text_of(name, content.encode() if isinstance(content, str) else content).split("\n\n")


def run(text, tag="t"):
    return f'<w:r><w:{tag} xml:space="preserve">{text}</w:{tag}></w:r>'


def docx(*bodies):
    return paragraphs("a.docx", docx_of_markup("".join(f"<w:p>{body}</w:p>" for body in bodies)))


def test_docx_accepts_tracked_changes():
    edited = (
        f"{run('Buses are ')}<w:del>{run('good', 'delText')}</w:del><w:ins>{run('bad.')}</w:ins>"
    )
    moved = run("Moved.")
    joined = f"<w:pPr><w:rPr><w:del/></w:rPr></w:pPr>{run('One ')}"
    assert docx(
        edited,
        f"<w:moveFrom>{moved}</w:moveFrom>",
        joined,
        run("line."),
        f"<w:moveTo>{moved}</w:moveTo>",
    ) == ["Buses are bad.", "One line.", "Moved."]


def test_docx_gives_the_visible_text_of_fields_and_links_once():
    assert docx(
        f"<w:sdt><w:sdtPr/><w:sdtContent>{run('(Lee) ')}</w:sdtContent></w:sdt>"
        f'<w:fldSimple w:instr="CITATION">{run("(Tran) ")}</w:fldSimple>'
        f"{run('HYPERLINK x', 'instrText')}<w:hyperlink>{run('here')}</w:hyperlink>"
        "<w:r><w:rPr><w:vanish/></w:rPr><w:t>hidden</w:t></w:r>"
        '<w:r><w:rPr><w:vanish w:val="0"/></w:rPr><w:noBreakHyphen/><w:t>ish</w:t></w:r>'
    ) == ["(Lee) (Tran) here-ish"]


def test_docx_leaves_out_only_what_is_absent_now():
    was_hidden = "<w:rPr><w:rPrChange><w:rPr><w:vanish/></w:rPr></w:rPrChange></w:rPr>"
    unfilled = "<w:sdtPr><w:showingPlcHdr/></w:sdtPr>"
    assert docx(
        f"<w:pPr><w:rPr><w:vanish/></w:rPr></w:pPr>{run('Shown ')}"
        f"<w:r>{was_hidden}<w:t>again.</w:t></w:r>"
        f"<w:sdt>{unfilled}<w:sdtContent>{run('Click here')}</w:sdtContent></w:sdt>"
        f"<w:tc><w:tcPr><w:cellDel/></w:tcPr>{run('Gone')}</w:tc>"
    ) == ["Shown again."]


def test_docx_text_box_comes_once_and_after_its_paragraph():
    box = f"<w:txbxContent><w:p>{run('Boxed.')}</w:p></w:txbxContent>"
    both = f'<m:AlternateContent xmlns:m="m"><m:Choice>{box}</m:Choice><m:Fallback>{box}</m:Fallback></m:AlternateContent>'  # noqa: E501
    assert docx(f"{run('Before ')}<w:r>{both}</w:r>{run('after.')}") == ["Before after.", "Boxed."]


def test_docx_table_gives_each_cell_once_and_no_deleted_row():
    cell = "<w:tc><w:tcPr><w:gridSpan/></w:tcPr><w:p>{}</w:p></w:tc>".format
    rows = f"<w:tr>{cell(run('A'))}{cell(run('B'))}</w:tr><w:tr><w:trPr><w:del/></w:trPr>{cell(run('C'))}</w:tr>"  # noqa: E501
    assert paragraphs("a.docx", docx_of_markup(f"<w:tbl>{rows}</w:tbl>")) == ["A", "B"]


def test_docx_gives_emoji_symbols_and_drop_caps_as_they_look():
    def either(choice):
        branches = f"<m:Choice>{choice}</m:Choice><m:Fallback><w:t>🚌</w:t></m:Fallback>"
        return f'<w:r><m:AlternateContent xmlns:m="m">{branches}</m:AlternateContent></w:r>'

    symbol = '<w:r><w:sym w:font="{}" w:char="{}"/></w:r>'.format
    assert docx(
        f'<w:pPr><w:framePr w:dropCap="margin"/></w:pPr>{run("T")}',
        run("ake the ") + either('<w:symEx w:font="Segoe UI Emoji" w:char="1F68C"/>'),
        f'<w:pPr><w:framePr w:dropCap="none"/></w:pPr>{either("<w:unheardOf/>")}',
        symbol("Wingdings", "F04A") + symbol("Symbol", "F070") + symbol("Arial", "00E9"),
        run("A \uf0e0 B"),
    ) == ["Take the 🚌", "🚌", "☺πé", "A → B"]


def test_rtf_joins_a_drop_cap_to_its_word():
    source = r"{\rtf1\pard\dropcapli3\dropcapt1 T\par\pard ake the bus.\par It is cheap.}"
    assert paragraphs("a.rtf", source) == ["Take the bus.", "It is cheap."]


def test_odt_shows_no_text_that_lies_outside_its_paragraphs():
    index = (
        "<index><source><template>Figures</template></source><body><p>Figures</p></body></index>"
    )
    content = f'<d xmlns="x"><body><text><p>Text.</p>{index}</text></body></d>'
    file = zip_of({"META-INF/manifest.xml": "<m/>", "content.xml": content})
    assert paragraphs("a.odt", file) == ["Text.", "Figures"]


def test_rtf_leaves_out_deletions_comments_and_addresses():
    source = (
        r"{\rtf1\ansi\ansicpg1252{\header Avery 1\par}Buses {\deleted good }are \deleted x\plain "
        r"{\*\annotation Fix}{\field{\*\fldinst{HYPERLINK "
        '"http://a.example"'
        r"}}{\fldrslt bad}}.\par Caf\'e9 \u-10179?\u-8704? \{x\}{\pict\bin2 }}}\par}"
    )
    assert paragraphs("a.rtf", source) == ["Buses are bad.", "Café 😀 {x}"]


def test_html_blocks_part_words_and_inline_tags_do_not():
    page = (
        "<title>No</title><style>p{}</style><p>Un<b>believ</b>able\n  news<del>paper</del>.</p>"
        "<ul><li>One</li><li>Two<br>lines</li></ul><script>x()</script><div hidden>No</div>"
    )
    assert paragraphs("a.html", page) == ["Unbelievable news.", "One", "Two\nlines"]


def test_only_canvas_pages_lose_their_title():
    page = "<h1>Essay 1: Jane Doe</h1><div><h1>My Title</h1><p>Text.</p></div>"
    assert paragraphs("doejane_12_text.html", page) == ["My Title", "Text."]
    assert paragraphs("essay.html", page)[0] == "Essay 1: Jane Doe"


def test_markdown_gives_what_a_reader_sees():
    source = "---\ntitle: x\n---\n# Title\n\n    An *indented* [link](http://a.example).\n\n- One\n"
    assert paragraphs("a.md", source) == ["Title", "An indented link.", "One"]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_text_in_any_usual_encoding(encoding):
    assert paragraphs("a.txt", f"{TEXT}\r\n\r\nEnd.".encode(encoding)) == [TEXT, "End."]


def test_a_little_chinese_does_not_turn_utf8_into_windows_text():
    text = "The word is 浩东绞腑. " + "We say it in class every day. " * 80
    assert text_of("a.txt", text.encode()) == text


def page_of(*lines):
    return printed((72, 700 - 24 * row, line) for row, line in enumerate(lines))


def test_pdf_joins_typeset_hyphens_and_keeps_real_ones():
    lines = [
        "We should all doubt the many capabili-",
        "ties that are claimed for the new self-",
        "driving cars.",
    ]
    assert paragraphs("a.pdf", pdf_of_pages([page_of(*lines)])) == [
        "We should all doubt the many capabilities that are claimed for the new self-driving cars."
    ]


def test_pdf_runs_a_paragraph_on_across_pages_and_their_furniture():
    def page(number, *lines):
        furniture = [(72, 750, "Sleep and School"), (280, 40, f"Page {number} of 2")]
        return printed(furniture) + page_of(*lines)

    pages = [page(1, "The study was made in the town of"), page(2, "Fairview, and it was small.")]
    assert paragraphs("a.pdf", pdf_of_pages(pages)) == [
        "The study was made in the town of Fairview, and it was small."
    ]


def scan():
    document = pypdfium2.PdfDocument(pdf_of("The first page is typed."))
    picture = pypdfium2.PdfImage.new(document)
    picture.set_bitmap(pypdfium2.PdfBitmap.new_native(4, 4, pypdfium2.raw.FPDFBitmap_BGR))
    picture.set_matrix(pypdfium2.PdfMatrix().scale(612, 792))
    page = document.new_page(612, 792)
    page.insert_obj(picture)
    page.gen_content()
    document.save(saved := BytesIO())
    return saved.getvalue()


OLE = b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1"
ENCRYPT = (
    f"/Encrypt << /Filter /Standard /V 1 /R 2 /P -4 /O <{'ab' * 32}> /U <{'cd' * 32}> >> /Root"
)
REFUSED = {
    "scan.pdf": (lambda: pdf_of_pages([""]), "scanned_pdf", "OCR"),
    "half-scan.pdf": (scan, "scanned_pdf", "page 2"),
    "locked.pdf": (
        lambda: pdf_of(TEXT).replace(b"/Root", ENCRYPT.encode()),
        "password_protected",
        "without",
    ),
    "long.pdf": (lambda: pdf_of_pages([""] * 301), "file_too_large", "300"),
    "cut.pdf": (lambda: pdf_of(TEXT)[:100], "damaged_file", "new copy"),
    "old.doc": (lambda: OLE, "unsupported_format", ".docx"),
    "locked.docx": (
        lambda: OLE + "EncryptedPackage".encode("utf-16-le"),
        "password_protected",
        "without",
    ),
    "mac.pages": (lambda: zip_of({"Index/Document.iwa": "x"}), "unsupported_format", "Export"),
    "photo.jpg": (lambda: b"\xff\xd8\xff", "unsupported_format", "typed essay"),
    "cut.docx": (lambda: docx_of(TEXT)[:90], "damaged_file", "new copy"),
    "text.docx": (lambda: b"Just text.", "damaged_file", "not what its name says"),
    "huge.docx": (
        lambda: zip_of({"word/document.xml": " " * 21_000_000}),
        "file_too_large",
        "20 MB",
    ),
    "blank.docx": (lambda: docx_of(" "), "empty_draft", "no words"),
    "cut.rtf": (lambda: rb"{\rtf1 Half of an ess", "damaged_file", "new copy"),
    "binary.txt": (lambda: b"a\0\1\0" * 9, "unknown_encoding", "UTF-8"),
    "doe_12_link.html": (lambda: b"<a href='x'>Click</a>", "unsupported_format", "link"),
}


@pytest.mark.parametrize("name", REFUSED)
def test_an_unusable_file_is_named_with_what_to_do(name):
    make, code, advice = REFUSED[name]
    with pytest.raises(InputError) as refusal:
        text_of(name, make())
    assert refusal.value.code == code
    assert name in refusal.value.message and advice in refusal.value.message


def test_a_renamed_file_is_read_for_what_it_is():
    assert text_of("a.doc", docx_of(TEXT)) == text_of("a.docx", pdf_of(TEXT)) == TEXT


def test_a_docx_cannot_pull_in_another_file(tmp_path):
    (secret := tmp_path / "secret").write_text("private")
    xml = zipfile.ZipFile(BytesIO(docx_of("Hello ENTITY"))).read("word/document.xml").decode()
    xml = f'<!DOCTYPE d [<!ENTITY e SYSTEM "{secret.as_uri()}">]>' + xml.replace("ENTITY", "&e;")
    assert text_of("a.docx", zip_of({"word/document.xml": xml})) == "Hello"


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.docx", docx_of(TEXT)),
        ("a.pdf", pdf_of(TEXT)),
        ("a.rtf", rb"{\rtf1 Caf\'e9 \u233? {\b x}}"),
    ],
    ids=["docx", "pdf", "rtf"],
)
def test_damage_gives_text_or_a_message_and_never_a_crash(name, content):
    rng = random.Random(0)
    for _ in range(150):
        damaged = bytearray(content)
        for _ in range(3):
            damaged[rng.randrange(len(damaged))] = rng.randrange(256)
        try:
            assert text_of(name, bytes(damaged)).encode()
        except InputError as error:
            assert name in error.message
