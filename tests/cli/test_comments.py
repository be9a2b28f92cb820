"""Comments come in through the commands and through Python."""

import json
from pathlib import Path

import pytest

import redraft as package
from redraft.record import Record
from redraft_evaluation.benchmarks.documents_samples import zip_of
from tests.documents.marked_up import bare, shown, word_file

MARKED = "Our town needs a night bus. [Nurses finish late.|How many?] A taxi costs a lot."
OLD = bare(MARKED)
NEW = OLD.replace("Nurses", "Forty nurses")
FOUND = [("Nurses finish late.", "How many?")]


@pytest.fixture
def files(redraft):
    Path("old.txt").write_text(OLD)
    Path("new.txt").write_text(NEW)
    Path("old.docx").write_bytes(word_file(MARKED))
    Path("new.docx").write_bytes(word_file(MARKED.replace("Nurses", "Forty nurses")))
    other = word_file("[Cats purr.|Why?] Mine is grey.")
    Path("class.zip").write_bytes(zip_of({"a.docx": other, "b.docx": word_file(MARKED)}))


@pytest.mark.parametrize(
    "arguments",
    [
        "old.docx new.txt",
        "old.txt new.docx",
        "old.txt new.txt --comments old.docx",
        "old.txt new.txt --comments class.zip",
        "old.docx new.docx --comments old.docx --comments class.zip",
    ],
)
def test_analyze_finds_the_comment_wherever_it_is(redraft, files, arguments):
    result = Record(json.loads(redraft(f"analyze {arguments} --format json").stdout)).typed()
    assert (shown(result), result.old, result.new, result.warnings) == (FOUND, OLD, NEW, [])


def test_analyze_says_what_is_wrong_with_the_comments_file(redraft, files):
    assert (
        "nope.docx does not exist" in redraft("analyze old.txt new.txt --comments nope.docx").stderr
    )
    assert "no copy of this essay" in redraft("analyze old.txt new.txt --comments class").stderr
    assert redraft("analyze old.txt new.txt --comments old.docx -o old.docx").exit_code == 2


def test_analyze_writes_a_slip(redraft, files):
    assert "How many?" in redraft("analyze old.docx new.txt --format slip").stdout


def test_batch_previews_and_takes_a_folder_of_comments(redraft):
    essay = Path("class/draft1/Maya Okafor.txt").read_text()
    Path("marked").mkdir()
    Path("marked/annotated.docx").write_bytes(word_file(f"{essay}[|Go on.]"))
    Path("marked/rubric.txt").write_text("Thesis, 4 points.")
    Path("Tomas_Bell.txt").write_text("Cite a study.\nAdd an ending.")
    line = "batch class/draft1 class/draft2 --comments marked --comments Tomas_Bell.txt"
    preview = redraft(f"{line} --preview").stdout
    assert "Maya Okafor: paired, 1 comment\n" in preview and "Bell: paired, 2 comments" in preview
    run = redraft(line)
    assert "rubric.txt fits no student" in preview and "rubric.txt fits no student" in run.stderr
    counts = [len(json.loads(each).get("comments", [])) for each in run.stdout.splitlines()]
    assert (run.exit_code, sorted(counts)[-3:]) == (0, [0, 1, 2])
    assert "`comments` column" in redraft("batch pairs.jsonl --comments marked").stderr


def test_python_takes_strings_mappings_and_files(files):
    given = [
        "Who objects?",
        {"text": "Why?", "start": 0, "end": 8},
        {"text": "Hm", "quote": "taxi"},
    ]
    expected = [(None, "Who objects?"), ("Our town", "Why?"), ("taxi", "Hm")]
    assert shown(package.analyze(OLD, NEW, comments=given).typed()) == expected
    assert shown(package.analyze(OLD, NEW, comments=Path("old.docx")).typed()) == FOUND
    both = package.analyze(Path("old.docx"), NEW, comments=[*given, Path("class.zip")])
    assert shown(both.typed()) == expected + FOUND


@pytest.mark.parametrize(
    ("comments", "cause"),
    [
        ([{"text": "Why?", "start": 0, "end": 999}], r"comments\[0\]"),
        (["Fine", 7], r"comments\[1\]"),
        (Path("nope.docx"), "does not exist"),
    ],
)
def test_python_names_a_faulty_comment(comments, cause):
    with pytest.raises(package.InputError, match=cause):
        package.analyze(OLD, NEW, comments=comments)
