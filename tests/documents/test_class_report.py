import csv
import re
from io import StringIO

import click
import lxml.html

from redraft_core.records import Failure, Notice
from redraft_documents.reports.class_report import report_files
from redraft_documents.reports.feedback import load_rules
from redraft_documents.reports.terminal import diff_lines
from tests.documents.results import (
    EVIDENCE,
    KEPT,
    POLISH,
    change,
    result_of,
    same,
)

RULES = load_rules()
UNREAD = Failure("dee", Notice("scanned_pdf", "dee.pdf is a scan."))


def texts(page, path):
    return [
        " ".join(node.text_content().split()) for node in lxml.html.fromstring(page).xpath(path)
    ]


def report(*outcomes):
    return {name: "".join(pieces) for name, pieces in report_files(outcomes, RULES)}


def test_class_page_counts_patterns_and_never_shows_a_failure_as_no_change():
    evidence = [result_of(KEPT, EVIDENCE, id=f"e{number}") for number in range(14)]
    files = report(*evidence, result_of(KEPT, id="bo"), result_of(POLISH, id="cy"), UNREAD)
    page = files["index.html"]
    assert texts(page, "//*[@class='tiles']//b") == ["14", "1", "1", "1"]
    assert texts(page, "//h3")[0] == "14 added evidence without reasoning"
    assert texts(page, "//tbody/tr[last()]/*")[:3] == ["dee", "Unreadable", ""]
    links = {link.partition("#")[0] for link in lxml.html.fromstring(page).xpath("//a/@href")}
    assert links == files.keys() - {"index.html"}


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
    lines = diff_lines(result_of(KEPT, POLISH, change("", "Look\x1b]0;x\x07 here.", "general")))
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
