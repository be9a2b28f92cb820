"""The same essay, saved by a real word processor in each form, is the same essay."""

import shutil
from itertools import combinations

import pytest

from redraft.pipeline import shared_pipeline
from redraft_core.records import Comment, Pair, ParagraphBreaks
from redraft_documents.comments.steps import compared
from redraft_documents.readers import read_file, reconciled
from redraft_training.corpora.gold import many_topics
from tests.documents.forms import FORMS, convert, flat_odt, write_essay
from tests.documents.marked_up import shown

ESSAYS = sorted((pair.new for pair in many_topics()[:120]), key=len)[-4:]
MARKED_UP = """<text:tracked-changes>
<text:changed-region text:id="d"><text:deletion><office:change-info><dc:creator>J</dc:creator>
<dc:date>2025-10-01T10:00:00</dc:date></office:change-info><text:p>wonderful</text:p>
</text:deletion></text:changed-region>
<text:changed-region text:id="i"><text:insertion><office:change-info><dc:creator>J</dc:creator>
<dc:date>2025-10-01T10:00:00</dc:date></office:change-info></text:insertion></text:changed-region>
</text:tracked-changes>
<text:p text:style-name="Essay">Buses are <text:change text:change-id="d"/><text:change-start
 text:change-id="i"/>late<text:change-end text:change-id="i"/>.<office:annotation>
<dc:creator>T</dc:creator><text:p>Says who?</text:p></office:annotation> See <text:a
 xlink:href="https://buses.example/">the timetable</text:a>.<text:note text:note-class="footnote"
 ><text:note-citation>1</text:note-citation><text:note-body><text:p text:style-name="Footnote"
 >A note.</text:p></text:note-body></text:note> It is wrong.</text:p>"""
THREAD = """<text:p text:style-name="Essay">Buses are <office:annotation office:name="a">
<dc:creator>Ms. Bell</dc:creator><text:p>How often?</text:p></office:annotation>often
 late<office:annotation-end office:name="a"/><office:annotation><dc:creator>Ana</dc:creator>
<text:p>Twice a week</text:p></office:annotation>.</text:p>"""
ENDNOTE = """<text:note text:note-class="endnote"><text:note-citation>i</text:note-citation>
<text:note-body><text:p text:style-name="Footnote">{}</text:p></text:note-body></text:note>"""

LONG = "Riders in North Fairview pay less than drivers do, as the Transit Board showed last May"
ROWS = [
    ["Reason", "What the riders said at the Town Hall meeting in May", "Cost"],
    ["Safety on the roads near Lincoln High School", f"{LONG}. Few doubt it", "$4,000"],
    ["time", "6.5", "41"],
]


def listed(style, *items):
    markup = "".join(f"<text:list-item><text:p>{item}</text:p></text:list-item>" for item in items)
    return f'<text:list text:style-name="{style}">{markup}</text:list>'


def table(rows):
    cell = "<table:table-cell><text:p>{}</text:p></table:table-cell>".format
    markup = "".join(
        f"<table:table-row>{''.join(map(cell, row))}</table:table-row>" for row in rows
    )
    columns = f'<table:table-column table:number-columns-repeated="{len(rows[0])}"/>'
    return f"<table:table>{columns}{markup}</table:table>"


