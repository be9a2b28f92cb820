"""Results as a label sheet. Each row holds its drafts, so rows can be sorted, cut and merged."""

import re
from collections.abc import Callable, Iterable, Iterator
from io import BytesIO
from pathlib import Path
from typing import NamedTuple

import msgspec

from redraft_core.errors import InputError
from redraft_core.purposes import PURPOSES
from redraft_core.records import Failure, Result
from redraft_documents.files import reading
from redraft_documents.text import read_lines

JUDGEMENTS = ("desirable", "undesirable")

_CELL_LIMIT = 32_767
_NOT_IN_XML = re.compile("[\x00-\x08\x0e-\x1f\ufffe\uffff]")
_LINE_BREAK = re.compile("\r\n?|[\v\f]")


class SheetRow(NamedTuple):
    pair: str
    student: str
    sentence_before: str
    old: str
    new: str
    purpose: str
    # Left empty: the model's guess is too weak to pass for a label when nobody touches it.
    desirability: str
    suggested_purpose: str
    suggested_desirability: str
    old_draft: str
    new_draft: str


class _Probe(msgspec.Struct):
    error: object = None


def read_results(path: Path) -> Iterator[Result | Failure]:
    """The JSON Lines of `redraft batch`, or the JSON of `redraft analyze`."""
    with reading(str(path)):
        lines = read_lines(path)
        for number, line in enumerate(lines, 1):
            record = line + "".join(lines) if line.strip() == "{" else line
            if not record.strip():
                continue
            try:
                failed = msgspec.json.decode(record, type=_Probe).error
                yield msgspec.json.decode(record, type=Failure if failed else Result)
            except msgspec.DecodeError as error:
                raise InputError(
                    "bad_results",
                    f"Line {number} of {path} is not a result ({error}). "
                    "Give the JSON Lines that `redraft batch` writes.",
                ) from error


def sheet_rows(outcomes: Iterable[Result | Failure], warn: Callable[[str], None]) -> list[SheetRow]:
    rows: list[SheetRow] = []
    for outcome in outcomes:
        if isinstance(outcome, Failure):
            warn(f"Left out {outcome.id}: its analysis failed.")
        elif any(
            len(d.encode("utf-16-le")) // 2 >= _CELL_LIMIT for d in (outcome.old, outcome.new)
        ):
            warn(f"Left out {outcome.id}: a draft is longer than a spreadsheet's cell.")
        else:
            rows += _rows(outcome)
    return rows


def _rows(result: Result) -> Iterator[SheetRow]:
    before = ""
    drafts = _storable(result.old), _storable(result.new)
    for revision in result.revisions:
        old, new = (" ".join(q.text for q in side) for side in (revision.old, revision.new))
        if revision.purpose and revision.part == "body":
            texts = result.id, result.student_id or result.id, before, old, new
            guess = revision.desirability.label if revision.desirability else ""
            labels = revision.purpose, "", revision.purpose, guess
            yield SheetRow._make([*map(_storable, texts), *labels, *drafts])
        before = new or old


def _storable(text: str) -> str:
    return _NOT_IN_XML.sub(" ", _LINE_BREAK.sub("\n", text))


def workbook_bytes(rows: list[SheetRow]) -> bytes:
    from openpyxl import Workbook
    from openpyxl.styles import Alignment, Font
    from openpyxl.worksheet.datavalidation import DataValidation

    workbook = Workbook()
    sheet = workbook.worksheets[0]
    sheet.title, sheet.freeze_panes = "Labels", "A2"
    for row in (SheetRow._fields, *rows):
        sheet.append(row)
    sheet.auto_filter.ref = sheet.dimensions
    choices = {"purpose": PURPOSES, "desirability": JUDGEMENTS}
    for title, *cells in sheet.columns:
        name, letter = title.value, title.column_letter
        is_prose = name in ("sentence_before", "old", "new")
        title.font = Font(bold=True)
        sheet.column_dimensions[letter].width = 45 if is_prose else max(14, len(name) + 4)
        alignment = Alignment(vertical="top", wrap_text=is_prose)
        for cell in cells:
            # Text stays text, also where it starts with `=` and someone edits the cell.
            cell.data_type, cell.quotePrefix, cell.alignment = "s", True, alignment
        if name in choices:
            options = ",".join(choices[name])
            menu = DataValidation("list", f'"{options}"', allow_blank=True, showErrorMessage=True)
            menu.add(f"{letter}2:{letter}{len(rows) + 1}")
            sheet.add_data_validation(menu)
    content = BytesIO()
    workbook.save(content)
    return content.getvalue()
