"""Text that a PDF sets side by side: a table's cells, or a page's columns.

A PDF draws each cell whole before the next, so a new cell is a step to the right and not down.
"""

from dataclasses import dataclass
from itertools import pairwise

from redraft_documents.readers.pdf_lines import TOLERANCE, Gap, Line, Page

_SHORTEST_COLUMN = 8

Cell = list[Line]


@dataclass
class _Row:
    """Cells side by side, or one cell of all the lines between two such rows."""

    cells: list[Cell]

    @property
    def gaps(self) -> list[Gap]:
        return [
            Gap(max(line.right for line in cell), min(line.left for line in following))
            for cell, following in pairwise(self.cells)
        ]

    @property
    def is_one_line(self) -> bool:
        return len({line.bottom for cell in self.cells for line in cell}) == 1

    @property
    def text(self) -> list[str]:
        return [line.text for cell in self.cells for line in cell]

    def lines_up_with(self, other: "_Row") -> bool:
        return any(
            max(a.left, b.left) < min(a.right, b.right) for a in self.gaps for b in other.gaps
        )


def arrange(pages: list[Page]) -> bool:
    """Puts the lines in reading order, a paragraph a cell. Tells whether there were columns."""
    rows = [(page, row) for page in pages for row in _rows(page.lines)]
    for page in pages:
        page.lines = []
    has_columns = False
    for table in _tables(rows):
        page, first = table[0]
        if columns := _columns([row for _, row in table]):
            has_columns = True
            page.lines += _as_one_column(columns)
        elif len(first.cells) == 1:
            page.lines += first.cells[0]
        elif len(table) == 1 and first.is_one_line:
            line, *others = (cell[0] for cell in first.cells)
            for other in others:
                line.extend(other)
            page.lines.append(line)
        else:
            _add_cells(table)
    _keep_column_width([line for page in pages for line in page.lines])
    return has_columns


def _rows(lines: list[Line]) -> list[_Row]:
    rows = [_Row([[]])]
    for line in lines:
        for place, part in enumerate(line.parts()):
            row = rows[-1]
            cell = row.cells[-1]
            if place or (cell and _steps_right(cell[-1], part)):
                if len(row.cells) == 1:
                    rows.append(row := _Row([_first_cell(cell, part)]))
                row.cells.append([part])
            elif len(row.cells) == 1 or _stays_in_last_cell(row, part):
                cell.append(part)
            else:
                rows.append(_Row([[part]]))
    return [row for row in rows if row.cells[0]]


def _steps_right(line: Line, after: Line) -> bool:
    return after.left > line.right and after.bottom > line.bottom - 0.3 * line.size


def _first_cell(above: Cell, beside: Line) -> Cell:
    """Takes from the end of `above` the lines that stand to the left of the second cell."""
    cell = [above.pop()]
    while above and above[-1].right < beside.left and above[-1].bottom > cell[-1].bottom:
        # A cell that is centred in its row may begin half a line above a shorter one.
        step = above[-1].bottom - cell[-1].bottom
        is_centred = beside.bottom - cell[0].bottom > 0.3 * step and not above[-1].ends_sentence
        ceiling = beside.bottom + (0.6 * step if is_centred else 0.3 * beside.size)
        if above[-1].bottom > ceiling:
            break
        cell.append(above.pop())
    return cell[::-1]


def _stays_in_last_cell(row: _Row, line: Line) -> bool:
    cell = row.cells[-1]
    is_below = 0 < cell[-1].bottom - line.bottom < 4 * line.size
    return is_below and row.cells[-2][-1].right < line.left < cell[0].right


def _tables(rows: list[tuple[Page, _Row]]) -> list[list[tuple[Page, _Row]]]:
    tables: list[list[tuple[Page, _Row]]] = []
    for page, row in rows:
        if tables and row.lines_up_with(above := tables[-1][-1][1]) and not _is_tall(above):
            tables[-1].append((page, row))
        else:
            tables.append([(page, row)])
    return tables


def _is_tall(row: _Row) -> bool:
    return len(row.cells) > 1 and len(row.cells[0]) >= _SHORTEST_COLUMN


def _columns(rows: list[_Row]) -> list[Cell]:
    """Columns are one tall row or, where they were drawn line by line, rows that run on."""
    if len(rows) == 1:
        return rows[0].cells if _is_tall(rows[0]) else []
    run_ons = sum(a.cells[0][-1].runs_on(b.cells[0][0]) for a, b in pairwise(rows))
    if run_ons < max(2, len(rows) / 2):
        return []
    places = range(max(len(row.cells) for row in rows))
    return [
        [line for row in rows for cell in row.cells[at : at + 1] for line in cell] for at in places
    ]


def _as_one_column(columns: list[Cell]) -> list[Line]:
    left = min(line.left for line in columns[0])
    for column in columns[1:]:
        shift = min(line.left for line in column) - left
        for line in column:
            line.left, line.right = line.left - shift, line.right - shift
    lines = [line for column in columns for line in column]
    margin = max(line.right for line in lines)
    for line in lines:
        line.margin = margin
    return lines


def _keep_column_width(lines: list[Line]) -> None:
    """The last page may fill its first column alone."""
    for line, after in pairwise(lines):
        if line.margin and after.margin is None and after.right < line.margin + TOLERANCE:
            after.margin = line.margin


def _add_cells(table: list[tuple[Page, _Row]]) -> None:
    head = table[0][1]
    for page, row in table:
        # A table that goes on to another page may print its head again.
        if row is not head and not page.lines and row.text == head.text:
            continue
        for cell in row.cells:
            width = max(line.right - line.left for line in cell)
            cell[0].opens = True
            for line, after in pairwise(cell):
                after.opens = after.opens or line.leaves_room(after, line.left + width)
            page.lines += cell
        page.lines[-1].closes = True
