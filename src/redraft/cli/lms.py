"""`redraft lms`: drafts straight from Canvas or Moodle, and slips posted back."""

import os
import sys
from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from contextlib import ExitStack
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

import click
from tqdm import tqdm

from redraft.cli.batch import FORMATS
from redraft.cli.outcomes import analyse, watch, write_outcomes
from redraft.cli.output import choose_format, feedback_option, protect_inputs, tell
from redraft_core.errors import InputError, SetupError
from redraft_core.records import Outcome
from redraft_documents.reports.feedback import load_rules
from redraft_documents.reports.wording import counted
from redraft_documents.text import printable
from redraft_lms.addresses import Address, read_addresses

if TYPE_CHECKING:
    from redraft_lms.connection import Connection
    from redraft_lms.posting import Plan
    from redraft_lms.work import Assignment

_PATH = click.Path(path_type=Path)


@click.group()
def lms() -> None:
    """Fetch drafts from Canvas or Moodle, and post slips back.

    Your own token is taken from CANVAS_TOKEN or MOODLE_TOKEN, or else asked for.
    """


@lms.command()
@click.argument("addresses", nargs=-1, required=True, metavar="ADDRESS...")
@click.option("--format", "form", type=click.Choice(FORMATS), help="Default: as -o ends, or jsonl.")
@click.option("-o", "--output", type=_PATH, help="Write to this file; for html, to this folder.")
@click.option("--results", type=_PATH, metavar="FILE", help="Also keep the results, for `post`.")
@click.option("--title", metavar="NAME", help="The report's name. Default: the assignment's.")
@click.option("--ignore", multiple=True, metavar="NAME", help="Leave out such files: '*rubric*'.")
@feedback_option
@click.option(
    "--workers", type=click.IntRange(min=1), help="Processes. Default: one for each core."
)
@click.option(
    "--server", metavar="URL", help="Keep the report there to review; key in REDRAFT_API_KEY."
)
def fetch(
    addresses: tuple[str, ...],
    form: str | None,
    output: Path | None,
    results: Path | None,
    title: str | None,
    ignore: tuple[str, ...],
    feedback: Path | None,
    workers: int | None,
    server: str | None,
) -> None:
    """Analyse a class's drafts, with your comments on them. Nothing in the LMS changes.

    ADDRESS is an assignment's, from your browser. With one, each student's attempts are her
    drafts. With several, oldest first, each assignment is a draft.

    Exit status: 0 all done, 1 some pairs failed, 2 the call, the token or the LMS is unusable.
    """
    from redraft.cli.lms_reports import keep_report, newest_report, report_url
    from redraft.client import Client
    from redraft_lms.assignments import open_assignment
    from redraft_lms.downloads import resumable_downloads
    from redraft_lms.pairs import class_pairs

    places = read_addresses(addresses)
    writes = bool(form or output or not (server or results))
    form = choose_format(form, output, FORMATS)
    if form == "html" and not output:
        raise click.UsageError("A class report is a folder of pages. Name one with -o.")
    if output and results and output.resolve() in (results.resolve(), *results.resolve().parents):
        raise click.UsageError("--results needs a file of its own, outside what -o names.")
    for written in (output, results):
        protect_inputs(written, [feedback])
    rules = load_rules(feedback)
    with ExitStack() as stack:
        client = stack.enter_context(Client(server)) if server else None
        if client:
            # So that a wrong address or key shows before the long part.
            newest_report(client, places[-1])
        connection = stack.enter_context(_connect(places[0]))
        assignments = [open_assignment(place, connection) for place in places]
        for each in assignments:
            tell(f"{each.course}: {each.name} ({counted(len(each.students), 'student')})")
        name = printable(title or f"{assignments[-1].course}: {assignments[-1].name}")
        downloads = stack.enter_context(resumable_downloads(connection, places))
        with tqdm(desc="Fetching", unit="step", disable=None, leave=False) as bar:
            pairs = class_pairs(assignments, downloads, ignore, partial(_advance, bar))
        if client:
            batch_id, coming = keep_report(client, places[-1], pairs, name, renames=bool(title))
        else:
            coming = analyse(pairs, workers, None)
        tally: Counter[str] = Counter()
        with tqdm(total=len(pairs), unit="pair", disable=None, leave=False) as bar:
            outcomes = list(watch(coming, bar, tally))
        if results:
            write_outcomes(outcomes, "jsonl", results, rules, name)
        if writes:
            write_outcomes(outcomes, form, output, rules, name)
    tell(f"{counted(tally['analysed'], 'pair')} analysed, {tally['failed']:,} failed.")
    if form == "html" and output:
        tell(f"Open {output / 'index.html'}")
    kept = results or (output if form == "jsonl" else None)
    if client:
        tell(f"Review the slips at {report_url(client, batch_id)}")
    if source := f"--server {server}" if server else kept and f'"{kept}"':
        tell(f'To preview and post the slips: redraft lms post "{places[-1]}" {source}')
    if tally["failed"]:
        raise SystemExit(1)


