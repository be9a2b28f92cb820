"""The thesis, the outline, paragraph breaks and mended spaces, as reports show them."""

import lxml.html
from click import unstyle

from redraft_core.records import Edit, ParagraphBreaks, Span, Thesis
from redraft_documents.reports.class_report import report_files
from redraft_documents.reports.feedback import feedback, load_rules
from redraft_documents.reports.rows import marked
from redraft_documents.reports.student import pair_page
from redraft_documents.reports.terminal import diff_lines
from redraft_documents.reports.wording import headline, status
from tests.documents.results import EVIDENCE, KEPT, POLISH, REASONING, change, result_of, same


def argued():
    thesis = change("Buses <b>should</b> run.", "Buses should not run.", "claim")
    result = result_of(thesis, KEPT, EVIDENCE, REASONING)
    roles = [("thesis", 0.9), ("claim", 0.8), ("evidence", 0.7), ("reasoning", 0.3)]
    for revision, role in zip(result.revisions, roles, strict=True):
        for quote in revision.old + revision.new:
            quote.role, quote.role_confidence = role
    result.new = result.new.replace("run. ", "run.\n")
    result.thesis = Thesis(result.revisions[0].old, result.revisions[0].new, "reversed")
    return result


def texts(result, path):
    page = lxml.html.fromstring(pair_page(result, load_rules()))
    return [" ".join(found.text_content().split()) for found in page.xpath(path)]


def test_the_page_shows_both_theses_and_each_paragraphs_roles():
    assert texts(argued(), "//*[@class='thesis']//*[self::h3 or self::dd]") == [
        "What Redraft read as the thesis It seems to take the opposite side now.",
        "Buses <b>should</b> run.",
        "Buses should not run.",
    ]
    assert texts(argued(), "//*[@class='outline']/li") == [
        "Buses should not run. Thesis",
        "Buses are bad. Claim Evidence new Maybe reasoning new",
    ]


def test_the_terminal_shows_the_thesis():
    shown = unstyle("\n".join(diff_lines(argued(), ())))
    assert "opposite side.\n  was Buses <b>should</b> run.\n  is  Buses should not run." in shown


def test_a_result_without_roles_has_no_such_section():
    assert "The argument" in texts(argued(), "//h2")
    assert "The argument" not in texts(result_of(KEPT, EVIDENCE), "//h2")


def test_new_paragraphs_alone_are_revising():
    result = result_of(KEPT, same("Trains are good."))
    result.summary.paragraph_breaks = ParagraphBreaks(added=1, removed=0)
    assert headline(result.summary) == "1 paragraph break added."
    assert status(result.summary) == "polished"
    assert [note.rule.name for note in feedback(result, load_rules()).for_student] == [
        "paragraphs_made"
    ]


def test_a_mended_space_is_marked():
    result = result_of(change("Old,cold.", "Old, cold.", "conventions"))
    result.revisions[0].edits = [Edit(Span(4, 4), Span(4, 5))]
    assert marked(result, result.revisions[0], "new") == "Old,<ins> </ins>cold."


def test_the_teacher_is_not_told_that_a_thesis_changed_where_the_model_picked_another():
    result = result_of(KEPT, POLISH)
    picked = result.revisions[0].old, result.revisions[1].new
    for (quote,) in picked:
        quote.role, quote.role_confidence = "thesis", 0.9
    result.thesis = Thesis(*picked, "changed")
    class_page = dict(report_files([result], load_rules(), ""))["index.html"]
    for shown in (class_page, diff_lines(result, load_rules())):
        assert "none of them changed in content" in "".join(shown)
