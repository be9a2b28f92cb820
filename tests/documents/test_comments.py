"""Comments and footnotes are no part of the essay, and each comment keeps its place in it."""

import re

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from redraft_core.records import Comment
from redraft_documents.readers import read_document
from redraft_documents.readers.document import Document, Reply
from redraft_evaluation.benchmarks.documents_samples import (
    docx_of_markup,
    pdf_of_pages,
    printed,
    zip_of,
)
from tests.documents.test_readers import run


def marked(name, content):
    """The text with each comment at its place, as `[passage|comment]`; unanchored ones last."""
    document = read_document(name, content.encode() if isinstance(content, str) else content)
    text = document.text
    for comment in reversed(document.comments):
        start, end = (len(text),) * 2 if comment.start is None else (comment.start, comment.end)
        text = f"{text[:start]}[{text[start:end]}|{comment.text}]{text[end:]}"
    return text


def test_docx_comments():
    start, end, mark = (
        f'<w:comment{kind} w:id="{{}}"/>'.format for kind in ("RangeStart", "RangeEnd", "Reference")
    )
    body = (
        f"<w:p/><w:p>{run('  Bus&#xad;es are ')}{start(1)}{run('often late. ')}</w:p>"
        f"<w:p>{run('We wait.')}{end(1)}<w:r>{mark(1)}</w:r>{run(' It rains.')}"
        f"<w:del>{start(2)}{run('Gone.', 'delText')}{end(2)}</w:del></w:p>"
    )
    comments = "".join(
        f'<w:comment w:id="{number}" w:author="Ms. Bell"><w:p>{run(text)}</w:p></w:comment>'
        for number, text in ((2, "Cut?"), (1, "How often?"), (3, "Good."), (4, " "))
    )
    file = docx_of_markup(body, comments)
    expected = "Buses are [often late.\n\nWe wait.|How often?] It rains.[|Cut?][|Good.]"
    assert marked("a.docx", file) == expected
    assert {comment.author for comment in read_document("a.docx", file).comments} == {"Ms. Bell"}


def test_odt_comments():
    note = "<o:annotation {}><creator>T</creator><date>2025</date><p>{}</p></o:annotation>".format
    ranged = note('o:name="n"', "When?") + 'late<o:annotation-end o:name="n"/>'
    answer = note('o:parent-name="n"', "Daily.")
    office = "urn:oasis:names:tc:opendocument:xmlns:office:1.0"
    body = f"<body><text><p>Buses are {ranged}.{note('', 'Good.')}</p></text></body>"
    content = f'<d xmlns="x" xmlns:o="{office}">{body}</d>'
    file = zip_of({"META-INF/manifest.xml": "<m/>", "content.xml": content})
    assert marked("a.odt", file) == "Buses are [late|When?].[|Good.]"
    threaded = content.replace("</p></text>", f"{answer}</p></text>")
    file = zip_of({"META-INF/manifest.xml": "<m/>", "content.xml": threaded})
    assert replies("a.odt", file) == [("Daily.", "T", "T")]


def test_pdf_annotations():
    lines = [
        "Avery 1",
        "Our buses are so often late that we doubt the capabili-",
        "ties of the town.",
    ]
    page = printed(zip((480, 72, 72), (745, 700, 676), lines, strict=True))
    quads = "402 712 470 712 402 696 470 696 70 688 102 688 70 672 102 672"
    annotations = (
        "<< /Subtype /Text /Rect [560 668 580 688] /Contents (Which?) >>"
        f"<< /Subtype /Highlight /Rect [70 672 470 712] /QuadPoints [{quads}] /Contents (Vague) >>"
        f"<< /Subtype /Highlight /Rect [70 672 470 712] /QuadPoints [{quads}] >>"
        "<< /Subtype /Popup /Rect [0 0 9 9] /Contents (Vague) >>"
    )
    assert marked("a.pdf", pdf_of_pages([page], page=f"/Annots [{annotations}]")) == (
        "Our buses are so often late that we doubt the [capabilities|Vague] of the town.[|Which?]"
    )


def test_balloons_printed_beside_a_pdfs_text():
    text = printed([(72, 700, "Our buses are late, and we wait for"), (72, 676, "them daily.")])
    margin = ["Commented [MB1]: How", "often?", "Deleted: very"]
    balloons = printed(((430, 700 - 10 * row, line) for row, line in enumerate(margin)), 7)
    file = pdf_of_pages([text + balloons])
    assert marked("a.pdf", file) == "Our buses are late, and we wait for them daily.[|How often?]"
    assert [each.code for each in read_document("a.pdf", file).warnings] == ["printed_markup"]


def test_google_docs_html():
    mark = '<sup><a href="#{0}" id="{1}">[{2}]</a></sup>'.format
    back = '<a href="#{1}" id="{0}">[{2}]</a>'.format
    first, reply, note = (
        ("cmnt1", "cmnt_ref1", "a"),
        ("cmnt2", "cmnt_ref2", "b"),
        ("ftnt1", "ftnt_ref1", 1),
    )
    page = (
        '<body class="c1 doc-content"><div><p>Avery 1</p></div>'
        f"<p>Buses are late.{mark(*first)}{mark(*reply)}&nbsp;We wait.{mark(*note)}</p>"
        f"<hr><div><p>{back(*note)} A source.</p><p>Its second paragraph.</p></div>"
        f"<div><p>{back(*first)}Says who?</p><p>Cite it.</p></div><p>{back(*reply)}Done.</p></body>"
    )
    assert marked("a.html", page) == "Buses are late.[|Says who?\n\nCite it.][|Done.] We wait."


