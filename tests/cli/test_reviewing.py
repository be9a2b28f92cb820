"""A review goes into the label sheet, and a corrected sheet comes back as the report."""

import csv
import json
import shutil
from pathlib import Path

import msgspec
import openpyxl
import pytest
from msgspec.structs import replace

from redraft.pipeline import shared_pipeline
from redraft_core.records import (
    Comment,
    CorrectedLabel,
    CorrectedRemark,
    CorrectedThesis,
    Pair,
    Review,
    Tick,
)
from redraft_documents.label_sheets.reading import read_sheet
from redraft_documents.label_sheets.reviews import reviewed
from redraft_documents.label_sheets.workbook import workbook_bytes
from redraft_documents.result_files import read_results
from tests.documents.marked_up import shown

OLD = "Our town needs a night bus.\r\n\r\nNurses finish late. A taxi costs alot."
ADDED = "A survey found that 40 percent walk home."
NEW = f"Our town needs a night bus.\r\n\r\nNurses finish late. {ADDED} A taxi costs a lot."
COMMENTS = [Comment("Vague", 31, 50), Comment("Vague", 51, 69), Comment("=Who objects?")]
RULES = "".join(
    f'[[rule]]\nname = "{to}"\ntitle = "T"\nsay = "For the {to}."\nsome = ["change"]\nto = "{to}"\n'
    for to in ("student", "teacher")
)
FIRST_COLUMNS = (
    *("pair", "student", "sentence_before", "old", "new", "purpose", "desirability"),
    *("suggested_purpose", "suggested_desirability", "old_draft", "new_draft"),
)


@pytest.fixture(scope="module")
def outcomes():
    def pair(number, name, new):
        metadata = {"student": name, "section": "2", "drafts": [2, 3]}
        return Pair(f"{number}-2-3", OLD, new, str(number), metadata, COMMENTS)

    # Ben handed in Ana's drafts.
    pairs = [pair(41, "Ana", NEW), pair(42, "Ben", NEW), pair(43, "Cy", OLD), pair(44, "Di", "")]
    return shared_pipeline()(pairs)


@pytest.fixture
def export(redraft):
    def run(outcomes, name="labels.xlsx"):
        Path("rules.toml").write_text(RULES)
        Path("results.jsonl").write_bytes(msgspec.json.Encoder().encode_lines(outcomes))
        assert redraft(f"labels results.jsonl -o {name} --feedback rules.toml").exit_code == 0

    return run


def other_purpose(result):
    index = next(at for at, each in enumerate(result.revisions) if each.operation == "add")
    return CorrectedLabel(
        index, "claim" if result.revisions[index].purpose != "claim" else "general"
    )


def edit(worksheet, where, **cells):
    """Types into the first row that has the cells in `where`; with no `cells`, deletes it."""
    workbook = openpyxl.load_workbook("labels.xlsx")
    titles, *rows = workbook[worksheet].rows
    named = (dict(zip((title.value for title in titles), row, strict=True)) for row in rows)
    row = next(row for row in named if all(row[key].value == text for key, text in where.items()))
    for column, text in cells.items():
        row[column].value = text
    if not cells:
        workbook[worksheet].delete_rows(row["name"].row)
    workbook.save("labels.xlsx")


def batch(redraft, arguments):
    run = redraft(f"batch {arguments} -o back.jsonl")
    return list(read_results(Path("back.jsonl"))), run.stderr


def write_csv(rows, columns):
    with Path("sheet.csv").open("w", encoding="utf-8-sig", newline="") as file:
        writer = csv.DictWriter(file, columns, extrasaction="ignore", delimiter=";")
        writer.writeheader()
        writer.writerows(rows)


def read_csv(name):
    with Path(name).open(encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file))


