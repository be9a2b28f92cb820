"""A corrected label sheet, read for training."""

from pathlib import Path
from typing import NamedTuple

from redraft_core.errors import InputError
from redraft_core.limits import check_draft
from redraft_core.purposes import PURPOSES, Purpose
from redraft_documents.label_sheets.cells import REQUIRED, Faults, chosen
from redraft_documents.label_sheets.columns import JUDGEMENTS
from redraft_documents.tables import column_key, read_rows

_OPTIONAL = ("desirability", "suggested_purpose")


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
    found: list[Correction | None] = []
    faults = Faults(str(path))
    rows = read_rows(path, REQUIRED, _OPTIONAL)
    faults.read(rows, lambda cells, place: found.append(_correction(cells, place)))
    faults.check()
    corrections = [each for each in found if each]
    if not corrections:
        raise InputError("bad_labels", f"{path} has no row with a purpose or a desirability.")
    return corrections


def _correction(cells: dict[str, str], place: str) -> Correction | None:
    purpose = chosen(cells, "purpose", PURPOSES, place)
    judgement = chosen(cells, "desirability", (*JUDGEMENTS, "unsure"), place)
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
