"""A mapping file: the teacher's own word on which file is whose."""

import unicodedata
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass

from redraft_core.errors import InputError
from redraft_documents.files import Source
from redraft_documents.origin import section_in
from redraft_documents.pairing.downloads import Entry
from redraft_documents.pairing.submission import Submission
from redraft_documents.tables import plain_id, read_rows, unguarded_cell

# Stands between the files of a cell that the preview could not decide.
UNDECIDED = " | "
REMOVED = "removed"


@dataclass
class MappedStudent:
    name: str
    student_id: str
    # For each draft, the files that the cell names.
    drafts: list[list[Submission]]
    # Whether these files are to be left out, as nobody's essay.
    is_removed: bool
    section: str
    # The cell that names her marked-up files.
    comment_files: str


def draft_columns(count: int) -> list[str]:
    return [f"draft{number}" for number in range(1, count + 1)]


def read_mapping(path: Source, drafts: Sequence[Sequence[Submission]]) -> list[MappedStudent]:
    columns = draft_columns(len(drafts))
    aliases = {"student": ("name", "id"), "draft1": ("old",), "draft2": ("new",)}
    indexes = [_index(submissions) for submissions in drafts]
    claimed: dict[Entry, int] = {}
    students = []
    optional = ["student_id", "status", "comment_files"]
    for row in read_rows(path, ["student", *columns], optional, aliases):
        cells = {column: unguarded_cell(cell).strip() for column, cell in row.cells.items()}
        where = f"Row {row.number} of {path}"
        is_removed = cells["status"].casefold() == REMOVED
        if row.problem or not (cells["student"] or is_removed):
            raise InputError("bad_mapping", row.problem or f"{where} names no student.")
        named = [_split(cells[each], index) for each, index in zip(columns, indexes, strict=True)]
        if not is_removed and any(len(names) > 1 for names in named):
            continue
        files = [
            [each for name in names for each in _find(name, index, f"{where}, {column},")]
            for names, column, index in zip(named, columns, indexes, strict=True)
        ]
        for submission in (each for draft in files for each in draft):
            if (first := claimed.setdefault(submission.entry, row.number)) != row.number:
                raise InputError(
                    "bad_mapping", f"{where} names {submission.entry.name}, as row {first} does."
                )
        who = cells["student"], plain_id(cells["student_id"])
        section = section_in(cells)
        students.append(MappedStudent(*who, files, is_removed, section, cells["comment_files"]))
    return students


def file_key(name: str) -> str:
    typed = " ".join(unicodedata.normalize("NFKC", name).casefold().split())
    return typed.replace("\\", "/").rstrip("/")


def _index(submissions: Sequence[Submission]) -> dict[str, list[Submission]]:
    """A file goes by its path, by its name alone, by its folders and by its owner's LMS id."""
    index = defaultdict(list)
    for submission in submissions:
        parts = file_key(submission.entry.name).split("/")
        paths = ("/".join(parts[:end]) for end in range(1, len(parts) + 1))
        for key in {*paths, *parts, file_key(submission.lms_id)}:
            index[key].append(submission)
    return index


def _split(cell: str, index: dict[str, list[Submission]]) -> list[str]:
    """A file's own name may have the separator in it."""
    return [cell] if file_key(cell) in index else cell.split(UNDECIDED)


def _find(cell: str, index: dict[str, list[Submission]], where: str) -> list[Submission]:
    if not cell:
        return []
    key = file_key(cell)
    found = index.get(key, [])
    found = [each for each in found if file_key(each.entry.name) == key] or found
    found = [each for each in found if each.entry.name == cell] or found
    if not found:
        raise InputError("bad_mapping", f"{where} names {cell!r}, which is not in that draft.")
    if len({each.lms_id for each in found}) > 1:
        raise InputError(
            "bad_mapping", f"{where} names {cell!r}, which several students have. Give its path."
        )
    return found
