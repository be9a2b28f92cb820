"""Analysing many pairs for a command, and writing what comes of them."""

from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import groupby
from pathlib import Path
from typing import cast

import msgspec
from tqdm import tqdm

from redraft.cli.output import (
    tell,
    write_text,
    writing,
)
from redraft_core.records import Failure, Outcome, Pair, Result
from redraft_documents.origin import Origin
from redraft_documents.reports.class_table import class_csv
from redraft_documents.reports.feedback import Rule
from redraft_documents.tables import EXCEL_MARK


def analyse(
    pairs: Iterable[Pair | Failure], workers: int | None, server: str | None
) -> Iterator[Outcome]:
    if server is None:
        from redraft.parallel import analyze_stream

        return analyze_stream(pairs, workers)
    from redraft.client import Client

    return Client(server).analyze_stream(pairs)


def analyse_the_rest(
    items: Iterable[Pair | Outcome], workers: int | None, server: str | None
) -> Iterator[Outcome]:
    """Results that are already among the items pass through in their places."""
    for are_results, run in groupby(items, lambda item: isinstance(item, Result)):
        if are_results:
            yield from cast(Iterator[Result], run)
        else:
            yield from analyse(cast(Iterator[Pair | Failure], run), workers, server)


def watch(outcomes: Iterable[Outcome], bar: tqdm, tally: Counter[str]) -> Iterator[Outcome]:
    for outcome in outcomes:
        is_failure = isinstance(outcome, Failure)
        tally["failed" if is_failure else "analysed"] += 1
        for notice in [outcome.error] if isinstance(outcome, Failure) else outcome.warnings:
            with bar.external_write_mode():
                tell(
                    f"{'Failed' if is_failure else 'Warning'}: {_called(outcome)}: {notice.message}"
                )
        bar.update()
        yield outcome


def _called(outcome: Outcome) -> str:
    """An id that Redraft made means nothing to the teacher."""
    origin = Origin.of(outcome)
    if not origin.drafts:
        return outcome.id
    return f"{origin.student}, {' to '.join(origin.draft_names).lower()}"


def write_outcomes(
    outcomes: Iterable[Outcome], form: str, output: Path | None, rules: tuple[Rule, ...], title: str
) -> None:
    if form == "html" and output:
        from redraft_documents.reports.class_report import report_files
        from redraft_documents.reports.folder import write_report

        with writing(output):
            write_report(report_files(outcomes, rules, title), output)
    elif form == "csv":
        write_text(class_csv(outcomes, rules), output, EXCEL_MARK)
    else:
        write_text((f"{msgspec.json.encode(each).decode()}\n" for each in outcomes), output)
