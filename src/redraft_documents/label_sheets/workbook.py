"""A label sheet as an xlsx workbook, in which a teacher can do all of her reviewing."""

from collections.abc import Iterable, Sequence
from datetime import datetime
from io import BytesIO

from xlsxwriter import Workbook

from redraft_core.purposes import PURPOSES
from redraft_core.records import Outcome, Result
from redraft_documents.label_sheets.columns import (
    CELL_LIMIT,
    JUDGEMENTS,
    NO,
    PASS_ON,
    REMOVE,
    YES,
    CommentRow,
    LabelRow,
    PairRow,
    RemarkRow,
    fits_a_cell,
    short_key,
    storable,
)
from redraft_documents.label_sheets.packing import in_cells, record_column
from redraft_documents.label_sheets.writing import (
    Warn,
    comment_rows,
    label_rows,
    pair_row,
    remark_rows,
)
from redraft_documents.origin import is_erased
from redraft_documents.reports.feedback import Rule

_CHOICES = {
    "purpose": PURPOSES,
    "desirability": JUDGEMENTS,
    "confirmed": (YES,),
    "responded": (YES, NO),
    "action": (REMOVE, PASS_ON),
}
_HERS = {*_CHOICES, "own_words", "note", "old_thesis", "new_thesis"}
_PROSE = {
    *("sentence_before", "old", "new", "comment", "passage", "passage_now", "title", "remark"),
    *("own_words", "note", "old_thesis", "new_thesis", "problem"),
}
# The same results give the same bytes.
_CREATED = datetime(2000, 1, 1)


def workbook_bytes(
    outcomes: Iterable[Outcome], rules: Sequence[Rule], warn: Warn = lambda _: None
) -> bytes:
    """Of outcomes as they are stored, each with its `review`. Nothing is written to disk."""
    labels: list[LabelRow] = []
    comments: list[CommentRow] = []
    remarks: list[RemarkRow] = []
    pairs: list[Sequence[str]] = []
    for outcome in (each for each in outcomes if not is_erased(each)):
        if isinstance(outcome, Result):
            key = short_key(outcome.id, outcome.old, outcome.new)
            labels += label_rows(outcome, warn)
            comments += comment_rows(outcome, key)
            remarks += remark_rows(outcome, rules, key)
        else:
            key = short_key(outcome.id, outcome.student_id or "", outcome.error.message)
        *cells, record = pair_row(outcome, key)
        pairs.append([*cells, *in_cells(record)])
    *columns, _ = PairRow._fields
    # A long record goes on in further columns.
    record_count = max((len(row) - len(columns) for row in pairs), default=1)
    columns += map(record_column, range(record_count))
    content = BytesIO()
    with Workbook(content, {"in_memory": True}) as workbook:
        workbook.set_properties({"created": _CREATED})
        _add_sheet(workbook, "Labels", LabelRow._fields, labels)
        _add_sheet(workbook, "Comments", CommentRow._fields, _fitted(comments))
        _add_sheet(workbook, "Remarks", RemarkRow._fields, _fitted(remarks))
        _add_sheet(workbook, "Pairs", columns, _fitted(pairs))
    return content.getvalue()


def _fitted(rows: Iterable[Sequence[str]]) -> list[list[str]]:
    return [[_cell(text) for text in row] for row in rows]


def _cell(text: str) -> str:
    return storable(text if fits_a_cell(text) else text[: CELL_LIMIT // 2])


def _add_sheet(
    workbook: Workbook, title: str, columns: Sequence[str], rows: Sequence[Sequence[str]]
) -> None:
    sheet = workbook.add_worksheet(title)
    sheet.freeze_panes(1, 0)
    sheet.autofilter(0, 0, len(rows), len(columns) - 1)
    styles = []
    for place, name in enumerate(columns):
        tint = {"bg_color": "#FFF8DC"} if name in _HERS else {}
        sheet.write_string(0, place, name, workbook.add_format({"bold": True} | tint))
        sheet.set_column(place, place, 45 if name in _PROSE else max(16, len(name) + 4))
        # Text stays text, also where it starts with `=` and someone edits the cell.
        style = {"quote_prefix": True, "valign": "top", "text_wrap": name in _PROSE}
        styles.append(workbook.add_format(style | tint))
        if name in _CHOICES and rows:
            menu = {"validate": "list", "source": list(_CHOICES[name])}
            sheet.data_validation(1, place, len(rows), place, menu)
    for number, row in enumerate(rows, 1):
        for place, text in enumerate(row):
            if text:
                # XlsxWriter would take a text within these tags for markup of its own.
                if text.endswith("</r>"):
                    text += " "
                sheet.write_string(number, place, text, styles[place])
            else:
                sheet.write_blank(number, place, None, styles[place])
