"""Tables as spreadsheets really save them, and cells that are safe to write into one."""

import csv
import re
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from contextlib import ExitStack, contextmanager
from functools import partial
from io import StringIO
from itertools import islice
from typing import IO, NamedTuple

from redraft_core.errors import InputError
from redraft_documents.files import ZIP_SIGNATURE, Source, extension, open_zip, reading
from redraft_documents.limits import MAX_MARKUP_BYTES, MAX_WORKBOOK_BYTES
from redraft_documents.text import read_lines

# Without it at the start of a CSV file, Excel garbles accents and curly quotes.
EXCEL_MARK = "\ufeff"

_SEPARATORS = ",;\t|"
_MOST_TITLE_ROWS = 30
_FORMULA = re.compile(r"\s*[=+\-@＝＋－＠]|[\t\r]")
_WHOLE_NUMBER = re.compile(r"(\d+)[.,]00?")

_Numbered = tuple[int, Sequence[str]]
# Stands for the cells of a row that could not be parsed.
_MALFORMED: Sequence[str] = ("",)


class Row(NamedTuple):
    """`cells` has every column, the wanted ones under the names that they were asked for by."""

    number: int
    cells: dict[str, str]
    # Why the cells cannot be trusted, as a full sentence that names the file and the row.
    problem: str | None = None


def safe_cell(text: str) -> str:
    """Text that a spreadsheet shows as text, where it would have run it as a formula."""
    return f"'{text}" if _FORMULA.match(text) else text


def csv_line(cells: Iterable[object]) -> str:
    """One row of a CSV file, with no cell that a spreadsheet would run."""
    line = StringIO()
    csv.writer(line).writerow(safe_cell(c) if isinstance(c, str) else c for c in cells)
    return line.getvalue()


def unguarded_cell(text: str) -> str:
    """The text that `safe_cell` was given."""
    return text[1:] if text.startswith("'") and _FORMULA.match(text, 1) else text


def plain_id(text: str) -> str:
    """Without the `.0` that pandas and some spreadsheets put after a whole number."""
    return found[1] if (found := _WHOLE_NUMBER.fullmatch(text)) else text


def column_key(title: str) -> str:
    """A column's name with case, spacing and punctuation left out."""
    return re.sub(r"[\W_]+", "", title.casefold())


def read_rows(
    path: Source,
    required: Sequence[str],
    optional: Sequence[str] = (),
    aliases: Mapping[str, Collection[str]] | None = None,
) -> Iterator[Row]:
    """As `Table.rows`, for a file that is read once."""
    with open_table(path) as table:
        yield from table.rows(required, optional, aliases)


@contextmanager
def open_table(path: Source) -> Iterator["Table"]:
    name = str(path)
    with ExitStack() as stack:
        with reading(name):
            file = stack.enter_context(path.open("rb"))
            is_workbook = file.peek(4).startswith(ZIP_SIGNATURE)
            if not is_workbook and extension(name) in (".xlsx", ".xls"):
                raise InputError(
                    "unsupported_format",
                    f"{name} is in Excel's old format, has a password or is damaged. "
                    "Save it again as .xlsx or CSV.",
                )
            readings = _sheets(file, name) if is_workbook else partial(_dialects, path)
        yield Table(name, is_workbook, readings)


class Table(NamedTuple):
    """An open CSV or xlsx file."""

    name: str
    is_workbook: bool
    # Gives the rows of each worksheet, or of a CSV file as each separator would part it.
    readings: Callable[[], Iterator[Iterator[_Numbered]]]

    def has_columns(self, required: Sequence[str]) -> bool:
        header = _Header(self.name, required, (), {})
        with reading(self.name):
            return any(header.find(islice(rows, _MOST_TITLE_ROWS)) for rows in self.readings())

    def rows(
        self,
        required: Sequence[str],
        optional: Sequence[str] = (),
        aliases: Mapping[str, Collection[str]] | None = None,
    ) -> Iterator[Row]:
        """The rows below the header that names the `required` columns.

        Rows are numbered as a spreadsheet shows them, and empty ones are left out. A workbook is
        read from the first sheet that has the columns.
        """
        header = _Header(self.name, required, optional, aliases or {})
        with reading(self.name):
            for rows in self.readings():
                if columns := header.find(islice(rows, _MOST_TITLE_ROWS)):
                    yield from _records(rows, columns, header, self.is_workbook)
                    return
        raise header.missing()


