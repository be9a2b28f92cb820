"""What `redraft batch` reads from one file: pairs, results or a corrected label sheet."""

from collections.abc import Callable, Iterable, Iterator
from functools import partial
from pathlib import Path
from typing import NamedTuple

from redraft_core.records import Outcome, Pair
from redraft_documents.files import extension
from redraft_documents.label_sheets.marks import Marks, is_label_sheet, read_marks
from redraft_documents.pair_files import JSON_LINES, TABLES, read_pairs
from redraft_documents.result_files import holds_results, read_results
from redraft_documents.student_order import Item, by_student, has_several_steps, in_student_order
from redraft_documents.tables import open_table

Items = Iterable[Pair | Outcome]


class Work(NamedTuple):
    total: int
    items: Items
    # The corrections that came with them.
    marks: Marks | None = None


def from_file(path: Path, is_report: bool) -> Work:
    """A report needs each student's pairs together."""
    kind = extension(path.name) if path.is_file() else None
    if kind in TABLES:
        with open_table(path) as table:
            if is_label_sheet(table):
                marks = read_marks(table)
                items = [marked.item for marked in marks.pairs]
                return Work(len(items), by_student(items) if is_report else items, marks)
    if kind in JSON_LINES and holds_results(path):
        return _streamed(partial(read_results, path, strict=False), by_student, is_report)
    return _streamed(partial(read_pairs, path), in_student_order, is_report)


def _streamed(
    read: Callable[[], Iterator[Item]], in_order: Callable[[Iterator[Item]], Items], is_report: bool
) -> Work:
    # Counting first also lets an unusable file fail before anything is written.
    total = sum(1 for _ in read())
    return Work(total, in_order(read()) if is_report and has_several_steps(read()) else read())
