"""`redraft labels`: results as a spreadsheet in which to correct them."""

from pathlib import Path

import click

from redraft.cli.output import feedback_option, tell, write_text, writing
from redraft_core.errors import InputError
from redraft_documents.label_sheets.columns import LabelRow
from redraft_documents.label_sheets.workbook import workbook_bytes
from redraft_documents.label_sheets.writing import label_rows
from redraft_documents.reports.feedback import load_rules
from redraft_documents.reports.wording import counted
from redraft_documents.result_files import read_results
from redraft_documents.tables import EXCEL_MARK, csv_line

_PATH = click.Path(path_type=Path)


@click.command()
@click.argument("results", nargs=-1, required=True, type=_PATH)
@click.option("-o", "--output", type=_PATH, required=True, help="A new .xlsx or .csv file.")
@feedback_option
def labels(results: tuple[Path, ...], output: Path, feedback: Path | None) -> None:
    """Write RESULTS to a sheet, to correct for `redraft batch` and `redraft train --labels`.

    RESULTS are files of JSON Lines from `redraft batch`. The sheet holds the whole essays. A
    workbook also has the comments, the remarks and a note for each pair; a CSV file, labels alone.
    """
    kind = output.suffix.lower()
    if kind not in (".xlsx", ".csv"):
        raise click.UsageError(f"{output} must end in .xlsx or .csv.")
    if output.exists():
        raise click.UsageError(f"{output} exists and may hold corrections. Name a new file.")
    outcomes = [outcome for path in results for outcome in read_results(path)]
    names = " or ".join(map(str, results))
    if kind == ".csv":
        if not (rows := [row for outcome in outcomes for row in label_rows(outcome, tell)]):
            raise InputError("no_revisions", f"There is no changed sentence to label in {names}.")
        write_text(map(csv_line, [LabelRow._fields, *rows]), output, EXCEL_MARK)
        tell(f"Wrote {counted(len(rows), 'revision')}. Correct `purpose`; fill in `desirability`.")
        return
    if not outcomes:
        raise InputError("no_revisions", f"There is no result in {names}.")
    content = workbook_bytes(outcomes, load_rules(feedback), tell)
    with writing(output):
        output.parent.mkdir(parents=True, exist_ok=True)
        output.write_bytes(content)
    tell(f"Wrote {counted(len(outcomes), 'pair')}. Correct the tinted columns of each worksheet.")
