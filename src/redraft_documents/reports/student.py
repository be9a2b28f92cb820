"""A student's page, with each pair of drafts and the way across them, and the slips."""

from collections.abc import Iterator, Sequence

from redraft_core.records import Outcome
from redraft_documents.reports.comparison import Comparison
from redraft_documents.reports.feedback import Rule
from redraft_documents.reports.pages import render
from redraft_documents.reports.slip import Slip


def student_page(comparisons: Sequence[Comparison], slip: str = "") -> Iterator[str]:
    """`slip` is the address of the student's slip, if the report has one."""
    return render("student.html", comparisons=comparisons, slip=slip)


def slips_page(slips: Sequence[Slip], title: str) -> Iterator[str]:
    """Of slips that are already `fitted`."""
    return render("slips.html", slips=slips, title=title)


def slip_page(pair: Comparison) -> Iterator[str]:
    return slips_page([pair.slip], pair.origin.student)


def pair_page(outcome: Outcome, rules: Sequence[Rule]) -> str:
    return "".join(student_page([Comparison(outcome, rules)]))


def pair_slip(outcome: Outcome, rules: Sequence[Rule]) -> str:
    return "".join(slip_page(Comparison(outcome, rules)))