def test_a_whole_review_survives_the_workbook_and_trains(redraft, export, outcomes):
    ana, *others = outcomes
    label, last = other_purpose(ana), len(ana.revisions) - 1
    review = Review(
        [label, CorrectedLabel(last, ana.revisions[last].purpose)],
        CorrectedThesis([], [31]),
        [CorrectedRemark(*each) for each in (("student", ""), ("teacher", "=Yes"), ("gone", "Hm"))],
        [Tick(1, False), Tick(2, True)],
        "<r>See me.\nSoon.</r>",
    )
    given = [replace(ana, review=review), *others]
    export(given)
    assert batch(redraft, "labels.xlsx")[0] == batch(redraft, "results.jsonl")[0] == given
    taught = [
        (row.student, row.purpose)
        for row in read_sheet(Path("labels.xlsx"))
        if row.differs_from_suggestion
    ]
    assert taught == [("41", label.purpose)]
    assert not any(
        cell.data_type == "f"
        for sheet in openpyxl.load_workbook("labels.xlsx")
        for row in sheet
        for cell in row
    )


def test_she_reviews_in_the_workbook_and_the_report_follows(redraft, export, outcomes):
    export(outcomes)
    label, ben = other_purpose(outcomes[1]), {"name": "Ben"}
    edit("Labels", ben | {"new": ADDED}, purpose=label.purpose.upper(), pair="1/2/2041")
    edit("Comments", ben | {"start": "51"}, responded="X")
    edit("Remarks", ben | {"rule": "student"}, action="Remove")
    edit("Remarks", ben | {"rule": "teacher"}, action="pass on")
    edit("Pairs", ben, note="Come and see me.", new_thesis="nurses finish", old_thesis="")
    remarks = [CorrectedRemark("student", ""), CorrectedRemark("teacher", "For the teacher.")]
    review = Review(
        [label], CorrectedThesis([], [31]), remarks, [Tick(1, True)], "Come and see me."
    )
    for arguments in ("labels.xlsx", "results.jsonl --review labels.xlsx"):
        back, told = batch(redraft, arguments)
        assert back == [outcomes[0], replace(outcomes[1], review=review), *outcomes[2:]]
        assert "Not applied" not in told
    redraft("batch labels.xlsx --format html -o report --feedback rules.toml")
    pages = sorted(path.stem for path in Path("report/students").iterdir())
    assert pages == ["001-ana", "002-ben", "003-cy", "004-di"]
    said = [row["feedback"] for row in read_csv("report/class.csv")]
    assert said == ["student", "teacher", "", ""]


def test_a_csv_sheet_keeps_names_drafts_and_comments_in_any_order(redraft, export, outcomes):
    export(outcomes, "labels.csv")
    rows = sorted(read_csv("labels.csv"), key=lambda row: row["new"])
    write_csv(rows, list(rows[0]))
    back, _ = batch(redraft, "sheet.csv")
    assert [(each.id, each.student_id, each.metadata, shown(each)) for each in back] == [
        (each.id, each.student_id, each.metadata, shown(each)) for each in outcomes[:2]
    ]


def test_a_sheet_of_the_first_release_merged_and_from_another_model(redraft, export, outcomes):
    export(outcomes[:1], "labels.csv")
    added, mended = read_csv("labels.csv")
    label = other_purpose(outcomes[0])
    left = {"purpose": label.purpose, "suggested_purpose": label.purpose}
    rows = [mended, added | left, mended, added | {"new": "Never written."}]
    rows.append(mended | {"new_draft": f"{NEW} Buses are cheap.", "purpose": ""})
    write_csv(rows, FIRST_COLUMNS)
    (first, second), told = batch(redraft, "sheet.csv")
    assert (first.id, first.student_id, first.metadata) == ("41-2-3", "41", {"drafts": [2, 3]})
    assert (first.review, second.review) == (Review([label]), None)
    assert second.id != first.id
    assert told.count("Not applied") == 1 and "Row 5 of sheet.csv matches no change" in told


