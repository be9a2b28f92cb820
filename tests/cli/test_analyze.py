import json
import os
import subprocess
import sys
from pathlib import Path

import pytest

from redraft_evaluation.benchmarks.documents_samples import docx_of, pdf_of


def test_the_diff_is_coloured_only_where_that_is_wanted(redraft):
    plain = redraft("analyze draft1.txt draft2.txt")
    assert plain.exit_code == 0
    assert "Most of my {+friends+} get about six." in plain.stdout
    assert "Changed in the heading (not counted)" in plain.stdout
    assert "\x1b" not in plain.stdout
    assert "\x1b[32m{+friends+}" in redraft("analyze draft1.txt draft2.txt", FORCE_COLOR="1").stdout


def test_json_is_the_result_record_and_the_output_name_picks_the_format(redraft):
    record = json.loads(redraft("analyze draft1.txt draft2.txt --format json").stdout)
    assert record["old"] == Path("draft1.txt").read_text()
    assert record["summary"]["changes"] > 5
    assert redraft("analyze draft1.txt draft2.txt -o out/a.json").stdout == ""
    assert json.loads(Path("out/a.json").read_text()) == record
    redraft("analyze draft1.txt draft2.txt -o a.html")
    assert "<ins>friends</ins>" in Path("a.html").read_text(encoding="utf-8")


def test_one_essay_as_docx_and_as_pdf_has_no_changes(redraft):
    text = Path("draft2.txt").read_text()
    Path("a.docx").write_bytes(docx_of(text))
    Path("a.pdf").write_bytes(pdf_of(text))
    assert redraft("analyze a.docx a.pdf").stdout.startswith("No changes")


def test_a_warning_goes_to_standard_error(redraft):
    Path("class/draft1/Sam Whitlock.txt").rename("other.txt")
    run = redraft("analyze draft1.txt other.txt --format json")
    assert json.loads(run.stdout)["warnings"][0]["message"] in run.stderr


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("nope.txt draft2.txt", "nope.txt does not exist"),
        ("draft1.txt empty.txt", "empty.txt is empty"),
        ("class draft2.txt", "class cannot be read"),
        ("draft1.txt draft2.txt -o ./draft2.txt", "would change the input draft2.txt"),
        ("draft1.txt draft2.txt -o link.txt", "would change the input draft2.txt"),
        ("draft1.txt draft2.txt -o class", "class cannot be written"),
    ],
)
def test_an_unusable_call_says_why_and_harms_nothing(redraft, arguments, message):
    Path("empty.txt").write_text("\n")
    Path("link.txt").symlink_to("draft2.txt")
    before = Path("draft2.txt").read_text()
    run = redraft(f"analyze {arguments}")
    assert (run.exit_code, run.stdout) == (2, "")
    assert message in run.stderr
    assert Path("draft2.txt").read_text() == before


def test_text_files_load_no_reader_or_template_and_print_in_any_locale(redraft):
    Path("new.txt").write_text("José’s essay.", encoding="utf-8")
    run = subprocess.run(
        [sys.executable, "-X", "importtime", "-m", "redraft", "analyze", "draft1.txt", "new.txt"],
        capture_output=True,
        check=True,
        env=os.environ | {"PYTHONIOENCODING": "ascii"},
    )
    imported = {line.split()[-1] for line in run.stderr.decode().splitlines()}
    assert "José’s" in run.stdout.decode() and "msgspec" in imported
    assert not imported & {"lxml", "jinja2", "openpyxl", "pypdfium2", "markdown_it", "spellchecker"}
