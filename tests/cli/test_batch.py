import csv
import json
import os
import pty
import subprocess
import sys
import termios
from contextlib import suppress
from pathlib import Path

import pytest

from redraft.pipeline import shared_pipeline
from tests.documents.exports import canvas, class_zip
from tests.service.harness import Site

CLASS = "class/draft1 class/draft2"


def records(run):
    return [json.loads(line) for line in run.stdout.splitlines()]


def test_a_bad_line_fails_alone_and_the_status_says_so(redraft):
    clean = redraft("batch pairs.jsonl")
    assert clean.exit_code == 0
    first, *rest = Path("pairs.jsonl").read_text().splitlines()
    Path("some.jsonl").write_text("\n".join([first, "{oops", *rest]))
    run = redraft("batch some.jsonl")
    assert run.exit_code == 1
    assert records(run)[1]["error"]["code"] == "malformed_line"
    assert [records(run)[0], *records(run)[2:]] == records(clean)
    assert "Line 2 of some.jsonl" in run.stderr and "3 pairs analysed, 1 failed" in run.stderr


def test_workers_change_nothing(redraft):
    pairs = [{"id": n, "old": f"Bus {n} is bad.", "new": f"Bus {n} is late."} for n in range(20)]
    Path("many.jsonl").write_text("\n".join(map(json.dumps, pairs)))
    alone = records(redraft("batch many.jsonl --workers 1"))
    assert [record["id"] for record in alone] == [str(n) for n in range(20)]
    assert records(redraft("batch many.jsonl --workers 2")) == alone


def test_a_server_gives_the_same_results(redraft, tmp_path):
    Path("class/draft2/Sam Whitlock.txt").unlink()
    Path("class/draft2/Maya Okafor.txt").rename("class/draft2/Untitled document.txt")
    with Site(data_dir=tmp_path / "data") as site:
        site.work(shared_pipeline().stages)
        remote = redraft(f"batch {CLASS} --server {site.url} -o b.jsonl", REDRAFT_API_KEY=site.key)
        refused = redraft(f"batch {CLASS} --server {site.url} -o a.jsonl", REDRAFT_API_KEY="wrong")
    assert remote.exit_code == 1
    assert Path("b.jsonl").read_text(encoding="utf-8") == redraft(f"batch {CLASS}").stdout
    assert refused.exit_code == 2 and not Path("a.jsonl").exists()


def test_three_zips_become_a_report_that_accounts_for_everyone(redraft):
    for draft, source in enumerate(("draft1", "draft2", "draft2"), 1):
        essays = {path.stem: path.read_text() for path in sorted(Path("class", source).iterdir())}
        if draft == 3:
            del essays["Tomas Bell"]
        Path(f"{draft}.zip").write_bytes(class_zip(canvas, draft, essays))
    run = redraft("batch 1.zip 2.zip 3.zip --format html -o report --title Civics")
    assert "<h1>Civics</h1>" in Path("report/index.html").read_text(encoding="utf-8")
    assert (run.exit_code, run.stdout) == (1, "")
    assert len(list(Path("report/students").iterdir())) == 7
    with Path("report/class.csv").open(encoding="utf-8-sig") as table:
        rows = {(row["lms_id"], row["drafts"]): row["status"] for row in csv.DictReader(table)}
    assert rows.pop(("4106", "2 to 3")) == "missing"
    assert rows.pop(("4102", "1 to 2")) == "revised"
    assert [status for (_, step), status in rows.items() if step == "2 to 3"] == ["unchanged"] * 6


def test_a_renamed_file_is_matched_by_text_and_the_result_says_so(redraft):
    Path("class/draft2/Maya Okafor.txt").rename("class/draft2/Untitled document.txt")
    assert "Maya Okafor: paired, matched by text" in redraft(f"batch {CLASS} --preview").stdout
    run = redraft(f"batch {CLASS}")
    (maya,) = (each for each in records(run) if each["metadata"].get("matched_by_text"))
    assert (run.exit_code, maya["metadata"]["student"]) == (0, "Maya Okafor")
    assert [warning["code"] for warning in maya["warnings"]] == ["matched_by_text"]


def test_a_report_has_the_same_pages_in_any_order_of_rows(redraft):
    rows = [
        {
            "id": f"{who}{n}",
            "student_id": who,
            "old": f"{who} has {n}.",
            "new": f"{who} has {n + 1}.",
        }
        for who in ("ana", "ben")
        for n in (1, 2)
    ]
    reports = []
    for name, order in (("tidy", (0, 1, 2, 3)), ("mixed", (3, 1, 2, 0))):
        Path("rows.jsonl").write_text("\n".join(json.dumps(rows[n]) for n in order))
        redraft(f"batch rows.jsonl --format html -o {name}")
        reports.append({p.relative_to(name): p.read_text() for p in Path(name).rglob("*.*")})
    # A page and a slip for each student, and the class's page, table and slips.
    assert reports[0] == reports[1] and len(reports[0]) == 7
    assert [each["id"] for each in records(redraft("batch rows.jsonl"))] == [
        rows[n]["id"] for n in order
    ]


def test_preview_correct_and_run(redraft):
    Path("class/draft2/Sam Whitlock.txt").unlink()
    Path("class/draft2/untitled.txt").write_text("I began again.")
    assert redraft(f"batch {CLASS} --preview").stdout.endswith("6 paired, 2 missing\n")
    redraft(f"batch {CLASS} --preview -o pairing.csv")
    lines = Path("pairing.csv").read_text(encoding="utf-8").splitlines()[:-1]
    corrected = "\n".join(lines).replace("Whitlock.txt,,", "Whitlock.txt,untitled.txt,")
    Path("pairing.csv").write_text(corrected, encoding="utf-8")
    run = redraft(f"batch {CLASS} --mapping pairing.csv --format csv")
    assert run.exit_code == 0
    rows = {row["student"]: row["status"] for row in csv.DictReader(run.stdout.splitlines())}
    assert len(rows) == 7 and rows["Sam Whitlock"] == "revised"


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("nope.jsonl -o kept.jsonl", "nope.jsonl does not exist"),
        ("draft1.txt -o kept.jsonl", "no column called"),
        ("class/draft1", "one folder or zip for each draft"),
        ("draft1.txt draft2.txt", "redraft analyze"),
        ("class/draft1 nope.zip", "nope.zip does not exist"),
        ("pairs.jsonl --format html", "-o"),
        ("kept.jsonl -o kept.jsonl", "would change the input"),
        (f"{CLASS} --format html -o class/draft1/report", "would change the input"),
        (f"{CLASS} --format html -o kept.jsonl", "cannot be written"),
        ("pairs.jsonl --server http://127.0.0.1:1", "REDRAFT_API_KEY"),
    ],
)
def test_an_unusable_call_says_why_and_harms_nothing(redraft, arguments, message):
    Path("kept.jsonl").write_text("mine")
    run = redraft(f"batch {arguments}")
    assert (run.exit_code, run.stdout) == (2, "")
    assert message in run.stderr
    assert Path("kept.jsonl").read_text() == "mine"


def test_a_terminal_gets_a_progress_bar(redraft):
    screen, terminal = pty.openpty()
    termios.tcsetwinsize(terminal, (24, 80))
    command = [sys.executable, "-m", "redraft", "batch", "pairs.jsonl"]
    run = subprocess.run(command, stdout=subprocess.PIPE, stderr=terminal, check=True)
    os.close(terminal)
    shown = b""
    with open(screen, "rb", buffering=0) as display, suppress(OSError):  # noqa: PTH123
        while block := display.read(4096):
            shown += block
    assert b"0/3" in shown and len(records(run)) == 3
