import csv
import re
from io import StringIO

import click
import lxml.html
import pytest

from redraft_core.records import CommentOutcome, Failure, Notice, Review, Thesis, Tick
from redraft_documents.reports.class_report import ClassReport
from redraft_documents.reports.feedback import Rule, load_rules
from redraft_documents.reports.portfolios import adjacent_portfolios
from redraft_documents.reports.terminal import diff_lines
from tests.documents.pages import report, texts
from tests.documents.results import (
    CLAIM,
    CUT,
    KEPT,
    POLISH,
    change,
    result_of,
    same,
)

RULES = load_rules()
UNREAD = Failure("dee", Notice("scanned_pdf", "dee.pdf is a scan."))


def rows_of(files):
    return [*csv.DictReader(StringIO(files["class.csv"].removeprefix("\ufeff")))]


def test_class_page_counts_patterns_and_never_shows_a_failure_as_no_change():
    cuts = [result_of(KEPT, CUT, id=f"e{number}") for number in range(14)]
    files = report(*cuts, result_of(KEPT, id="bo"), result_of(POLISH, id="cy"), UNREAD)
    page = files["index.html"]
    assert texts(page, "//*[@class='tiles']//b") == ["0", "14", "0", "0", "1", "1", "1"]
    assert texts(page, "//h3")[0] == "14 only removed sentences"
    assert texts(page, "//*[@class='quoted']/li")[0] == f"e0 {CUT[0]}"
    assert texts(page, "//tbody/tr[last()]/*")[:3] == ["dee", "Unreadable", ""]
    links = {link.partition("#")[0] for link in lxml.html.fromstring(page).xpath("//a/@href")}
    assert links == {name for name in files if not name.startswith("slips/")} - {"index.html"}


@pytest.mark.parametrize(
    ("added", "confidence", "band", "name"),
    [
        (3, 0.3, "little", "Maybe revised a little"),
        (3, 0.8, "little", "Revised a little"),
        (20, 0.3, "some", "Revised some passages"),
        (100, 0.3, "much", "Revised much"),
        (900, 0.3, "rewritten", "Rewrote most of it"),
    ],
)
def test_depth_is_in_bands_and_shows_its_doubt(added, confidence, band, name):
    files = report(
        result_of(same("word " * 100), change("", "new " * added, "general", confidence))
    )
    assert texts(files["index.html"], "//tbody/tr/td[1]") == [name]
    (row,) = rows_of(files)
    assert (row["status"], row["depth"], bool(row["depth_in_doubt"])) == (
        "revised",
        band,
        "Maybe" in name,
    )


def test_a_sentence_that_only_may_have_changed_in_content_leaves_the_band_in_doubt():
    grown = change("They are late.", "They are late, and " + "very " * 12 + "slow.", "general", 0.3)
    assert rows_of(report(result_of(KEPT, grown)))[0]["depth_in_doubt"] == "yes"


def commented(name, *responses, **fields):
    said = {"untouched": "Say <why>.", "revised": "Cut this."}
    comments = [
        CommentOutcome(said[each], 0, 5, "", True, [], "unchanged", each, []) for each in responses
    ]
    praise = CommentOutcome("Nice.", 0, 5, "", False, [], "unchanged", "untouched", [])
    return result_of(KEPT, POLISH, id=name, comments=[*comments, praise], **fields)


def test_untouched_requests_are_listed_with_their_students_and_follow_her_ticks():
    ticked = commented(
        "cy", "untouched", "revised", review=Review(ticks=[Tick(0, True), Tick(1, False)])
    )
    files = report(commented("al", "untouched", "revised"), commented("bo", "untouched"), ticked)
    page = files["index.html"]
    assert texts(page, "//*[@class='requests']/h2") == ["Your requests that seem untouched: 3 of 5"]
    assert texts(page, "//*[@class='requests']/ul/li") == [
        "Say <why>. al Busesbo Buses",
        "Cut this. cy Buses",
    ]
    assert [(r["requests"], r["requests_untouched"]) for r in rows_of(files)] == [
        ("2", "1"),
        ("1", "1"),
        ("2", "1"),
    ]


def test_the_terminal_shows_comments_and_the_given_rules():
    mine = Rule("mine", "Well polished", "Go on.", some=("surface",))
    shown = click.unstyle("\n".join(diff_lines(commented("al", "untouched"), [mine])))
    assert "Say <why>.\n    On: Buses\n    Unchanged. It seems not to have been acted on." in shown
    assert shown.endswith("For the next draft\n  Well polished. Go on.")


