import lxml.html
import pytest

from redraft_core.errors import InputError
from redraft_core.records import Failure, Notice
from redraft_documents.reports.class_report import report_files
from redraft_documents.reports.feedback import feedback, load_rules
from redraft_documents.reports.student import pair_page
from tests.documents.results import (
    CLAIM,
    CUT,
    EVIDENCE,
    KEPT,
    POLISH,
    REASONING,
    change,
    result_of,
)

RULES = load_rules()
UNREAD = Failure("dee", Notice("scanned_pdf", "dee.pdf is a scan."))


def texts(page, path):
    return [
        " ".join(node.text_content().split()) for node in lxml.html.fromstring(page).xpath(path)
    ]


def report(*outcomes):
    return {name: "".join(pieces) for name, pieces in report_files(outcomes, RULES)}


@pytest.mark.parametrize(
    ("changes", "names"),
    [
        ([], ["nothing_changed"]),
        ([change("May 1", "May 9", "conventions", part="heading")], ["nothing_changed"]),
        ([CUT], ["only_deletions"]),
        ([POLISH], ["only_polish"]),
        ([CLAIM, POLISH], ["thesis_without_support"]),
        ([CLAIM, EVIDENCE], ["evidence_without_reasoning"]),
        ([EVIDENCE, REASONING], ["reasoning_added"]),
        ([change("It was 4.", "It was 5.", "evidence")], []),
        (
            [change("So it fails.", "", "reasoning", verdict="desirable")],
            ["only_deletions", "link_removed"],
        ),
        (
            [change("", "So there.", "reasoning", verdict="undesirable")],
            ["reasoning_added", "link_to_check"],
        ),
    ],
)
def test_feedback_fits_the_changes(changes, names):
    assert [
        note.rule.name for note in feedback(result_of(KEPT, *changes), RULES).for_student
    ] == names


def test_own_rules_replace_ours_and_mistakes_in_them_are_named(tmp_path):
    rules = tmp_path / "rules.toml"
    rules.write_text('[[rule]]\nname = "a"\ntitle = "Mine"\nsay = "Hm."\nsome = ["deleted"]')
    assert texts(pair_page(result_of(KEPT, CUT), load_rules(rules)), "//h3") == ["Mine"]
    rules.write_text(rules.read_text().replace("deleted", "erased"))
    with pytest.raises(InputError, match="unknown kind of change, 'erased'"):
        load_rules(rules)
