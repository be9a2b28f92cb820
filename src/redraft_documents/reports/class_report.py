"""A class report: a page for each student, the class's page and its CSV.

An erased pair leaves only its row in the CSV, and changes nothing of the other students'.
"""

import re
import unicodedata
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, islice
from typing import NamedTuple

from redraft_core.records import Outcome, Result
from redraft_documents.origin import Origin, is_erased
from redraft_documents.reports.class_overview import Overview
from redraft_documents.reports.class_table import COLUMNS, class_csv, csv_row
from redraft_documents.reports.feedback import Rule
from redraft_documents.reports.pages import render
from redraft_documents.reports.student import Comparison, student_page
from redraft_documents.tables import EXCEL_MARK, csv_line

CLASS_PAGE = "index.html"
CLASS_CSV = "class.csv"
STUDENTS = "students"
MOST_PAIRS_ON_A_PAGE = 20

_NAMELESS_PAGE = re.compile(rf"{STUDENTS}/([0-9]{{3}}|[1-9][0-9]{{3,8}})\.html")


class _Student(NamedTuple):
    # Of their first pair, among all the outcomes.
    position: int
    pairs: list[Comparison]

    @property
    def nameless_page(self) -> str:
        return f"{STUDENTS}/{self.position + 1:03}.html"

    def render(self) -> Iterator[str]:
        return student_page(self.pairs, f"../{CLASS_PAGE}")


def report_files(
    outcomes: Iterable[Outcome], rules: Sequence[Rule], named: bool = True
) -> Iterator[tuple[str, Iterable[str]]]:
    """Each file's path and its text in pieces. One student's essays are in memory at a time.

    Files to hand out are `named` for their students. A server's addresses must not be.
    """
    overview = Overview()
    table = [EXCEL_MARK, csv_line(COLUMNS)]

    def tabled() -> Iterator[Outcome]:
        for outcome in outcomes:
            table.append(csv_row(outcome, rules))
            yield outcome

    for number, student in enumerate(_students(tabled(), rules), 1):
        slug = _slug(student.pairs[0].origin.student)
        page = f"{STUDENTS}/{number:03}-{slug}.html" if named else student.nameless_page
        overview.add(student.pairs, page)
        yield page, student.render()
    yield CLASS_CSV, table
    yield CLASS_PAGE, _render_class(overview)


def class_page(outcomes: Iterable[Outcome], rules: Sequence[Rule]) -> Iterable[str]:
    """This and the next two each give one file of a report whose pages are not named."""
    overview = Overview()
    for student in _students(outcomes, rules):
        overview.add(student.pairs, student.nameless_page)
    return _render_class(overview)


def class_table(outcomes: Iterable[Outcome], rules: Sequence[Rule]) -> Iterable[str]:
    return chain(EXCEL_MARK, class_csv(outcomes, rules))


def first_students_page(outcomes: Iterable[Outcome], rules: Sequence[Rule]) -> Iterable[str]:
    """Nothing, if there is no first pair or it was erased."""
    for student in islice(_students(outcomes, rules), 1):
        if not student.position:
            return student.render()
    return ()


def position_of(page: str) -> int | None:
    """Where among the outcomes a nameless page starts."""
    number = int(match[1]) if (match := _NAMELESS_PAGE.fullmatch(page)) else 0
    return number - 1 if number else None


def _render_class(overview: Overview) -> Iterator[str]:
    return render("class.html", overview=overview, csv=CLASS_CSV)


def _students(outcomes: Iterable[Outcome], rules: Sequence[Rule]) -> Iterator[_Student]:
    for own in _by_student(outcomes):
        first = min(own)
        pairs = [Comparison(each, rules, f"pair{at - first + 1}") for at, each in own.items()]
        if len(pairs) > 1 and not pairs[0].origin.drafts:
            for at, pair in zip(own, pairs, strict=True):
                pair.origin.drafts = [at - first + 1, at - first + 2]
        yield _Student(first, pairs)


def _by_student(outcomes: Iterable[Outcome]) -> Iterator[dict[int, Outcome]]:
    own: dict[int, Outcome] = {}
    for position, outcome in enumerate(outcomes):
        if is_erased(outcome):
            continue
        if own and (
            position - min(own) >= MOST_PAIRS_ON_A_PAGE
            or not _follows(own[max(own)], outcome, is_next=position - 1 in own)
        ):
            yield own
            own = {}
        own[position] = outcome
    if own:
        yield own


def _follows(earlier: Outcome, later: Outcome, is_next: bool) -> bool:
    """Whether two pairs are steps of one student's essay. Unless `is_next`, some were erased."""
    if not later.student_id or earlier.student_id != later.student_id:
        return False
    if drafts := Origin.of(later).drafts:
        ended = Origin.of(earlier).drafts[1:]
        return bool(ended) and ended <= drafts[:1]
    if not (isinstance(earlier, Result) and isinstance(later, Result)):
        return False
    return earlier.new == later.old or not is_next


def _slug(name: str) -> str:
    letters = unicodedata.normalize("NFKD", name).encode("ascii", "ignore").decode().lower()
    return "-".join(re.findall("[a-z0-9]+", letters))[:40] or "student"
