import csv
import json
from io import BytesIO, StringIO
from itertools import pairwise, permutations

import openpyxl
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from redraft_core.errors import InputError
from redraft_core.records import Comment, Failure, Pair
from redraft_documents.files import Upload
from redraft_documents.origin import Origin
from redraft_documents.pair_files import read_pairs
from redraft_documents.student_order import in_student_order
from redraft_documents.tables import csv_line, read_rows, safe_cell, unguarded_cell

CLEAN = [
    Pair("1", 'Buses are "bad"; they’re late, always.\nJosé walks.', "Buses\tare bad | late."),
    Pair("ben", "Cats are good.", "Cats are great."),
]
ROWS = [[pair.id, pair.old, pair.new] for pair in CLEAN]
HEADER = ["id", "old", "new"]
UNTIDY = [["Period 3, essays"], [], [" ID", "Old ", "NEW", ""], ROWS[0], ["", "", ""], ROWS[1], []]


def as_csv(rows, separator=",", encoding="utf-8"):
    text = StringIO()
    csv.writer(text, delimiter=separator).writerows(rows)
    return text.getvalue().encode(encoding)


def read(name, content):
    return list(read_pairs(Upload(name, content)))


def summary(items):
    return [(item.id, item.error.code if isinstance(item, Failure) else None) for item in items]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize("separator", ",;\t|")
@pytest.mark.parametrize("rows", [[HEADER, *ROWS], UNTIDY], ids=["tidy", "untidy"])
def test_csv_as_spreadsheets_save_it(rows, separator, encoding):
    assert read("a.csv", as_csv(rows, separator, encoding)) == CLEAN


def test_xlsx_with_a_cover_sheet_title_rows_and_numeric_ids():
    book = openpyxl.Workbook()
    book.active.append(["Read me"])
    sheet = book.create_sheet()
    for row in UNTIDY:
        sheet.append([1.0 if cell == "1" else cell for cell in row])
    book.save(saved := BytesIO())
    assert read("a.xlsx", saved.getvalue()) == CLEAN


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_json_lines_with_blank_lines_and_other_key_case(encoding):
    lines = [
        json.dumps(dict(zip(["ID", "Old", "new"], row, strict=True)), ensure_ascii=False)
        for row in ROWS
    ]
    assert read("a.jsonl", "\r\n\r\n".join(lines).encode(encoding)) == CLEAN


def test_other_columns_travel_with_the_pair():
    table = [["Student ID", "Draft 1", "Draft 2", "Period"], ["007", "One.", "Two.", "3"]]
    assert read("a.csv", as_csv(table)) == [Pair("row-2", "One.", "Two.", "007", {"Period": "3"})]


def test_a_bad_line_fails_alone_in_its_place_and_quotes_no_essay():
    good = '{"id": "%s", "old": "José’s secret.", "new": "Two."}'
    lines = [
        b'{"id": "x", "old": "\x81secret", "new": "Two."}',
        b'{"id": "cut", "old": "secret',
        b'{"id": "half", "old": "secret"}',
        b'{"id": 7, "old": " ", "new": "secret"}',
        *((good % name).encode() for name in "aab"),
    ]
    items = read("a.jsonl", b"\n".join(lines))
    assert summary(items) == [
        ("line-1", "malformed_line"),
        ("line-2", "malformed_line"),
        ("half", "invalid_pair"),
        ("7", "empty_draft"),
        ("a", None),
        ("a", "duplicate_id"),
        ("b", None),
    ]
    assert items[-1].old == "José’s secret."
    for number, item in enumerate(items, 1):
        if isinstance(item, Failure):
            assert f"line {number} of a.jsonl" in item.error.message.lower()
            assert "secret" not in item.error.message


def test_a_row_that_cannot_be_trusted_fails_alone():
    table = f'id,old,new\na,Well, yes.,No.\nb,"Go" on.,No.\nc,{"x" * 32_767},No.\nd,Yes.,No.\n'
    assert summary(read("a.csv", table.encode())) == [
        ("a", "malformed_row"),
        ("row-3", "malformed_row"),
        ("c", "truncated_draft"),
        ("d", None),
    ]


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("a.csv", b"id,old,revised\n1,a,b", "no column called 'new'"),
        ("a.csv", b"id,old,new,OLD\n1,a,b,c", "two columns for 'old'"),
        ("a.csv", b"id,old,new\n", "no pairs"),
        ("a.xlsx", b"\xd0\xcf\x11\xe0", "old format"),
        ("a.jsonl", b'[\n{"id": 1}\n]', "one line"),
        ("a.zip", b"PK", "one for each draft"),
    ],
)
def test_an_unusable_file_says_why(name, content, cause):
    with pytest.raises(InputError, match=f"{name}.*{cause}"):
        read(name, content)


def test_rows_are_numbered_as_a_spreadsheet_shows_them():
    rows = read_rows(Upload("a.csv", as_csv(UNTIDY)), ["id"])
    assert [(row.number, row.cells["id"]) for row in rows] == [(4, "1"), (6, "ben")]


@settings(derandomize=True, deadline=None)
@given(st.text('=+-@ \t\r\n",a1'))
def test_no_cell_is_a_formula_and_none_loses_text(text):
    (cell, _) = next(csv.reader(StringIO(csv_line([text, 0]), newline="")))
    assert not cell.lstrip().startswith(("=", "+", "-", "@")) and not cell.startswith(("\t", "\r"))
    assert cell == safe_cell(text) and unguarded_cell(cell) == text