@lms.command()
@click.argument("address")
@click.argument("results", required=False, type=_PATH)
@click.option("--review", type=_PATH, metavar="SHEET", help="A label sheet with your corrections.")
@feedback_option
@click.option("--server", metavar="URL", help="Post the report that you reviewed there.")
@click.option("--batch", metavar="ID", help="Which report. Default: the assignment's newest.")
@click.option("--student", "only", multiple=True, metavar="NAME", help="Only hers; or give an id.")
@click.option("--yes", is_flag=True, help="Post after the preview, without asking.")
def post(
    address: str,
    results: Path | None,
    review: Path | None,
    feedback: Path | None,
    server: str | None,
    batch: str | None,
    only: tuple[str, ...],
    yes: bool,
) -> None:
    """Preview each student's slip, and then post it as a comment on her latest attempt.

    ADDRESS is the assignment's; of several, the last one's. The slips come from the RESULTS of
    `redraft lms fetch`, or from --server. An attempt never gets a second slip, so it is safe to
    run this again. Grades and your own feedback are not touched.

    Exit status: 0 all done, 1 some slips were held back or refused, 2 the run could not go on.
    """
    from redraft_lms.assignments import open_assignment
    from redraft_lms.posting import last_steps, plan_posting

    (place,) = read_addresses([address])
    if bool(results) == bool(server):
        raise click.UsageError("Give either a file of RESULTS or --server.")
    if (review or feedback) if server else batch:
        raise click.UsageError("--review and --feedback go with RESULTS, --batch with --server.")
    with ExitStack() as stack:
        if results:
            outcomes, text_of = _from_files(results, review, feedback, yes)
        else:
            outcomes, text_of = _from_server(stack, server or "", place, batch)
        steps = last_steps(place, outcomes, only)
        assignment = open_assignment(place, stack.enter_context(_connect(place)))
        plan = plan_posting(assignment, steps, text_of)
        _preview(assignment, plan)
        refused = _post(assignment, plan) if plan.slips and _is_confirmed(plan, yes) else 0
    if refused or plan.held:
        raise SystemExit(1)


def _connect(address: Address) -> "Connection":
    """An argument would leave the token in the shell's history and in the list of processes."""
    from redraft_lms.connection import Connection

    variable = f"{address.lms.upper()}_TOKEN"
    if not (token := os.environ.get(variable, "").strip()):
        if not _is_at_terminal():
            raise SetupError("bad_token", f"Set {variable} to your own token for {address.site}.")
        token = click.prompt(f"Your token for {address.site}", hide_input=True, err=True)
    return Connection(address, token, tell)


def _is_at_terminal() -> bool:
    return sys.stdin.isatty()


def _advance(bar: tqdm, done: int, total: int) -> None:
    bar.total = total
    bar.update(done - bar.n)


def _from_files(
    results: Path, review: Path | None, feedback: Path | None, yes: bool
) -> tuple[Sequence[Outcome], Callable[[int], str]]:
    from redraft_documents.label_sheets.reviews import reviewed
    from redraft_documents.reports.slip import slip_text
    from redraft_documents.result_files import read_results

    rules = load_rules(feedback)
    read: Iterable[Outcome] = read_results(results)
    unapplied: list[str] = []
    outcomes = list(reviewed(read, review, unapplied.append) if review else read)
    for warning in unapplied:
        tell(warning)
    if unapplied and yes:
        raise InputError(
            "review_not_applied",
            f"Some of {review} does not fit {results}, so nothing was posted. "
            "Mend the sheet, or leave out --yes and check the preview.",
        )
    return outcomes, lambda position: slip_text(outcomes[position], rules)


def _from_server(
    stack: ExitStack, server: str, address: Address, batch_id: str | None
) -> tuple[Sequence[Outcome], Callable[[int], str]]:
    """The server words the slips, as its feedback rules are the ones that she saw."""
    from redraft.cli.lms_reports import find_report, report_url
    from redraft.client import Client

    client = stack.enter_context(Client(server))
    batch = find_report(client, address, batch_id)
    tell(f"From the report of {batch['created_at'][:10]} at {report_url(client, batch['id'])}")
    outcomes = [record.typed() for record in client.results(batch["id"])]
    return outcomes, partial(client.slip_text, batch["id"])


def _preview(assignment: "Assignment", plan: "Plan") -> None:
    for slip in plan.slips:
        lines = [f"=== To {slip.student} (user {slip.stamp.user}) ===", *slip.text.split("\n"), ""]
        click.echo("\n".join(map(printable, lines)))
    for name, reason in plan.without:
        tell(f"No slip: {name}: {reason}")
    for name, reason in plan.held:
        tell(f"Held back: {name}: {reason}")
    for note in plan.notes:
        tell(note)
    corrected = sum(slip.is_reviewed for slip in plan.slips)
    tell(f"{assignment.course}: {assignment.name}, at {assignment.address}")
    tell(
        f"{counted(len(plan.slips), 'slip')} to post, {corrected:,} with your corrections. "
        f"{len(plan.posted_before):,} posted before, {len(plan.held):,} held back."
    )


def _is_confirmed(plan: "Plan", yes: bool) -> bool:
    question = f"Post {counted(len(plan.slips), 'slip')} in your name?"
    if yes or (_is_at_terminal() and click.confirm(question, err=True)):
        return True
    tell("Nothing was posted." + " To post them, add --yes." * (not _is_at_terminal()))
    return False


def _post(assignment: "Assignment", plan: "Plan") -> int:
    """How many were refused."""
    from redraft_lms.posting import post_slips

    posted = refused = 0
    try:
        with tqdm(total=len(plan.slips), unit="slip", disable=None, leave=False) as bar:
            for slip, refusal in post_slips(assignment, plan.slips):
                posted, refused = posted + (not refusal), refused + bool(refusal)
                if refusal:
                    with bar.external_write_mode():
                        tell(f"Not posted: {slip.student}: {refusal}")
                bar.update()
    finally:
        tell(f"{posted:,} of {counted(len(plan.slips), 'slip')} posted.")
    return refused
