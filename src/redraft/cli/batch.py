"""`redraft batch`: many pairs, from a file of pairs or from one folder or zip for each draft."""

from collections import Counter
from contextlib import ExitStack
from pathlib import Path

import click
from tqdm import tqdm

from redraft.cli.outcomes import analyse_the_rest, watch, write_outcomes
from redraft.cli.output import (
    choose_format,
    comments_option,
    feedback_option,
    protect_inputs,
    tell,
    write_text,
)
from redraft.cli.sources import Work, from_file
from redraft_documents.files import Upload, read_bytes
from redraft_documents.label_sheets.reviews import marks_in, with_marks
from redraft_documents.pairing.classmates import without_classmates
from redraft_documents.pairing.downloads import Download, is_download, loose_files, open_download
from redraft_documents.pairing.listing import upload_warnings
from redraft_documents.pairing.marked_files import hand_out_marked
from redraft_documents.pairing.pairs import roster_pairs
from redraft_documents.pairing.preview import mapping_csv, preview, preview_lines
from redraft_documents.pairing.roster import Roster, build_roster
from redraft_documents.reports.feedback import load_rules
from redraft_documents.reports.wording import counted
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
@comments_option
@click.option("--review", type=_PATH, metavar="SHEET", help="A label sheet with your corrections.")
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
    comments: tuple[Path, ...],
    review: Path | None,
    feedback: Path | None,
    workers: int | None,
    server: str | None,
) -> None:
    """Analyse many pairs of drafts.

    PAIRS is a .jsonl, .csv or .xlsx file with `id`, `old`, `new` and any `comments`. It may also
    be a file of results or a corrected label sheet, to make a report from.

    DRAFT1, DRAFT2 and so on are folders, or an LMS's zips, and are paired by student: by name, and
    by text where names fail. So are the files of --comments.

    Exit status: 0 all done, 1 some pairs failed, 2 the call or its input is unusable.
    """
    form = choose_format(form, output, FORMATS)
    if len(inputs) == 1 and (previews or mapping or inputs[0].is_dir()):
        raise click.UsageError("To pair by student, give one folder or zip for each draft.")
    if len(inputs) == 1 and comments:
        raise click.UsageError(
            "--comments goes with folders or zips of drafts. Give a file of pairs a `comments` "
            "column."
        )
    if form == "html" and not (output or previews):
        raise click.UsageError("A class report is a folder of pages. Name one with -o.")
    protect_inputs(output, [*inputs, *comments, mapping, review, feedback])
    rules = load_rules(feedback)
    corrections = marks_in(review) if review else None
    with ExitStack() as stack:
        if len(inputs) == 1:
            work = from_file(inputs[0], is_report=form == "html")
        else:
            roster = build_roster([open_download(path, stack) for path in inputs], mapping)
            hand_out_marked(roster, _marked_downloads(comments, stack))
            if previews:
                _preview(roster, form, output)
                return
            _announce(roster)
            pairs = roster_pairs(roster)
            work = Work(roster.pair_count, without_classmates(roster, pairs) if server else pairs)
        tally: Counter[str] = Counter()
        with tqdm(total=work.total, unit="pair", disable=None, leave=False) as bar:
            outcomes = watch(analyse_the_rest(work.items, workers, server), bar, tally)
            for marks in filter(None, (work.marks, corrections)):
                outcomes = with_marks(outcomes, marks, tell)
            write_outcomes(outcomes, form, output, rules, printable(title))
    tell(f"{counted(tally['analysed'], 'pair')} analysed, {tally['failed']:,} failed.")
    if tally["failed"] and len(inputs) > 1:
        tell("To correct the pairing, use --preview and --mapping.")
    if form == "html" and output:
        tell(f"Open {output / 'index.html'}")
    if tally["failed"]:
        raise SystemExit(1)


def _marked_downloads(paths: tuple[Path, ...], stack: ExitStack) -> list[Download]:
    """Each folder or zip is one download, and the single files together are one more."""
    downloads = [open_download(path, stack) for path in paths if is_download(path)]
    loose = [Upload(p.name, read_bytes(p, str(p))) for p in paths if not is_download(p)]
    return downloads + ([loose_files("--comments", loose)] if loose else [])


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