LAID_OUT = (
    f'<text:p text:style-name="Initial">Buses matter. {LONG}. {LONG}. {LONG}.</text:p>'
    + listed("Numbers", f"{LONG}, and {LONG}", "they are clean", "We can read.")
    + table(ROWS)
    + listed("Letters", "less smoke", "Less noise")
    + table([[f"Year {1990 + row}", 300 + row] for row in range(60)])
    + "<text:p>That is why we need them.</text:p>"
)


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    if not shutil.which("soffice"):
        pytest.skip("LibreOffice is not installed")
    folder = tmp_path_factory.mktemp("forms")
    for number, essay in enumerate(ESSAYS):
        write_essay(folder, f"essay{number}", essay)
        write_essay(folder, f"edited{number}", essay.replace(" the ", " that very ", 1))
    (folder / "marked.fodt").write_text(flat_odt(MARKED_UP))
    (folder / "thread.fodt").write_text(flat_odt(THREAD))
    notes = [ENDNOTE.format(text) for text in (f"{LONG}. {LONG}.", "See the timetable.")]
    noted = f"<text:p>{LONG}.{notes[0]} {LONG}{notes[1]} and we agree. {LONG}.</text:p>"
    (folder / "endnotes.fodt").write_text(flat_odt(noted))
    (folder / "laid-out.fodt").write_text(flat_odt(LAID_OUT))
    convert(folder, FORMS[:-1])
    return folder


def compare(old, new):
    earlier, later = reconciled(read_file(old), read_file(new))
    (result,) = shared_pipeline()([Pair("a", earlier.text, later.text)])
    return result


@pytest.mark.parametrize("number", range(len(ESSAYS)))
def test_no_two_forms_differ_and_the_body_is_whole(folder, number):
    words = len(ESSAYS[number].split())
    for forms in combinations(FORMS, 2):
        summary = compare(*(folder / f"essay{number}.{form}" for form in forms)).summary
        assert summary.changes == 0, forms
        assert summary.paragraph_breaks == ParagraphBreaks(0, 0), forms
        assert summary.words.old == words, forms
        assert summary.words.new == pytest.approx(words, rel=0.02), forms


@pytest.mark.parametrize("form", FORMS)
def test_one_edit_shows_as_one_change(folder, form):
    for number in range(len(ESSAYS)):
        result = compare(folder / f"essay{number}.docx", folder / f"edited{number}.{form}")
        (changed,) = (each for each in result.revisions if each.operation != "nochange")
        assert "that very" in " ".join(changed.new[0].text.split())


@pytest.mark.parametrize("form", ["docx", "odt", "rtf"])
def test_tracked_changes_are_accepted_and_comments_and_notes_left_out(folder, form):
    assert (
        read_file(folder / f"marked.{form}").text
        == "Buses are late. See the timetable. It is wrong."
    )


@pytest.mark.parametrize("form", ["pdf", "html"])
def test_footnotes_and_running_heads_are_left_out_of_printed_forms(folder, form):
    assert read_file(folder / f"marked.{form}").text.endswith(". See the timetable. It is wrong.")
    assert read_file(folder / f"marked.{form}").text.startswith("Buses are ")


@pytest.mark.parametrize("form", ["pdf", "odt", "html", "rtf"])
def test_lists_tables_and_a_drop_cap_are_the_same_in_each_form(folder, form):
    result = compare(folder / "laid-out.docx", folder / f"laid-out.{form}")
    assert {revision.operation for revision in result.revisions} == {"nochange"}
    assert result.new.startswith("Buses matter.") and "\n\nYear 2049\n\n359\n\n" in result.new


@pytest.mark.parametrize("form", ["docx", "odt", "rtf"])
def test_a_word_processors_comment_keeps_its_place(folder, form):
    (comment,) = read_file(folder / f"marked.{form}").comments
    assert comment == Comment("Says who?", len("Buses are late."), len("Buses are late."), "T")


@pytest.mark.parametrize("form", ["docx", "odt", "rtf"])
def test_a_thread_left_in_the_later_draft_is_the_teachers_comment_alone(folder, form):
    step = compared(read_file(folder / "thread.pdf"), read_file(folder / f"thread.{form}"))
    assert shown(step) == [("often late", "How often?")]


@pytest.mark.parametrize("form", FORMS[:-1])
def test_endnotes_and_their_marks_are_left_out(folder, form):
    assert read_file(folder / f"endnotes.{form}").text == f"{LONG}. {LONG} and we agree. {LONG}."
