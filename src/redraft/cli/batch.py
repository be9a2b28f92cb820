"""`redraft batch`: many pairs, from a file of pairs or from one folder or zip for each draft."""

from collections import Counter
from contextlib import ExitStack
from pathlib import Path

import click
from tqdm import tqdm

from redraft.cli.outcomes import analyse, watch, write_outcomes
from redraft.cli.output import (
    choose_format,
    feedback_option,
    protect_inputs,
    tell,
    write_text,
)
from redraft_documents.pair_files import read_pairs
from redraft_documents.pairing.classmates import without_classmates
from redraft_documents.pairing.downloads import open_download
from redraft_documents.pairing.listing import upload_warnings
from redraft_documents.pairing.pairs import roster_pairs
from redraft_documents.pairing.preview import mapping_csv, preview, preview_lines
from redraft_documents.pairing.roster import Roster, build_roster
from redraft_documents.reports.feedback import load_rules
from redraft_documents.reports.wording import counted
from redraft_documents.student_order import has_several_steps, in_student_order
from redraft_documents.tables import EXCEL_MARK
from redraft_documents.text import printable

FORMATS = ("jsonl", "csv", "html")
_PATH = click.Path(path_type=Path)


@click.command()
@click.argument("inputs", nargs=-1, required=True, type=_PATH, metavar="PAIRS | DRAFT1 DRAFT2...")
@click.option("--format", "form", type=click.Choice(FORMATS), help="Default: as -o ends, or jsonl.")
@click.option("-o", "--output", type=_PATH, help="Write to this file; for html, to this folder.")
@click.option("--title", default="", metavar="NAME", help="The name of an html report.")
@click.option("--preview", "previews", is_flag=True, help="Show the pairing and analyse nothing.")
@click.option("--mapping", type=_PATH, metavar="FILE", help="A table of which file is whose.")
@feedback_option
@click.option(
    "--workers", type=click.IntRange(min=1), help="Processes. Default: one for each core."
)
@click.option("--server", metavar="URL", help="Analyse there, with the key in REDRAFT_API_KEY.")
def batch(
    inputs: tuple[Path, ...],
    form: str | None,
    output: Path | None,
    title: str,
    previews: bool,
    mapping: Path | None,
    feedback: Path | None,
    workers: int | None,
    server: str | None,
) -> None:
    """Analyse many pairs of drafts.

    PAIRS is a .jsonl, .csv or .xlsx file with `id`, `old` and `new`. DRAFT1, DRAFT2 and so on are
    folders, or an LMS's zips, and are paired by student: by name, and by text where names fail.

    Exit status: 0 all done, 1 some pairs failed, 2 the call or its input is unusable.
    """
    form = choose_format(form, output, FORMATS)
    if len(inputs) == 1 and (previews or mapping or inputs[0].is_dir()):
        raise click.UsageError("To pair by student, give one folder or zip for each draft.")
    if form == "html" and not (output or previews):
        raise click.UsageError("A class report is a folder of pages. Name one with -o.")
    protect_inputs(output, [*inputs, mapping, feedback])
    rules = load_rules(feedback)
    with ExitStack() as stack:
        if len(inputs) == 1:
            # Counting first also lets an unusable file fail before anything is written.
            total, pairs = sum(1 for _ in read_pairs(inputs[0])), read_pairs(inputs[0])
            if form == "html" and has_several_steps(read_pairs(inputs[0])):
                pairs = iter(in_student_order(pairs))
        else:
            roster = build_roster([open_download(path, stack) for path in inputs], mapping)
            if previews:
                _preview(roster, form, output)
                return
            _announce(roster)
            total, pairs = roster.pair_count, roster_pairs(roster)
            if server:
                pairs = without_classmates(roster, pairs)
        tally: Counter[str] = Counter()
        with tqdm(total=total, unit="pair", disable=None, leave=False) as bar:
            outcomes = watch(analyse(pairs, workers, server), bar, tally)
            write_outcomes(outcomes, form, output, rules, printable(title))
    tell(f"{counted(tally['analysed'], 'pair')} analysed, {tally['failed']:,} failed.")
    if tally["failed"] and len(inputs) > 1:
        tell("To correct the pairing, use --preview and --mapping.")
    if form == "html" and output:
        tell(f"Open {output / 'index.html'}")
    if tally["failed"]:
        raise SystemExit(1)


def _preview(roster: Roster, form: str, output: Path | None) -> None:
    pairing = preview(roster, roster_pairs(roster))
    if form == "csv":
        write_text(mapping_csv(pairing), output, EXCEL_MARK)
    else:
        # With html, -o names the folder of the report that is to come.
        lines = (f"{printable(line)}\n" for line in preview_lines(pairing))
        write_text(lines, None if form == "html" else output)


def _announce(roster: Roster) -> None:
    for download, layout in zip(roster.downloads, roster.layouts, strict=True):
        tell(f"{download.name}: {counted(len(download.entries), 'file')} ({layout})")
    for warning in upload_warnings(roster):
        tell(f"Warning: {warning.message}")
    for student in roster.students:
        for name in (name for draft in student.drafts for name in draft.left_out()):
            tell(f"{student.name}: set aside {name}")
