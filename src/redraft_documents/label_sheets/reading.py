"""Reading a corrected label sheet."""

from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple, TypeVar

from redraft_core.errors import InputError
from redraft_core.limits import check_draft
from redraft_core.purposes import PURPOSES, Purpose
from redraft_documents.label_sheets.writing import JUDGEMENTS
from redraft_documents.tables import Row, column_key, read_rows, unguarded_cell

_REQUIRED = ("student", "old", "new", "purpose", "old_draft", "new_draft")
_OPTIONAL = ("desirability", "suggested_purpose")
_PROBLEMS_SHOWN = 8

Label = TypeVar("Label", bound=str)


class Correction(NamedTuple):
    # The file and row, for messages.
    place: str
    student: str
    drafts: tuple[str, str]
    texts: tuple[str, str]
    purpose: Purpose | None
    desirable: bool | None
    differs_from_suggestion: bool


def read_sheet(path: Path) -> list[Correction]:
    """The rows that have a label. One error lists the faulty rows, to be mended in one go."""
    corrections, problems = [], []
    for row in read_rows(path, _REQUIRED, _OPTIONAL):
        try:
            if correction := _correction(row, f"Row {row.number} of {path}"):
                corrections.append(correction)
        except InputError as error:
            problems.append(error.message)
    if problems:
        more = len(problems) - _PROBLEMS_SHOWN
        shown = problems[:_PROBLEMS_SHOWN] + [f"{more} more rows are faulty."] * (more > 0)
        raise InputError("bad_labels", "\n".join(shown))
    if not corrections:
        raise InputError("bad_labels", f"{path} has no row with a purpose or a desirability.")
    return corrections


def _correction(row: Row, place: str) -> Correction | None:
    if row.problem:
        raise InputError("bad_labels", row.problem)
    cells = {column: unguarded_cell(cell) for column, cell in row.cells.items()}
    purpose = _label(cells, "purpose", PURPOSES, place)
    judgement = _label(cells, "desirability", (*JUDGEMENTS, "unsure"), place)
    desirable = judgement == "desirable" if judgement in JUDGEMENTS else None
    if purpose is None and desirable is None:
        return None
    if desirable is not None and purpose not in (None, "reasoning"):
        raise InputError(
            "bad_labels",
            f"{place} has a desirability, but its purpose is {purpose}. Only reasoning is judged: "
            "change the one or clear the other.",
        )
    if not (student := cells["student"].strip()):
        raise InputError("bad_labels", f"{place} has no student.")
    for column in ("old_draft", "new_draft"):
        check_draft(f"{place}: {column}", cells[column])
    return Correction(
        place,
        student,
        (cells["old_draft"], cells["new_draft"]),
        (cells["old"], cells["new"]),
        purpose,
        desirable,
        purpose is not None and column_key(purpose) != column_key(cells["suggested_purpose"]),
    )


def _label(cells: dict[str, str], column: str, known: Sequence[Label], place: str) -> Label | None:
    typed = cells[column].strip()
    for label in known:
        if column_key(label) == column_key(typed):
            return label
    if typed:
        # A long value may be essay text in a shifted column.
        shown = repr(typed) if len(typed) <= 20 else f"of {len(typed)} characters"
        raise InputError(
            "bad_labels", f"{place} has an unknown {column} {shown}. Use: {', '.join(known)}."
        )
    return None
