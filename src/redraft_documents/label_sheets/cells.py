"""What a teacher typed into a label sheet's cells, checked."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import TypeVar

from redraft_core.errors import InputError
from redraft_documents.tables import Row, column_key, unguarded_cell

# The columns of `Labels` that every label sheet has had, and by which one is known.
REQUIRED = ("student", "old", "new", "purpose", "old_draft", "new_draft")
_PROBLEMS_SHOWN = 8

Label = TypeVar("Label", bound=str)


class Faults:
    """One error lists a sheet's faulty rows, to be mended in one go."""

    def __init__(self, name: str) -> None:
        self._name = name
        self._problems: list[str] = []

    def read(
        self,
        rows: Iterable[Row],
        take: Callable[[dict[str, str], str], object],
        worksheet: str = "",
    ) -> None:
        """Gives `take` each row's cells, and its place for messages."""
        where = f"{worksheet} in {self._name}" if worksheet else self._name
        for row in rows:
            try:
                if row.problem:
                    raise InputError("bad_labels", row.problem)
                cells = {column: unguarded_cell(cell) for column, cell in row.cells.items()}
                take(cells, f"Row {row.number} of {where}")
            except InputError as error:
                self._problems.append(error.message)

    def check(self) -> None:
        if self._problems:
            more = len(self._problems) - _PROBLEMS_SHOWN
            shown = self._problems[:_PROBLEMS_SHOWN]
            if more > 0:
                shown.append(f"{more} more rows are faulty.")
            raise InputError("bad_labels", "\n".join(shown))


def chosen(
    cells: Mapping[str, str], column: str, known: Sequence[Label], place: str
) -> Label | None:
    """In any case and spacing. None for an empty cell."""
    if not (typed := cells[column].strip()):
        return None
    for label in known:
        if column_key(label) == column_key(typed):
            return label
    # A long value may be essay text in a shifted column.
    shown = repr(typed) if len(typed) <= 20 else f"of {len(typed)} characters"
    raise InputError(
        "bad_labels", f"{place} has an unknown {column} {shown}. Use: {', '.join(known)}."
    )


def yes_or_no(cells: Mapping[str, str], column: str, place: str) -> bool | None:
    typed = cells[column].strip().casefold()
    if typed in ("y", "x", "true", "1", "✓", "✔"):
        return True
    if typed in ("n", "false", "0"):
        return False
    answer = chosen(cells, column, ("yes", "no"), place)
    return None if answer is None else answer == "yes"