def test_a_link_that_opens_no_note_takes_nothing_away():
    assert marked("a.html", '<div>We wait. <a href="#cmnt_ref1">Up</a></div>') == "We wait. Up"


def test_google_docs_text():
    text = (
        "\ufeffBuses are late[a][b].[1] “[a]ll wait,” we say.\r\n\r\n________________ \r\n\r\n"
        "[1] A source.\r\n[a]Says who?\r\nCite it.\r\n[b]Done."
    )
    expected = "Buses are late[|Says who?\nCite it.][|Done.]. “[a]ll wait,” we say."
    assert marked("a.txt", text) == expected
    assert marked("a.md", "Buses are late.[a]\n\n[a]Says who?") == "Buses are late.[|Says who?]"


@pytest.mark.parametrize(
    "text",
    [
        "Buses are late.[1]\n\nSources\n[1] A source.",
        "Lee says that “[a]ll wait.”\n[a]nd so we do.",
        "Choose one:\n[a] walk\n[b] ride",
    ],
)
def test_brackets_that_a_student_typed_stay(text):
    assert marked("a.txt", text) == text


def test_markdown_notes_and_comments():
    source = (
        '# Buses {#buses}\n\nThey are {==*often* late==}{>>How "often"?<<}.[^1] We {~~sit~>wait~~}'
        "{-- long--}.<!-- Good. -->^[Inline.]\n\n[^1]: A source\nof two lines.\n\n"
        "    And more.\n\nEnd."
    )
    expected = 'Buses\n\nThey are [often late|How "often"?]. We wait.[|Good.]\n\nEnd.'
    assert marked("a.md", source) == expected


@settings(derandomize=True, deadline=None)
@given(st.lists(st.text("x ", max_size=4), min_size=3, max_size=3), st.text("y", max_size=3))
def test_a_comment_stays_on_its_words_when_text_around_them_changes(fillers, new):
    before, inside, after = fillers
    passage = f"A{inside}B"
    comment = Comment("Why?", len(before), len(before + passage))
    document = Document(before + passage + after, (comment,)).sub(re.compile("x+"), new)
    (moved,) = document.comments
    assert document.text[moved.start : moved.end] == re.sub("x+", new, passage)


def replies(name, content):
    comments = read_document(name, content).comments
    return [(each.text, each.author, each.to) for each in comments if isinstance(each, Reply)]


def test_a_pdfs_replies_take_the_passage_of_the_highlight_that_they_hang_on():
    page = printed([(72, 700, "Our buses are late."), (72, 676, "We wait for them.")])
    quads = "70 712 136 712 70 696 136 696"
    highlight = f"/Type /Annot /Subtype /Highlight /Rect [70 696 136 712] /QuadPoints [{quads}]"
    note = "<< /Subtype /Text /Rect [0 0 9 9] /IRT << {} >> /T ({}) /Contents ({}) {} >>".format
    frame = "/Type /Annot /Subtype /Square /Rect [70 672 122 688] /T (Bell) /Contents (Who?)"
    annotations = (
        f"<< {highlight} /Contents (Our buses) >>"
        + note(highlight, "Bell", "Which?", "")
        + f"<< {frame} >>"
        + note(frame, "Ana, 10/01/25, 10:00", "Me", "")
        + note(frame, "Ana", "Completed set by Ana", "/State (Completed)")
    )
    file = pdf_of_pages([page], page=f"/Annots [{annotations}]")
    document = read_document("a.pdf", file)
    assert [(document.text[each.start : each.end], each.text) for each in document.comments] == [
        ("Our buses", "Which?"),
        ("We wait", "Who?"),
        ("We wait", "Me"),
    ]
    assert replies("a.pdf", file) == [("Me", "Ana", "Bell")]


def test_rtf_comments():
    note = r"{{\*\atnauthor {}}}\chatn {{\*\annotation{}\pard\plain {{\chatn }}{}}}".format
    first = note(r"Ren\'e9e", r"{\*\atnref 7}{\*\atndate 1}", r"How \u8220\'93late\'94?\par Say.")
    file = (
        r"{\rtf1\ansi Buses are {\*\atrfstart 7}late{\*\atrfend 7}"
        + first
        + ". We wait."
        + note("Bell", "", "Good.")
        + "}"
    )
    assert marked("a.rtf", file) == "Buses are [late|How “late”?\n\nSay.]. We wait.[|Good.]"
    answered = file.replace(first, first + note("Ana", r"{\*\atnref 8}{\*\atnparent -1}", "Very"))
    assert replies("a.rtf", answered.encode()) == [("Very", "Ana", "Renée")]


def test_comments_in_a_page_that_word_saved():
    mark = (
        "<span class=MsoCommentReference><![if !supportAnnotations]><a class=msocomanchor "
        'href="#_msocom_{0}">[B{0}]</a><![endif]>&nbsp;</span>'
    ).format
    note = (
        "<div style='mso-element:comment'><div id=_com_{0} class=msocomtxt>"
        "<span style='mso-comment-author:\"{1}\"'></span><p><span class=MsoCommentReference>"
        '<a href="#_msoanchor_{0}" class=msocomoff>[B{0}]</a></span>{2}</p></div></div>'
    ).format
    start = "<p>Buses are <a style='mso-comment-reference:B_1;mso-comment-date:20250101T1200'>"
    notes = note(1, "Ms.\n Bell", "When?") + note(2, "Ms. Bell", "Good.")
    page = f"{start}late</a>{mark(1)}. We wait.{mark(2)}</p><div><hr class=msocomoff>{notes}</div>"
    assert marked("a.htm", page) == "Buses are [late|When?]. We wait.[|Good.]"
    assert {each.author for each in read_document("a.htm", page.encode()).comments} == {"Ms. Bell"}