class _Header:
    def __init__(
        self,
        name: str,
        required: Sequence[str],
        optional: Sequence[str],
        aliases: Mapping[str, Collection[str]],
    ) -> None:
        self.name = name
        self.required = required
        self.wanted = [*required, *optional]
        self.aliases = aliases
        self.fewest_missing = list(required)
        self.titles: Sequence[str] = ()

    def find(self, rows: Iterable[_Numbered]) -> list[str] | None:
        """The names of the columns, once a row has all the required ones."""
        for _, titles in rows:
            columns = self._rename(titles)
            missing = [column for column in self.required if column not in columns]
            if not missing:
                self._refuse_doubles(columns)
                self.titles = titles
                return columns
            self.fewest_missing = min(self.fewest_missing, missing, key=len)
        return None

    def missing(self) -> InputError:
        return InputError(
            "missing_column",
            f"{self.name} has no column called {' or '.join(map(repr, self.fewest_missing))}. "
            f"It needs a header row with: {', '.join(self.required)}.",
        )

    def _rename(self, titles: Sequence[str]) -> list[str]:
        present = set(map(column_key, titles))
        names = {column_key(column): column for column in self.wanted}
        for column, others in self.aliases.items():
            if column_key(column) not in present:
                names |= {column_key(other): column for other in others}
        return [names.get(column_key(title), title.strip()) for title in titles]

    def _refuse_doubles(self, columns: list[str]) -> None:
        for column in self.wanted:
            if columns.count(column) > 1:
                raise InputError(
                    "ambiguous_column", f"{self.name} has two columns for {column!r}. Remove one."
                )


def _records(
    rows: Iterator[_Numbered], columns: list[str], header: _Header, is_workbook: bool
) -> Iterator[Row]:
    width = max(index for index, column in enumerate(columns) if column) + 1
    blank = dict.fromkeys([*header.wanted, *filter(None, columns)], "")
    for number, values in rows:
        if values is _MALFORMED:
            cause = "has a stray quotation mark, and may have swallowed the rows after it"
            yield Row(number, dict(blank), f"Row {number} of {header.name} {cause}.")
        elif any(map(str.strip, values)) and values != header.titles:
            cells = blank | {key: cell for key, cell in zip(columns, values, strict=False) if key}
            overflows = not is_workbook and any(map(str.strip, values[width:]))
            problem = (
                f"Row {number} of {header.name} has more cells than the header. "
                "Put quotation marks around text that contains the separator."
            )
            yield Row(number, cells, problem if overflows else None)


def _dialects(path: Source) -> Iterator[Iterator[_Numbered]]:
    """The file read with each separator in turn; the right one is that which finds the header."""
    csv.field_size_limit(max(csv.field_size_limit(), MAX_MARKUP_BYTES))
    for separator in _SEPARATORS:
        yield _csv_rows(read_lines(path), separator)


def _csv_rows(lines: Iterable[str], separator: str) -> Iterator[_Numbered]:
    reader = csv.reader(lines, delimiter=separator, skipinitialspace=True, strict=True)
    number = 0
    while True:
        number += 1
        try:
            yield number, next(reader)
        except StopIteration:
            return
        except csv.Error:
            yield number, _MALFORMED


def _sheets(file: IO[bytes], name: str) -> Callable[[], Iterator[Iterator[_Numbered]]]:
    from openpyxl import load_workbook

    open_zip(file, name, MAX_WORKBOOK_BYTES).close()
    workbook = load_workbook(file, read_only=True, data_only=True)

    def readings() -> Iterator[Iterator[_Numbered]]:
        for sheet in workbook.worksheets:
            # Some programs record a wrong size, which would cut the table short.
            sheet.reset_dimensions()
            rows = sheet.iter_rows(values_only=True)
            yield enumerate(([_cell_text(value) for value in row] for row in rows), 1)

    return readings


def _cell_text(value: object) -> str:
    if isinstance(value, float) and value.is_integer():
        value = int(value)
    # Excel escapes the carriage return of pasted text, and openpyxl leaves it so.
    return "" if value is None else str(value).replace("_x000D_", "\r").replace("\r\r\n", "\r\n")
