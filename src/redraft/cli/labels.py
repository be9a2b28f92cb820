"""`redraft labels`: results as a spreadsheet in which to correct them."""

from pathlib import Path

import click

from redraft.cli.output import tell, write_text, writing
from redraft_core.errors import InputError
from redraft_documents.label_sheets.writing import (
    SheetRow,
    read_results,
    sheet_rows,
    workbook_bytes,
)
from redraft_documents.reports.wording import counted
from redraft_documents.tables import EXCEL_MARK, csv_line

_PATH = click.Path(path_type=Path)


@click.command()
@click.argument("results", nargs=-1, required=True, type=_PATH)
@click.option("-o", "--output", type=_PATH, required=True, help="A new .xlsx or .csv file.")
def labels(results: tuple[Path, ...], output: Path) -> None:
    """Write the revisions in RESULTS to a sheet, to correct for `redraft train --labels`.

    RESULTS are files of JSON Lines from `redraft batch`. The sheet holds the whole essays.
    """
    kind = output.suffix.lower()
    if kind not in (".xlsx", ".csv"):
        raise click.UsageError(f"{output} must end in .xlsx or .csv.")
    if output.exists():
        raise click.UsageError(f"{output} exists and may hold corrections. Name a new file.")
    rows = sheet_rows((outcome for path in results for outcome in read_results(path)), tell)
    if not rows:
        names = " or ".join(map(str, results))
        raise InputError("no_revisions", f"There is no changed sentence to label in {names}.")
    if kind == ".csv":
        write_text(map(csv_line, [SheetRow._fields, *rows]), output, EXCEL_MARK)
    else:
        with writing(output):
            output.parent.mkdir(parents=True, exist_ok=True)
            output.write_bytes(workbook_bytes(rows))
    tell(f"Wrote {counted(len(rows), 'revision')}. Correct `purpose`; fill in `desirability`.")
