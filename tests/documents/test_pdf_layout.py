"""What a PDF prints beside the essay's words, and how it arranges them."""

import textwrap

import pypdfium2
import pytest

from redraft_documents.readers import read_document, reconciled
from redraft_documents.readers.document import Document
from redraft_documents.readers.pdf_lines import layer_text
from redraft_evaluation.benchmarks.documents_samples import pdf_of_pages, printed

FULL = "Our town should run more buses, and it should run them later."
PROSE = (
    "Our town should run more buses because many of us in North Fairview have no car. "
    "Riders told the Transit Board in May that they wait an hour for the Main Street line. "
) * 3


def lines(*texts, top=700, left=72, pitch=24):
    return printed((left, top - pitch * row, text) for row, text in enumerate(texts))


def read(*pages):
    return read_document("a.pdf", pdf_of_pages(pages))


def paragraphs(*pages):
    return read(*pages).text.split("\n\n")


@pytest.mark.parametrize(
    "markers",
    [("1.", "2."), ("a.", "b."), ("A.", "B."), ("(i)", "(ii)"), ("9)", "10)"), "oo", "••", "--"],
)
def test_list_items_are_paragraphs_without_their_markers(markers):
    items = [FULL[:-4], "they are clean"]
    page = lines(FULL, *map(" ".join, zip(markers, items, strict=True)))
    assert paragraphs(page) == [FULL, *items]


@pytest.mark.parametrize("opening", ["9. Then they walk.", "- or so they say.", "J. Lee agrees."])
def test_a_line_that_only_looks_like_an_item_keeps_its_opening(opening):
    first = "Our town gives a bus pass to all pupils up to the end of grade"
    assert paragraphs(lines(first, opening)) == [f"{first} {opening}"]


def test_a_citation_that_wraps_to_the_start_of_a_line_is_kept():
    assert paragraphs(lines(FULL, "(3) Many agree.")) == [f"{FULL} (3) Many agree."]


def test_a_lone_row_at_the_foot_of_the_text_is_kept():
    assert paragraphs(lines(FULL) + lines("Bus 12: 40 riders", top=80))[1] == "Bus 12: 40 riders"


def test_a_name_that_opens_a_paragraph_keeps_its_initial():
    assert paragraphs(lines(FULL, "It is.", "J. Lee agrees."))[-1] == "J. Lee agrees."


def test_a_table_gives_a_paragraph_a_cell_however_many_lines_that_has():
    first = lines("Line", top=676) + lines("Riders in", "North Fairview", top=676, left=200)
    second = lines("Main", "Street", top=620) + lines("412", top=620, left=200)
    page = lines(FULL) + first + second + lines("few ride it.", top=560)
    expected = [FULL, "Line", "Riders in North Fairview", "Main Street", "412", "few ride it."]
    assert paragraphs(page) == expected


def test_two_spaces_after_sentences_make_no_table():
    texts = [
        "Buses are late.  We wait for them in the rain and in the",
        "snow all week.   It is much too",
    ]
    assert len(paragraphs(lines(*texts, "cold."))) == 1


@pytest.mark.parametrize("by_line", [False, True])
def test_columns_are_read_one_after_the_other_with_a_warning(by_line):
    wrapped = textwrap.wrap(PROSE, 30)[:16]
    placed = [(72 + 250 * (at // 8), 700 - 14 * (at % 8), text) for at, text in enumerate(wrapped)]
    document = read(printed(sorted(placed, key=lambda line: -line[1] * by_line)))
    assert document.text == " ".join(wrapped)
    assert [warning.code for warning in document.warnings] == ["pdf_columns"]


@pytest.mark.parametrize(
    ("head", "foot"),
    [
        (("3/14/26, 9:05 PM", "Should buses run later?"), ("file:///C:/essay.html", "1/1")),
        (("Buses", "https://docs.example/d/1/edit"), ("1 of 1", "14/03/2026, 21:05")),
    ],
)
def test_a_browsers_head_and_foot_are_left_out(head, foot):
    edges = [(24, 770, head[0]), (400, 770, head[1]), (24, 16, foot[0]), (480, 16, foot[1])]
    assert paragraphs(lines(FULL, top=748) + printed(edges, 8)) == [FULL]


@pytest.mark.parametrize("top", [700, 745])
@pytest.mark.parametrize(
    ("first", "second"),
    [("Bus 12: 40 riders", "Bus 15: 31 riders"), ("Reason 1", "Reason 2"), ("Yes", "Yes")],
)
def test_the_essays_own_lines_at_a_pages_edge_are_kept(first, second, top):
    if top == 745 and first != "Bus 12: 40 riders":
        first, second = f"{first} of my own", f"{second} of mine"
    assert paragraphs(lines(first, FULL, top=top), lines(second, FULL, top=top)) == [
        *(first, FULL),
        *(second, FULL),
    ]


def test_heads_are_left_out_whichever_page_they_count_from():
    pages = [
        lines(f"Avery {page + 4}", top=745, left=480) + lines("It is so.") for page in range(3)
    ]
    assert " ".join(paragraphs(*pages)) == "It is so. It is so. It is so."


@pytest.mark.parametrize(
    ("end", "start", "joined"),
    [
        ("our four-", "and five-day weeks.", "our four- and five-day weeks."),
        ("our pre-", "or postwar years.", "our pre- or postwar years."),
        ("our two-", "to three-hour waits.", "our two- to three-hour waits."),
        ("our how-", "to guide.", "our how-to guide."),
        ("our flav-", "or of soup.", "our flavor of soup."),
        ("our back-", "and-forth.", "our back-and-forth."),
    ],
)
def test_a_hyphen_that_waits_for_a_later_word_keeps_its_space(end, start, joined):
    opening = "Nobody in this town has been told about"
    assert paragraphs(lines(f"{opening} {end}", start)) == [f"{opening} {joined}"]


@pytest.mark.parametrize(
    ("initial", "rest", "whole"), [("B", "uses", "Buses"), ("I", "ride", "I ride")]
)
def test_a_drop_cap_joins_its_line(initial, rest, whole):
    page = printed([(72, 672, initial)], 48) + lines(f"{rest} all day.", left=104)
    assert paragraphs(page) == [f"{whole} all day."]


def test_a_break_that_the_page_cannot_show_is_taken_from_the_other_draft():
    second = "Riders wait an hour for the line that runs along Main Street."
    parted, joined = (Document(f"{FULL}{gap}{second} It rains.") for gap in ("\n\n", " "))
    flush = read(lines(FULL), lines(second, "It rains."))
    assert flush.text == joined.text
    assert [reconciled(each, flush)[1].text for each in (parted, joined)] == [
        parted.text,
        joined.text,
    ]
    # An essay that indents its paragraphs would have shown this one.
    indented = read(lines(FULL, second, "It rains.") + lines("We wait.", top=628, left=108))
    assert reconciled(parted, indented)[1].text == f"{joined.text}\n\nWe wait."


@pytest.mark.parametrize("name", ["q", "\0", "\x03", "\x93", "\ufffe", "ﬁ", "ti", "😀", "אב", "é"])
def test_each_character_keeps_its_place_in_the_text_layer(name):
    page = lines("qA request for self-", "driving buses is quite fair.q")
    with pypdfium2.PdfDocument(pdf_of_pages([page], {"q": name})) as file:
        layer = file[0].get_textpage()
        codes = [pypdfium2.raw.FPDFText_GetUnicode(layer, at) for at in range(layer.count_chars())]
        assert [*map(ord, layer_text(layer))] == codes
