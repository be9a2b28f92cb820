"""Pairs from JSON Lines, CSV or xlsx, one at a time. A bad row fails alone, in its place."""

import hashlib
import re
from collections.abc import Iterator, Mapping
from itertools import pairwise
from pathlib import Path
from typing import Any

import msgspec

from redraft_core.errors import InputError
from redraft_core.limits import check_draft, check_pair
from redraft_core.records import Failure, Notice, Pair
from redraft_documents.comments.typed import given_comments
from redraft_documents.files import Source, extension, reading
from redraft_documents.label_sheets.cells import REQUIRED as LABEL_COLUMNS
from redraft_documents.origin import section_in
from redraft_documents.tables import column_key, plain_id, read_rows
from redraft_documents.text import printable, read_lines

JSON_LINES = (".jsonl", ".ndjson", ".json", "")
TABLES = (".csv", ".tsv", ".txt", ".xlsx", ".xls")
DRAFT_COLUMNS = {
    "old": ("draft 1", "first draft", "old draft", "old text"),
    "new": ("draft 2", "second draft", "new draft", "new text"),
}

_FIELDS = {column_key(field): field for field in Pair.__struct_fields__}
_ORDINALS = ("third", "fourth", "fifth", "sixth", "seventh", "eighth", "ninth", "final")
# The keys of the columns that hold later drafts, in order.
_LATER_DRAFTS = [
    key
    for number, ordinal in enumerate(_ORDINALS, 3)
    for key in (f"draft{number}", f"{ordinal}draft")
]
# The key of a column of comments. It may name the draft that they are on, or just be numbered.
_COMMENTS = re.compile(
    r"(?:draft(?P<before>\d))?(?:(?:teacher|instructor|tutor|professor)s?|my)?(?:comments?|feedback)"
    r"(?:(?:on|for)?draft(?P<after>\d)|(?P<number>\d+))?"
)
_EXCEL_CELL_LIMIT = 32_767
_ROUNDED = re.compile(r"\d(?:[.,]\d+)?E\+\d+", re.IGNORECASE)
_UNDECODED = re.compile("[\udc80-\udcff]")


def read_pairs(path: Source, salt: str = "") -> Iterator[Pair | Failure]:
    """Raises `InputError` where the file as a whole is unusable. `salt` goes into opaque ids."""
    name = str(path)
    if extension(name) not in (*JSON_LINES, *TABLES):
        raise InputError(
            "unsupported_format",
            f"{name} is not a .jsonl, .csv or .xlsx file of pairs. "
            "For folders or zips, give one for each draft.",
        )
    if isinstance(path, Path) and path.exists() and not path.is_file():
        raise InputError("unreadable_file", f"{name} is not a plain file. Save the pairs to one.")
    reader = _from_json_lines if extension(name) in JSON_LINES else _from_table
    first_places: dict[str, str] = {}
    for place, item in reader(path, name, salt):
        first = first_places.setdefault(item.id, place)
        if first != place and isinstance(item, Pair):
            message = f"{place.capitalize()} of {name} has the same id as {first}."
            yield Failure.of(item, InputError("duplicate_id", message))
        else:
            yield item
    if not first_places:
        raise InputError("no_pairs", f"{name} has no pairs in it.")


def _from_json_lines(path: Source, name: str, salt: str) -> Iterator[tuple[str, Pair | Failure]]:
    with reading(name):
        for number, line in enumerate(read_lines(path), 1):
            if not (line := line.strip()):
                continue
            place = f"line {number}"
            if number == 1 and (line in ("[", "{") or line.startswith("[{")):
                raise InputError(
                    "not_json_lines", f"{name} is one JSON document. Put each pair on one line."
                )
            try:
                fields = msgspec.json.decode(line, type=dict[str, Any])
            except (msgspec.DecodeError, UnicodeError, RecursionError) as error:
                cause = "it is not UTF-8" if isinstance(error, UnicodeError) else error
                message = f"Line {number} of {name} is not a JSON object: {cause}."
                yield place, _failure(place, {}, "malformed_line", message)
            else:
                named = {_FIELDS.get(column_key(key)): value for key, value in fields.items()}
                fields = {key: named[key] for key in named if key} | fields
                later = _later_drafts(fields)
                fields["comments"] = _comments(fields, _comment_columns(fields, later))
                metadata = fields.get("metadata") or {}
                if (section := section_in(fields)) and isinstance(metadata, dict):
                    fields["metadata"] = {"section": section} | metadata
                for step in _steps(fields, list(later.values()), place, salt):
                    yield place, _pair(step, place, name)


