import csv
import re
from io import StringIO
from pathlib import Path

import click
import lxml.html
import pytest

from redraft.record import Record
from redraft_core.errors import InputError
from redraft_core.records import Failure, Notice
from redraft_documents.reports.class_report import report_files
from redraft_documents.reports.feedback import feedback, load_rules
from redraft_documents.reports.folder import write_report
from redraft_documents.reports.student import pair_page
from redraft_documents.reports.terminal import diff_lines
from tests.documents.results import (
    CLAIM,
    CUT,
    EVIDENCE,
    KEPT,
    POLISH,
    REASONING,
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
    assert [note.rule.name for note in feedback(result_of(KEPT, *changes), RULES)] == names


def test_feedback_quotes_the_students_own_sentence():
    assert texts(pair_page(result_of(KEPT, EVIDENCE, POLISH), RULES), "//blockquote") == [
        EVIDENCE[1]
    ]


def test_own_rules_replace_ours_and_mistakes_in_them_are_named(tmp_path):
    rules = tmp_path / "rules.toml"
    rules.write_text('[[rule]]\nname = "a"\ntitle = "Mine"\nsay = "Hm."\nsome = ["deleted"]')
    assert texts(pair_page(result_of(KEPT, CUT), load_rules(rules)), "//h3") == ["Mine"]
    rules.write_text(rules.read_text().replace("deleted", "erased"))
    with pytest.raises(InputError, match="unknown kind of change, 'erased'"):
        load_rules(rules)


def test_nothing_reads_as_a_grade():
    result = result_of(
        change("", "So there.", "reasoning", verdict="undesirable"),
        change("So it fails.", "", "reasoning", verdict="desirable"),
    )
    (page,) = texts(pair_page(result, RULES), "//main")
    rule_text = " ".join(f"{rule.title} {rule.say} {rule.pattern} {rule.lesson}" for rule in RULES)
    for shown in (page, "\n".join(diff_lines(result))):
        assert "The removed sentence may have linked evidence to a claim." in shown
        assert not re.search(
            r"desirable|\b(grade|score|good|bad|poor|weak)\b", shown + rule_text, re.I
        )


def test_student_page_marks_words_and_doubt_and_leads_with_the_largest_changes():
    doubtful = change("", "Who knows.", "claim", confidence=0.35)
    page = pair_page(result_of(KEPT, POLISH, CUT, doubtful, REASONING, EVIDENCE), RULES)
    assert texts(page, "//*[contains(@class, 'line is-surface')]//*[self::del or self::ins]") == [
        "alot.",
        "often.",
    ]
    assert texts(page, "//*[@class='why']/*[contains(@class, 'doubtful')]") == ["Maybe claim"]
    assert texts(page, "//*[@class='largest']//*[@class='essay']") == [
        EVIDENCE[1],
        REASONING[1],
        CUT[0],
    ]


def test_a_move_shows_at_both_places_and_each_draft_reads_in_its_own_order():
    result = result_of(same("Two."), change("Uno.", "One.", "organization"), same("Three."))
    result.old = "One. Two. Three. "
    two, one, _ = result.revisions
    one.operation, one.edits = "move", []
    one.old[0].text = "One."
    one.old[0].start, one.old[0].end, two.old[0].start, two.old[0].end = 0, 4, 5, 9
    page = pair_page(result, RULES)
    assert texts(page, "//*[@class='essay old']") == ["One.", "Two.", "", "Three."]
    assert texts(page, "//*[@class='essay new']") == ["", "Two.", "One.", "Three."]
    assert texts(page, "//*[@class='why']/a") == ["Moved away from here", "Moved to here"]


def test_class_page_counts_patterns_and_never_shows_a_failure_as_no_change():
    evidence = [result_of(KEPT, EVIDENCE, id=f"e{number}") for number in range(14)]
    files = report(*evidence, result_of(KEPT, id="bo"), result_of(POLISH, id="cy"), UNREAD)
    page = files["index.html"]
    assert texts(page, "//*[@class='tiles']//b") == ["14", "1", "1", "1"]
    assert texts(page, "//h3")[0] == "14 added evidence without reasoning"
    assert texts(page, "//tbody/tr[last()]/*")[:3] == ["dee", "Unreadable", ""]
    links = {link.partition("#")[0] for link in lxml.html.fromstring(page).xpath("//a/@href")}
    assert links == files.keys() - {"index.html"}


def test_consecutive_pairs_share_a_page_with_a_view_across_them():
    first = result_of(KEPT, EVIDENCE, id="a-1", student_id="a")
    second = result_of(KEPT, same(EVIDENCE[1]), REASONING, id="a-2", student_id="a")
    other_essay = result_of(POLISH, id="a-9", student_id="a")
    files = report(first, second, other_essay)
    assert texts(
        files["students/001-a.html"], "//*[contains(@class, 'across')]/li/div/a[text()]"
    ) == [
        "Draft 1 to Draft 2",
        "Draft 2 to Draft 3",
    ]
    assert "students/002-a.html" in files
    assert "Across the drafts" in texts(files["index.html"], "//h2")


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


def test_a_result_or_a_failure_renders_in_a_notebook():
    shown = Record.of(result_of(KEPT, change("", "<script>x</script>", "general")))._repr_html_()
    assert "<script>x</script>" in texts(shown, "//ins") and "<script" not in shown
    assert "dee.pdf is a scan." in Record.of(UNREAD)._repr_html_()


def listing(folder):
    return sorted(
        path.relative_to(folder).as_posix() for path in folder.rglob("*") if path.is_file()
    )


def test_a_new_report_replaces_only_the_old_one_and_stays_in_its_folder(tmp_path):
    write_report(report(result_of(KEPT, id="ana"), UNREAD).items(), tmp_path / "out")
    (tmp_path / "out/students/notes.html").write_text("mine")
    write_report(report(result_of(KEPT, id="../../Bö")).items(), tmp_path / "out")
    assert listing(tmp_path) == [
        "out/class.csv",
        "out/index.html",
        "out/students/001-bo.html",
        "out/students/notes.html",
    ]


def test_a_run_that_stops_leaves_the_old_report(tmp_path):
    def stopping():
        yield from (result_of(POLISH, id=name) for name in "xy")
        raise KeyboardInterrupt

    write_report(report(result_of(KEPT)).items(), tmp_path)
    with pytest.raises(KeyboardInterrupt):
        write_report(report_files(stopping(), RULES), tmp_path)
    assert listing(tmp_path) == ["class.csv", "index.html", "students/001-ana.html"]


def test_someone_elses_files_are_not_overwritten(tmp_path):
    (tmp_path / "class.csv").write_text("marks")
    with pytest.raises(InputError, match="not part of a Redraft report"):
        write_report(report(UNREAD).items(), tmp_path)
    assert (tmp_path / "class.csv").read_text() == "marks"


def contents(folder):
    return {path: path.is_file() and path.read_bytes() for path in folder.rglob("*")}


@pytest.mark.parametrize("locked", ["class.csv", "index.html", "students/001-ana.html"])
def test_a_locked_file_leaves_the_old_report_whole(tmp_path, monkeypatch, locked):
    def replace_as_windows_does(source, target):
        if tmp_path / locked in (source, target):
            raise PermissionError(13, "The file is in use")
        return replace(source, target)

    write_report(report(result_of(KEPT), UNREAD).items(), tmp_path)
    before, replace = contents(tmp_path), Path.replace
    monkeypatch.setattr(Path, "replace", replace_as_windows_does)
    with pytest.raises(InputError, match=f"{locked} cannot be replaced.*close it"):
        write_report(report(result_of(POLISH, id="bo")).items(), tmp_path)
    assert contents(tmp_path) == before


def test_a_report_is_made_in_folders_with_ordinary_permissions(tmp_path):
    """On Windows a file keeps the permissions of the folder that it was made in."""

    def files():
        yield from report(result_of(KEPT)).items()
        modes.update(path.stat().st_mode for path in (tmp_path / "out").rglob("*"))

    modes = set()
    (tmp_path / "folder").mkdir()
    (tmp_path / "file").touch()
    write_report(files(), tmp_path / "out")
    assert modes == {(tmp_path / name).stat().st_mode for name in ("folder", "file")}


def test_what_is_for_the_teacher_is_on_the_class_page_and_no_students():
    origin = {"old_files": ["zip/Cy Fox.pdf"], "set_aside": ["Bo Ng.docx (not an essay)"]}
    result = result_of(KEPT, POLISH, metadata=origin)
    result.warnings += [Notice("lost_letters", "Di Oz.pdf lost some."), Notice("new", "Ask Ed Li.")]
    files = report(result, UNREAD)
    own = files["students/001-ana.html"] + files["students/002-dee.html"]
    for private in ("Cy Fox", "Bo Ng", "Di Oz", "Ed Li", "dee.pdf"):
        assert private in files["index.html"] and private not in own
    assert "index.html" not in own
    assert "could not be read exactly" in own and "A draft could not be read." in own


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
