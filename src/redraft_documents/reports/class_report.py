"""A class report: a page and a slip for each student, the class's page and its CSV.

An erased pair leaves only its row in the CSV, and changes nothing of the other students'.
"""

import re
import unicodedata
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import chain

from redraft_core.records import Outcome
from redraft_documents.origin import is_erased
from redraft_documents.reports.class_overview import Overview, shows
from redraft_documents.reports.class_table import class_csv, csv_row
from redraft_documents.reports.comparison import Comparison
from redraft_documents.reports.feedback import Rule, rules_bearing_on
from redraft_documents.reports.pages import render
from redraft_documents.reports.portfolios import Essay, Portfolio, adjacent_portfolios, essays
from redraft_documents.reports.slip import Slip
from redraft_documents.reports.student import slip_page, slips_page, student_page
from redraft_documents.tables import EXCEL_MARK

CLASS_PAGE = "index.html"
CLASS_CSV = "class.csv"
CLASS_SLIPS = "slips.html"
STUDENTS = "students"
SLIPS = "slips"

_NAMELESS = r"([0-9]{3}|[1-9][0-9]{3,8})\.html"

# Each file's path, and its text in pieces.
Files = Iterator[tuple[str, Iterable[str]]]


@dataclass
class ClassReport:
    """One portfolio's essays are in memory at a time."""

    rules: Sequence[Rule]
    title: str = ""

    def files(self, portfolios: Iterable[Portfolio], named: bool) -> Files:
        """Files to hand out are `named` for their students. A server's addresses must not be."""
        overview = Overview()
        rows: dict[int, str] = {}
        slips = []
        for portfolio in portfolios:
            for position, outcome in portfolio.pairs.items():
                if is_erased(outcome):
                    rows[position] = csv_row(Comparison(outcome, self.rules))
            for essay in essays(portfolio):
                pairs = self._compared(essay)
                for (position, _), pair in zip(essay.steps.values(), pairs, strict=True):
                    rows[position] = csv_row(pair)
                name = _nameless(essay)
                if named:
                    number, slug = len(overview.students) + 1, _slug(pairs[0].origin.student)
                    name = f"{number:03}-{slug}.html"
                overview.add(pairs, f"{STUDENTS}/{name}")
                slips.append(pairs[-1].slip)
                yield f"{STUDENTS}/{name}", student_page(pairs, f"../{SLIPS}/{name}")
                yield f"{SLIPS}/{name}", slip_page(pairs[-1])
        yield CLASS_SLIPS, self._slips_page(slips)
        yield CLASS_CSV, chain(self.table([]), (rows[at] for at in sorted(rows)))
        yield CLASS_PAGE, self._class_page(overview)

    def class_page(self, portfolios: Iterable[Portfolio]) -> Iterable[str]:
        """This and the next four each give one file of a report whose pages are not named."""
        overview = Overview()
        # Most rules that praise a student are not on this page, and they cost the most.
        report = replace(self, rules=rules_bearing_on(shows, self.rules))
        for essay in chain.from_iterable(map(essays, portfolios)):
            overview.add(report._compared(essay), f"{STUDENTS}/{_nameless(essay)}")
        return self._class_page(overview)

    def table(self, outcomes: Iterable[Outcome]) -> Iterable[str]:
        return chain(EXCEL_MARK, class_csv(outcomes, self.rules))

    def student_page(self, portfolio: Portfolio, position: int, for_teacher: bool) -> Iterable[str]:
        """Nothing, if no page starts at this position."""
        for essay in essays(portfolio):
            if essay.position == position:
                slip = f"../{SLIPS}/{_nameless(essay)}"
                return student_page(self._compared(essay, for_teacher), slip)
        return ()

    def slips(self, portfolios: Iterable[Portfolio]) -> Iterable[str]:
        every = chain.from_iterable(map(essays, portfolios))
        return self._slips_page([self._compared(essay)[-1].slip for essay in every])

    def slip(self, portfolio: Portfolio, position: int) -> Iterable[str]:
        """Of the last step of the page that starts at this position; nothing, if none does."""
        for essay in essays(portfolio):
            if essay.position == position:
                return slip_page(self._compared(essay)[-1])
        return ()

    def _slips_page(self, slips: list[Slip]) -> Iterator[str]:
        # She hands back one section at a time.
        slips.sort(key=lambda slip: slip.section)
        return slips_page(slips, f"Slips: {self.title}" if self.title else "Slips")

    def _class_page(self, overview: Overview) -> Iterator[str]:
        overview.sort()
        return render(
            "class.html", overview=overview, csv=CLASS_CSV, slips=CLASS_SLIPS, title=self.title
        )

    def _compared(self, essay: Essay, for_teacher: bool = False) -> list[Comparison]:
        pairs = [
            Comparison(outcome, self.rules, f"pair{step}", for_teacher, position)
            for step, (position, outcome) in essay.steps.items()
        ]
        if len(pairs) > 1 and not pairs[0].origin.drafts:
            for step, pair in zip(essay.steps, pairs, strict=True):
                pair.origin.drafts = [step, step + 1]
        return pairs


def report_files(outcomes: Iterable[Outcome], rules: Sequence[Rule], title: str = "") -> Files:
    """A report to hand out, from outcomes that come student by student."""
    return ClassReport(rules, title).files(adjacent_portfolios(outcomes), named=True)


def position_of(page: str, folder: str = STUDENTS) -> int | None:
    """Where among the outcomes a nameless page of `STUDENTS` or `SLIPS` starts."""
    number = int(match[1]) if (match := re.fullmatch(f"{folder}/{_NAMELESS}", page)) else 0
    return number - 1 if number else None


def _nameless(essay: Essay) -> str:
    return f"{essay.position + 1:03}.html"


def _slug(name: str) -> str:
    letters = unicodedata.normalize("NFKD", name).encode("ascii", "ignore").decode().lower()
    return "-".join(re.findall("[a-z0-9]+", letters))[:40] or "student"