def test_rows_that_were_cut_or_fit_nothing_are_told(redraft, export, outcomes):
    export(outcomes)
    edit("Comments", {"name": "Cy"}, responded="no")
    edit("Pairs", {"name": "Cy"})
    edit("Comments", {"name": "Ana"}, comment="Never said", responded="yes")
    edit("Pairs", {"name": "Ana"}, new_thesis="Never written.", name="Ana Lund")
    back, told = batch(redraft, "labels.xlsx")
    assert [each.metadata["student"] for each in back] == ["Ana Lund", "Ben", "Di"]
    assert back[0].review is None
    for cause in ("no longer has", "none of its pair's comments", "no sentence of the new draft"):
        assert cause in told


def test_a_note_never_reaches_a_classmate_with_the_same_drafts(export, outcomes):
    export([replace(outcomes[0], review=Review(note="For Ana."))])
    told = []
    both = reviewed(outcomes[1::-1], Path("labels.xlsx"), told.append)
    assert [each.review for each in both] == [None, Review(note="For Ana.")]
    assert [each.review for each in reviewed(outcomes[1:2], Path("labels.xlsx"), told.append)] == [
        None
    ]
    assert len(told) == 1


def test_a_sheet_corrects_a_new_analysis_of_the_files(redraft):
    redraft("batch class/draft1 class/draft2 -o results.jsonl")
    redraft("labels results.jsonl -o labels.xlsx")
    edit("Pairs", {"name": "Maya Okafor"}, note="Well argued.")
    for draft in ("draft1", "draft2"):
        shutil.move(f"class/{draft}/Sam Whitlock.txt", f"class/{draft}/Al Whitlock.txt")
    back, told = batch(redraft, "class/draft1 class/draft2 --review labels.xlsx")
    assert [each.metadata["student"] for each in back if each.review] == ["Maya Okafor"]
    assert "Not applied" not in told


def test_every_faulty_cell_is_named_before_anything_is_written(redraft, export, outcomes):
    export(outcomes)
    edit("Labels", {}, purpose="resoning")
    edit("Comments", {}, responded="perhaps")
    edit("Pairs", {"name": "Ben"}, note="x" * 4001)
    edit("Pairs", {"name": "Cy"}, record="abc")
    run = redraft("batch labels.xlsx --format html -o report")
    assert (run.exit_code, Path("report").exists()) == (2, False)
    for cause in ("Row 2 of labels", "Row 2 of Comments", "4,000 characters", "Row 4 of Pairs"):
        assert cause in run.stderr


def test_a_pair_too_long_for_a_cell_keeps_its_review(redraft, export):
    filler = " ".join(f"Stop {n * 7919 % 10007} has {n} riders." for n in range(1500))
    (result,) = shared_pipeline()([Pair("long", filler, f"{filler} {ADDED}")])
    result.review = Review([other_purpose(result)])
    export([result])
    assert batch(redraft, "labels.xlsx")[0] == [result]


def test_the_same_results_give_the_same_workbook_and_none_give_an_empty_one(outcomes, tmp_path):
    assert workbook_bytes(outcomes, ()) == workbook_bytes(outcomes, ())
    (tmp_path / "a.xlsx").write_bytes(workbook_bytes([], ()))
    assert [sheet.max_row for sheet in openpyxl.load_workbook(tmp_path / "a.xlsx")] == [1] * 4


def test_a_bad_line_of_results_fails_alone_and_nothing_is_analysed_again(redraft, outcomes):
    good = msgspec.to_builtins(replace(outcomes[0], model="another@1"))
    lines = [
        json.dumps(good),
        "{oops",
        json.dumps(good | {"review": {"ticks": [{"comment": 9, "responded": True}]}}),
    ]
    Path("results.jsonl").write_text("\n".join(lines))
    (kept, *failed), _ = batch(redraft, "results.jsonl")
    assert kept.model == "another@1"
    assert [each.error.code for each in failed] == ["bad_results", "invalid_review"]