def _from_table(path: Source, name: str, salt: str) -> Iterator[tuple[str, Pair | Failure]]:
    wanted = ("id", "old", "new", "student_id")
    for row in read_rows(path, wanted[1:3], ("id", "student_id"), DRAFT_COLUMNS):
        place = f"row {row.number}"
        fields: dict[str, Any] = {column: row.cells[column] for column in wanted}
        fields["id"], fields["student_id"] = fields["id"].strip(), fields["student_id"].strip()
        if row.cells.keys() >= set(LABEL_COLUMNS):
            raise InputError(
                "label_sheet", f"{name} is a label sheet. Give it to `redraft batch` for a report."
            )
        later = _later_drafts(row.cells)
        commenting = _comment_columns(row.cells, later)
        fields["comments"] = _comments(row.cells, commenting)
        taken = {*wanted, *later, *commenting}
        others = {key: cell for key, cell in row.cells.items() if key not in taken and cell}
        fields["metadata"] = others or None
        where = f"Row {row.number} of {name}"
        if any(_UNDECODED.search(key + cell) for key, cell in row.cells.items()):
            message = f"{where} is not in a known encoding. Save the file as UTF-8."
            yield place, _failure(place, fields, "unknown_encoding", message)
        elif row.problem:
            yield place, _failure(place, fields, "malformed_row", row.problem)
        elif _ROUNDED.fullmatch(fields["student_id"]):
            message = f"{where} has a student id that the spreadsheet rounded. Format it as text."
            yield place, _failure(place, {"id": fields["id"]}, "rounded_id", message)
        elif _EXCEL_CELL_LIMIT in map(len, (fields["old"], fields["new"], *later.values())):
            message = f"{where} has a draft that the spreadsheet cut at its limit for a cell."
            yield place, _failure(place, fields, "truncated_draft", message)
        else:
            for step in _steps(fields, list(later.values()), place, salt):
                yield place, _pair(step, place, name)


def _later_drafts(fields: Mapping[str, Any]) -> dict[str, Any]:
    titles = {column_key(title): title for title in fields}
    return {titles[key]: fields[titles[key]] for key in _LATER_DRAFTS if key in titles}


def _comment_columns(fields: Mapping[str, Any], later: Mapping[str, Any]) -> dict[str, int]:
    """Each with the number of its draft. Comments on the last draft are no step's."""
    columns = {}
    for title, value in fields.items():
        # A line's `feedback` may be a score, or some other program's record.
        is_text = title == "comments" or isinstance(value, str | list)
        if is_text and (found := _COMMENTS.fullmatch(column_key(title))):
            number = int(found["before"] or found["after"] or (later and found["number"]) or 1)
            if 0 < number < 2 + len(later):
                columns[title] = number
    return columns


def _comments(fields: Mapping[str, Any], columns: Mapping[str, int]) -> list[tuple[int, Any]]:
    return [(number, fields[title]) for title, number in columns.items()]


def _steps(
    fields: dict[str, Any], later: list[Any], place: str, salt: str
) -> Iterator[dict[str, Any]]:
    """A row with three or more drafts is a pair for each step, passing over an empty middle one."""
    metadata = fields.get("metadata") or {}
    if not later or not isinstance(metadata, dict):
        yield fields
        return
    texts = [fields.get("old"), fields.get("new"), *(text or "" for text in later)]
    row_id, student_id = _id(fields, place), _student_id(fields)
    if not student_id:
        # The steps need one in common. The row's id may be a name, which a student's id never is.
        student_id = "u" + hashlib.sha256(ascii([salt, row_id, texts]).encode()).hexdigest()[:16]
        metadata = {"student": row_id} | metadata
    drafts = [
        (number, text)
        for number, text in enumerate(texts, 1)
        if number in (1, len(texts)) or str(text).strip()
    ]
    for (first, old), (second, new) in pairwise(drafts):
        yield {
            "id": f"{row_id}-{first}-{second}",
            "old": old,
            "new": new,
            "student_id": student_id,
            "metadata": metadata | {"drafts": [first, second]},
            "comments": [each for each in fields["comments"] if first <= each[0] < second],
        }


def _pair(fields: Mapping[str, Any], place: str, name: str) -> Pair | Failure:
    try:
        ids = {"id": _id(fields, place), "student_id": _student_id(fields)}
        pair = msgspec.convert({**fields, **ids, "comments": []}, Pair)
        for _, given in fields["comments"]:
            pair.comments += given_comments(given, pair.old)
    except msgspec.ValidationError as error:
        message = f"{place.capitalize()} of {name} is not a pair: {error}."
        return _failure(place, fields, "invalid_pair", message)
    try:
        check_draft(f"`old` in {place} of {name}", pair.old)
        check_draft(f"`new` in {place} of {name}", pair.new)
    except InputError as error:
        return Failure.of(pair, error)
    try:
        if pair.comments:
            check_pair(pair)
    except InputError as error:
        message = f"{place.capitalize()} of {name}: {error.message}"
        return Failure.of(pair, InputError(error.code, message))
    return pair


def _failure(place: str, fields: Mapping[str, Any], code: str, message: str) -> Failure:
    student = _student_id(fields)
    student_id = printable(student) if student and isinstance(student, str) else None
    return Failure(printable(str(_id(fields, place))), Notice(code, message), student_id)


def _id(fields: Mapping[str, Any], place: str) -> Any:
    return _as_text(fields.get("id")) or place.replace(" ", "-")


def _student_id(fields: Mapping[str, Any]) -> Any:
    given = _as_text(fields.get("student_id"))
    return (plain_id(given) if isinstance(given, str) else given) or None


def _as_text(value: Any) -> Any:
    """Ids are often written as numbers."""
    is_whole = type(value) is int or (type(value) is float and value.is_integer() and value < 2**53)
    return str(int(value)) if is_whole else value