def test_a_student_id_that_became_a_number_is_the_id_or_an_error():
    ids = ["1001.0", "1001.10", "007", "1.23457E+11"]
    *pairs, rounded = read(
        "a.csv", as_csv([[*HEADER[1:], "student_id"], *(["A.", "B.", each] for each in ids)])
    )
    assert [pair.student_id for pair in pairs] == ["1001", "1001.10", "007"]
    assert (rounded.error.code, rounded.student_id) == ("rounded_id", None)
    (pair,) = read("a.jsonl", b'{"old": "A.", "new": "B.", "student_id": 1001.0}')
    assert pair.student_id == "1001"


def test_steps_come_in_one_order_whatever_the_order_of_their_rows():
    drafts = {"ana": ["A1", "A1", "A2", "A3"], "ben": ["B1", "B2", "B2"]}
    steps = [(who, *step) for who, own in drafts.items() for step in pairwise(own)]
    for rows in permutations(steps):
        pairs = [Pair(f"row-{n}", old, new, who) for n, (who, old, new) in enumerate(rows)]
        assert [(each.student_id, each.old, each.new) for each in in_student_order(pairs)] == steps


def test_later_drafts_in_a_row_are_further_steps():
    table = [
        ["id", "Draft 1", "Draft 2", "Final draft", "DRAFT 3", "period"],
        ["Ana", "A1", "A2", "A4", "A3", "3"],
        ["Ben", "B1", "", "", "B3", ""],
    ]
    steps = read("a.csv", as_csv(table))
    assert summary(steps) == [
        *((f"Ana-{step}", None) for step in ("1-2", "2-3", "3-4")),
        ("Ben-1-3", None),
        ("Ben-3-4", "empty_draft"),
    ]
    assert [(each.old, each.new) for each in steps[2:4]] == [("A3", "A4"), ("B1", "B3")]
    assert steps[1].metadata == {"student": "Ana", "period": "3", "drafts": [2, 3]}
    assert len({each.student_id for each in steps}) == 2 and "Ana" not in steps[0].student_id
    line = b'{"old": "A", "new": "B", "draft_3": "C", "student_id": 7}'
    assert [(each.new, each.student_id) for each in read("a.jsonl", line)] == [
        ("B", "7"),
        ("C", "7"),
    ]


@pytest.mark.parametrize("title", ["comments", "Feedback", "Teacher's comments", "Draft1 feedback"])
@pytest.mark.parametrize(
    "cell",
    [
        '"are bad": Why?\nAdd a source.',
        '1. "are bad": Why?\r\n2. Add a source.\r\n',
        '"are bad": Why?\n\nAdd a\nsource.',
        json.dumps([{"text": '"are bad": Why?', "start": 6, "end": 13}, "Add a source."]),
    ],
)
def test_a_column_of_comments(title, cell):
    table = [["old", "new", title], ["Buses are bad.", "Buses are late.", cell], ["A.", "B.", " "]]
    commented, bare = read("a.csv", as_csv(table))
    assert commented.comments == [Comment('"are bad": Why?', 6, 13), Comment("Add a source.")]
    assert (commented.metadata, bare.comments) == (None, [])


def test_each_drafts_comments_go_to_the_step_after_it():
    header = ["Draft 1", "Comments 1", "Draft 2", "Comments on draft 2", "Draft 3", "Comments 3"]
    pairs = read("a.csv", as_csv([header, ["A.", "One", "B.", "Two", "C.", "B+"]]))
    assert [pair.comments for pair in pairs] == [[Comment("One")], [Comment("Two")]]
    assert pairs[0].metadata["Comments 3"] == "B+"


def test_a_lines_comments_and_their_faults():
    def line(**fields):
        return json.dumps({"old": "Buses are bad.", "new": "B.", **fields})

    lines = [
        line(comments=["Why?", {"text": "Hm", "start": 0, "end": 5, "author": None}], section=3),
        line(comments=None, feedback={"score": 3}),
        line(comments=[{"text": "Hm", "start": 0, "end": 99}]),
        line(comments=[{"start": 0}]),
        line(comments=["Why?"] * 501),
    ]
    good, bare, *failed = read("a.jsonl", "\n".join(lines).encode())
    assert (good.comments, bare.comments) == ([Comment("Why?"), Comment("Hm", 0, 5)], [])
    assert Origin.of(good).section == "3"
    assert [(each.error.code, each.error.message[:6]) for each in failed] == [
        ("invalid_comment", "Line 3"),
        ("invalid_pair", "Line 4"),
        ("too_many_comments", "Line 5"),
    ]


@pytest.mark.parametrize("title", ["section", "Period", "CLASS", "Class period"])
def test_a_column_names_the_section(title):
    (pair,) = read("a.csv", as_csv([["old", "new", title], ["A.", "B.", " 3b"]]))
    assert Origin.of(pair).section == "3b"


def test_a_label_sheet_is_no_file_of_pairs():
    header = ["student", "old", "new", "purpose", "old_draft", "new_draft"]
    with pytest.raises(InputError, match="is a label sheet"):
        read("a.csv", as_csv([header, ["a", "A.", "B.", "claim", "A.", "B."]]))
