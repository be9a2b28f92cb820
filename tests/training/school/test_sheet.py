import msgspec
import openpyxl
import pytest

from redraft.pipeline import Pipeline
from redraft_core.errors import InputError
from redraft_core.records import Pair
from redraft_documents.label_sheets.reading import read_sheet
from redraft_training.school.corrections import Matcher, with_purpose
from tests.training.school.classroom import ADDED, TOPICS, corrected, read_csv, redraft, write_csv

FORMULA = '=HYPERLINK("x") is what I typed.'


def export(base, tmp_path, name, *pairs):
    results = tmp_path / "results.jsonl"
    results.write_bytes(msgspec.json.Encoder().encode_lines(Pipeline.load(base)(pairs)))
    return redraft("labels", results, "-o", tmp_path / name)


def test_a_row_is_a_change_with_its_context_and_no_guess_as_desirability(exported):
    assert len(exported) == len(TOPICS) * len(ADDED)
    assert exported[1]["sentence_before"] == exported[0]["new"]
    assert all(row["purpose"] == row["suggested_purpose"] != "" for row in exported)
    assert not any(row["desirability"] for row in exported)


@pytest.mark.parametrize("name", ["sheet.xlsx", "sheet.csv"])
def test_odd_text_stays_text_and_is_found_again(base, tmp_path, name):
    new = f"{FORMULA}\r\n\r\nBuses are good.\x0cThey are “cheap”\x01 too."
    assert export(base, tmp_path, name, Pair("=1+1", "Buses are good.", new, "007")).exit_code == 0
    if name.endswith("csv"):
        assert read_csv(tmp_path / name)[0]["new"] == f"'{FORMULA}"
    else:
        sheet = openpyxl.load_workbook(tmp_path / name).active
        assert not any(cell.data_type == "f" for row in sheet for cell in row)
        assert len(sheet.data_validations.dataValidation) == 3
    rows = with_purpose(Matcher(base, pytest.fail).sheets([tmp_path / name]))
    assert (rows[0].student, rows[0].texts, len(rows)) == ("007", ("", FORMULA), 2)


def test_failed_and_overlong_pairs_are_left_out_by_name(base, tmp_path):
    pairs = [
        Pair("failed", "", "Words."),
        Pair("long", "Buses are good.", "Buses are good." + " " * 33_000 + "Yes."),
        Pair("fine", "Buses are good.", "Buses are good. They are cheap."),
    ]
    ran = export(base, tmp_path, "sheet.csv", *pairs)
    assert "Left out failed" in ran.stderr and "Left out long" in ran.stderr
    assert [row["pair"] for row in read_csv(tmp_path / "sheet.csv")] == ["fine"]


def test_one_indented_result_can_be_exported(results, tmp_path):
    (tmp_path / "one.json").write_bytes(msgspec.json.format(results.read_bytes().splitlines()[0]))
    redraft("labels", tmp_path / "one.json", "-o", tmp_path / "sheet.csv")
    assert len(read_csv(tmp_path / "sheet.csv")) == len(ADDED)


def test_corrections_are_never_overwritten(results, tmp_path):
    (sheet := tmp_path / "sheet.csv").write_text("an hour's work")
    assert redraft("labels", results, "-o", sheet).exit_code == 2
    assert sheet.read_text() == "an hour's work"


def test_pairs_in_place_of_results_are_refused(tmp_path):
    (pairs := tmp_path / "pairs.jsonl").write_text('{"id": "a", "old": "A.", "new": "B."}\n')
    refused = redraft("labels", pairs, "-o", tmp_path / "sheet.csv")
    assert (refused.exit_code, f"Line 1 of {pairs} is not a result" in refused.stderr) == (2, True)


def test_labels_may_be_typed_loosely(exported, tmp_path):
    typed = [(" Word Usage", ""), ("REASONING", "Undesirable "), ("", "unsure"), ("", "desirable")]
    rows = [exported[0] | {"purpose": a, "desirability": b} for a, b in typed]
    read = [(row.purpose, row.desirable) for row in read_sheet(write_csv(tmp_path / "s.csv", rows))]
    assert read == [("word_usage", None), ("reasoning", False), (None, True)]


def test_every_faulty_row_is_named_at_once_without_essay_text(exported, tmp_path):
    faults = [
        {"purpose": "resoning"},
        {"purpose": "reasoning", "desirability": "good"},
        {"purpose": "evidence", "desirability": "desirable"},
        {"student": " "},
        {"old_draft": ""},
        {"purpose": exported[0]["new_draft"]},
    ]
    sheet = write_csv(tmp_path / "s.csv", [exported[0] | fault for fault in faults])
    with pytest.raises(InputError) as raised:
        read_sheet(sheet)
    causes = ["purpose 'resoning'", "desirability 'good'", "purpose is evidence", "no student"]
    causes += ["old_draft is empty", "unknown purpose of"]
    for number, (line, cause) in enumerate(zip(str(raised.value).split("\n"), causes, strict=True)):
        assert line.startswith(f"Row {number + 2} of {sheet}") and cause in line
    assert "council" not in str(raised.value)


def test_rows_may_be_sorted_and_split_and_stray_ones_are_reported(base, exported, tmp_path):
    rows, told = sorted(corrected(exported), key=lambda row: row["new"]), []
    stray = rows[0] | {"new": "Never written."}
    sheets = (
        write_csv(tmp_path / "a.csv", rows[:9]),
        write_csv(tmp_path / "b.csv", [stray, *rows[9:]]),
    )
    pairs = Matcher(base, told.append).sheets(sheets)
    found = [
        (subject.texts, row.texts)
        for pair in pairs
        for subject, row in zip(pair.subjects, pair.corrections, strict=True)
    ]
    assert len(found) == len(rows) and all(seen == labelled for seen, labelled in found)
    assert f"1. The first: Row 2 of {sheets[1]}" in told[0]