def test_sections_theses_and_what_arguments_lack():
    def student(name, section, *roles):
        result = result_of(CLAIM, KEPT, metadata={"student": name, "section": section})
        for revision, role in zip(result.revisions, roles, strict=True):
            for quote in revision.old + revision.new:
                quote.role, quote.role_confidence = role, 0.9
        first = result.revisions[0]
        result.thesis = (
            Thesis(first.old, first.new, "changed")
            if roles[0] == "thesis"
            else Thesis([], [], "none")
        )
        return result

    files = report(
        student("Al", "Period 10", "thesis", "claim"),
        student("Bo", "Period 2", "claim", "rebuttal"),
    )
    page = files["index.html"]
    assert texts(page, "//*[@class='sections']/tbody//th") == ["Period 2", "Period 10"]
    assert texts(page, "//*[@class='theses']//*[@class='who']") == ["Bo", "Al"]
    assert texts(page, "//*[@class='thesis-list']//q") == [*CLAIM[:2]]
    al, bo = rows_of(files)
    assert (al["section"], al["thesis_new"], al["lacks"], bo["lacks"]) == (
        "Period 10",
        CLAIM[1],
        "other_side",
        "thesis",
    )


def test_csv_has_lms_ids_and_no_formulas():
    formula = change("", "=HYPERLINK(1) is evidence.", "evidence")
    metadata = {"student": "@ana", "lms_id": "4100", "drafts": [1, 2]}
    table = report(result_of(KEPT, formula, student_id="+1", metadata=metadata), UNREAD)[
        "class.csv"
    ]
    ana, dee = csv.DictReader(StringIO(table.removeprefix("\ufeff")))
    assert (ana["student"], ana["student_id"], ana["lms_id"]) == ("'@ana", "'+1", "4100")
    assert (ana["largest_change"], ana["evidence"], ana["added"]) == (f"'{formula[1]}", "1", "1")
    assert (dee["status"], dee["changes"], dee["error"]) == ("unreadable", "", "dee.pdf is a scan.")


def test_the_diff_needs_no_colour_and_passes_no_control_codes():
    lines = diff_lines(
        result_of(KEPT, POLISH, change("", "Look\x1b]0;x\x07 here.", "general")), RULES
    )
    text = click.unstyle("\n".join(lines))
    assert "- They come late [-alot.-]" in text and "+ They come late {+often.+}" in text
    assert "\x1b" not in text and "\x07" not in text


def test_steps_are_in_order_and_namesakes_show_their_first_words():
    def step(name, first, *drafts):
        return result_of(same(first), metadata={"student": name, "drafts": list(drafts)})

    page = report(
        step("Al", "Ants.", 1, 3),
        step("Bo", "Bees.", 9, 10),
        step("Bo", "Bees.", 10, 11),
        step("Jo Kim #2", "Dogs bark.", 1, 2),
        step("Jo Kim #1", "Cats purr.", 1, 2),
    )["index.html"]
    steps = [re.findall(r"\d+", title) for title in texts(page, "//h2[@class='step-title']")]
    assert steps == [["1", "2"], ["1", "3"], ["9", "10"], ["10", "11"], []]
    assert texts(page, "//th[q]") == ["Jo Kim #1 Cats purr.", "Jo Kim #2 Dogs bark."]


def test_the_class_page_alone_heeds_the_rules_that_it_does_not_show():
    rules = [
        Rule("polished", "", "", some=("surface",)),
        Rule("cut", "", "", some=("deleted",), unless=("polished",)),
        Rule("changed", "", "", some=("change",), unless=("cut",), pattern="changed"),
        Rule("other", "", "", some=("content",), to="teacher"),
        Rule("last", "", "", to="teacher", last_resort=True, pattern="did little"),
        Rule("alert", "Mind this", "", some=("deleted",), to="alert"),
    ]
    changes = {"ana": [CUT], "ben": [POLISH, CUT], "cy": [POLISH]}
    results = [result_of(KEPT, *own, id=name) for name, own in changes.items()]
    whole = ClassReport(rules).files(adjacent_portfolios(results), named=False)
    page = "".join(ClassReport(rules).class_page(adjacent_portfolios(results)))
    assert page == "".join(dict(whole)["index.html"])
    assert "<h3>2 changed</h3>" in page and "<h3>1 did little</h3>" in page
    assert page.count("Mind this") == 2
