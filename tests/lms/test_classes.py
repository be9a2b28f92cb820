"""From an assignment's address to reviewed slips posted back, with the real model."""

import html
import re
from pathlib import Path

import openpyxl
import pytest
import structlog

from redraft.pipeline import shared_pipeline
from redraft_core.records import Review, Tick
from redraft_documents.reports.slip import TICKS
from tests.lms.school import FIRST, SECOND, THIRD, Attempt, Said, text_file, word_file
from tests.lms.stand_in import HANG_UP, Reply
from tests.service.harness import Site

ASKED = "What shows that students need them?"


def enrol(lms, number):
    """Every student has a town of her own, and the second draft's form varies."""
    first, second, third = (
        draft.replace("The town", f"Town {number}") for draft in (FIRST, SECOND, THIRD)
    )
    uploads = [[], [word_file(second)], [text_file(second)]][number % 3]
    attempts = [
        Attempt(first, comments=[Said(f"{ASKED} Think of town {number}.")]),
        Attempt("" if uploads else second, uploads),
        *([third] if number % 10 == 9 else []),
    ]
    return lms.enrol(f"Student {number:03}", *attempts, sections=(f"Period {number % 4}",))


def texts(lms):
    """Each student's one slip."""
    return {user: html.unescape(text) for user, [(_, text)] in lms.slips().items()}


def fill_in(workbook, title, column, value_for):
    header, *rows = workbook[title].iter_rows()
    names = [cell.value for cell in header]
    for row in rows:
        row[names.index(column)].value = value_for(row[names.index("name")].value)


def test_a_class_of_120_gets_the_slips_that_she_corrected_in_a_sheet(lms, redraft):
    students = [enrol(lms, number) for number in range(120)]
    lms.enrol("Test Student", FIRST, SECOND, state="test")
    lms.upset("", lms.throttled, times=3, skip=8)
    lms.upset(lms.is_download, Reply(503), skip=50)
    run = redraft(f"lms fetch {lms.address()} -o results.jsonl --workers 1", 0)
    assert "132 pairs analysed, 0 failed." in run.stderr

    redraft("labels results.jsonl -o sheet.xlsx", 0)
    workbook = openpyxl.load_workbook("sheet.xlsx")
    fill_in(workbook, "Pairs", "note", lambda name: f"Come and see me, {name}.")
    fill_in(workbook, "Comments", "responded", lambda name: "no" if "007" in name else None)
    workbook.save("sheet.xlsx")

    post = f"lms post {lms.address()} results.jsonl --review sheet.xlsx"
    assert "120 slips to post, 120 with your corrections" in redraft(post, 0).stderr
    assert not lms.writes
    lms.upset(lms.is_write, HANG_UP, skip=30, takes_effect=True)
    lms.upset(lms.is_write, lms.throttled, skip=50)
    lms.upset(lms.is_write, Reply(502), skip=100)
    assert "does not show yet" in redraft(f"{post} --yes", 2).stderr
    assert 90 < len(lms.slips()) < 120
    redraft(f"{post} --yes", 0)

    posted = texts(lms)
    assert sorted(posted) == students
    for number, student in enumerate(students):
        text, has_three = posted[student], number % 10 == 9
        assert lms.slips()[student][0][0] == 2 + has_three
        assert re.findall(r"Student \d+", text) == [f"Student {number:03}"]
        assert set(re.findall(r"[Tt]own (\d+)", text)) <= {str(number)}
        assert (ASKED in text) != has_three
        assert (TICKS[False] in text) == (number == 7)


def test_a_sheet_of_other_results_is_not_posted_unasked(canvas, fetch, redraft):
    enrol(canvas, 0)
    fetch(canvas)
    redraft("labels results.jsonl -o sheet.xlsx", 0)
    workbook = openpyxl.load_workbook("sheet.xlsx")
    fill_in(workbook, "Pairs", "note", lambda _: "See me.")
    workbook.save("sheet.xlsx")
    canvas.tasks[1].work[100][1].typed = THIRD
    fetch(canvas)
    run = redraft(f"lms post {canvas.address()} results.jsonl --review sheet.xlsx --yes", 2)
    assert "Not applied" in run.stderr and not canvas.writes


@pytest.fixture
def site(tmp_path_factory):
    # Else the server in this process would log into the command's output.
    structlog.configure(logger_factory=structlog.stdlib.LoggerFactory())
    folder = tmp_path_factory.mktemp("server")
    (folder / "feedback.toml").write_text(
        '[[rule]]\nname = "ours"\nsome = ["change"]\ntitle = "House rule"\nsay = "Read it aloud."\n'
    )
    with Site(data_dir=folder) as site:
        site.work(list(shared_pipeline(None).stages))
        yield site


def test_the_slips_that_she_reviewed_on_a_server_are_the_ones_posted(lms, redraft, site):
    reviewed, changed, untouched = (enrol(lms, number) for number in range(3))
    late = lms.enrol("Student Late", FIRST)

    def run(command, options="", status=0):
        line = f"lms {command} {lms.address()} --server {site.url} {options}"
        return redraft(line, status, REDRAFT_API_KEY=site.key)

    assert "has no report of yours" in run("post", status=2).stderr
    fetched = run("fetch", status=1)
    (first,) = site.client.batches()
    assert not fetched.stdout and f"{site.url}/#{first['id']}/index.html" in fetched.stderr
    page = site.http.get(f"/v1/batches/{first['id']}/report/index.html").text
    assert "Student Late" in page and "Period 2" in page and "English 101" in page
    site.client.set_review(first["id"], 0, Review(ticks=[Tick(0, True)], note="Proud of you."))
    site.client.set_review(first["id"], 1, Review(note="Of a draft that is since replaced."))

    run("fetch", "--title Buses -o results.jsonl", status=1)
    assert [each["metadata"]["title"] for each in site.client.batches()] == ["Buses"]
    assert "Proud of you." in Path("results.jsonl").read_text()

    lms.hand_in(1, late, SECOND)
    lms.tasks[1].work[changed][1].files = [word_file(THIRD)]
    lms.tasks[1].work[changed][1].edited = 60
    run("fetch")
    assert "1 held back" in run("post", f"--batch {first['id']}", status=1).stderr
    assert "4 slips to post, 1 with your corrections" in run("post", "--yes").stderr
    posted = texts(lms)
    assert sorted(posted) == [reviewed, changed, untouched, late]
    assert "Proud of you." in posted[reviewed] and TICKS[True] in posted[reviewed]
    assert "From your teacher" not in posted[changed] + posted[untouched]
    assert all("Read it aloud." in text for text in posted.values())
    assert "4 posted before" in run("post", "--yes").stderr and len(lms.writes) == 4
