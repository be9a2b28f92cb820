import re
from pathlib import Path

import pytest

from redraft.record import Record
from redraft_core.errors import InputError
from redraft_core.records import Failure, Notice
from redraft_documents.reports.class_report import report_files
from redraft_documents.reports.feedback import load_rules
from redraft_documents.reports.folder import write_report
from redraft_documents.reports.notebook import notebook_html
from redraft_documents.reports.student import pair_page
from redraft_documents.reports.terminal import diff_lines
from tests.documents.pages import report, texts
from tests.documents.results import (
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
FILES = ["class.csv", "index.html", "slips.html", "slips/001-ana.html", "students/001-ana.html"]
UNREAD = Failure("dee", Notice("scanned_pdf", "dee.pdf is a scan."))


def test_feedback_quotes_the_students_own_sentence():
    assert texts(pair_page(result_of(KEPT, EVIDENCE, POLISH), RULES), "//blockquote") == [
        EVIDENCE[1]
    ]


def test_nothing_reads_as_a_grade():
    result = result_of(
        change("", "So there.", "reasoning", verdict="undesirable"),
        change("So it fails.", "", "reasoning", verdict="desirable"),
    )
    page = " ".join(texts(notebook_html(result), "//section"))
    rule_text = " ".join(f"{rule.title} {rule.say} {rule.pattern} {rule.lesson}" for rule in RULES)
    for shown in (page, "\n".join(diff_lines(result, RULES))):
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
        "out/slips.html",
        "out/slips/001-bo.html",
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
    assert listing(tmp_path) == FILES


def test_someone_elses_files_are_not_overwritten(tmp_path):
    (tmp_path / "class.csv").write_text("marks")
    with pytest.raises(InputError, match="not part of a Redraft report"):
        write_report(report(UNREAD).items(), tmp_path)
    assert (tmp_path / "class.csv").read_text() == "marks"


def contents(folder):
    return {path: path.is_file() and path.read_bytes() for path in folder.rglob("*")}


@pytest.mark.parametrize("locked", FILES)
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
    own = "".join(page for name, page in files.items() if name.startswith(("students", "slips")))
    for private in ("Cy Fox", "Bo Ng", "Di Oz", "Ed Li", "dee.pdf"):
        assert private in files["index.html"] and private not in own
    assert "index.html" not in own
    assert "could not be read exactly" in own and "A draft could not be read." in own
