"""A class report: a page for each student, the class's page and its CSV."""

import re
import unicodedata
from collections.abc import Iterable, Iterator, Sequence

from redraft_core.records import Outcome, Result
from redraft_documents.origin import Origin
from redraft_documents.reports.class_overview import Overview
from redraft_documents.reports.class_table import COLUMNS, csv_row
from redraft_documents.reports.feedback import Rule
from redraft_documents.reports.pages import render
from redraft_documents.reports.student import Comparison, student_page
from redraft_documents.tables import EXCEL_MARK, csv_line

CLASS_PAGE = "index.html"
CLASS_CSV = "class.csv"
STUDENTS = "students"

_MOST_PAIRS_ON_A_PAGE = 20


def report_files(
    outcomes: Iterable[Outcome], rules: Sequence[Rule]
) -> Iterator[tuple[str, Iterable[str]]]:
    """Each file's path and its text in pieces. One student's essays are in memory at a time."""
    overview = Overview()
    table = [EXCEL_MARK, csv_line(COLUMNS)]
    for number, own in enumerate(_by_student(outcomes), 1):
        pairs = [Comparison(each, rules, f"pair{index}") for index, each in enumerate(own, 1)]
        if len(pairs) > 1 and not pairs[0].origin.drafts:
            for index, pair in enumerate(pairs, 1):
                pair.origin.drafts = [index, index + 1]
        page = f"{STUDENTS}/{number:03}-{_slug(pairs[0].origin.student)}.html"
        overview.add(pairs, page)
        table += [csv_row(outcome, rules) for outcome in own]
        yield page, student_page(pairs, f"../{CLASS_PAGE}")
    yield CLASS_CSV, table
    yield CLASS_PAGE, render("class.html", overview=overview, csv=CLASS_CSV)


def _by_student(outcomes: Iterable[Outcome]) -> Iterator[list[Outcome]]:
    own: list[Outcome] = []
    for outcome in outcomes:
        if own and (len(own) == _MOST_PAIRS_ON_A_PAGE or not _follows(own[-1], outcome)):
            yield own
            own = []
        own.append(outcome)
    if own:
        yield own


def _follows(earlier: Outcome, later: Outcome) -> bool:
    """Whether two pairs are consecutive steps of one student's essay."""
    if not later.student_id or earlier.student_id != later.student_id:
        return False
    if drafts := Origin.of(later).drafts:
        return Origin.of(earlier).drafts[1:] == drafts[:1]
    return isinstance(earlier, Result) and isinstance(later, Result) and earlier.new == later.old


def _slug(name: str) -> str:
    letters = unicodedata.normalize("NFKD", name).encode("ascii", "ignore").decode().lower()
    return "-".join(re.findall("[a-z0-9]+", letters))[:40] or "student"
