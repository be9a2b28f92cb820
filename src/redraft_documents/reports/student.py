"""One student's report: each pair of drafts, and the way across them where there are several."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property

from redraft_core.records import Outcome, Result, Revision
from redraft_core.review import corrected
from redraft_documents.origin import Origin
from redraft_documents.reports.changes import largest_content_changes
from redraft_documents.reports.feedback import Feedback, Note, Rule, feedback
from redraft_documents.reports.pages import render
from redraft_documents.reports.rows import Row, side_by_side
from redraft_documents.reports.slip import Slip, slip_of
from redraft_documents.reports.slip_sheet import fitted, slips_page


@dataclass
class Comparison:
    """One pair, with all that its report shows."""

    outcome: Outcome
    rules: Sequence[Rule]
    # Starts every id in the pair's part of the page.
    anchor: str

    def __post_init__(self) -> None:
        self.outcome = corrected(self.outcome)

    @property
    def result(self) -> Result | None:
        return self.outcome if isinstance(self.outcome, Result) else None

    @cached_property
    def origin(self) -> Origin:
        return Origin.of(self.outcome)

    @cached_property
    def rows(self) -> list[Row]:
        return side_by_side(self.result) if self.result else []

    @cached_property
    def largest(self) -> list[Revision]:
        return largest_content_changes(self.result) if self.result else []

    @cached_property
    def feedback(self) -> Feedback:
        return feedback(self.result, self.rules) if self.result else Feedback([], [], [], [])

    @property
    def notes(self) -> list[Note]:
        return self.feedback.for_student

    @cached_property
    def slip(self) -> Slip:
        return fitted(slip_of(self.outcome, self.origin, self.notes))

    @property
    def remarks(self) -> list[str]:
        """What the teacher should check."""
        if isinstance(self.outcome, Result):
            return [warning.message for warning in self.outcome.warnings]
        return [self.outcome.error.message]

    def link(self, revision: Revision) -> str:
        number = next(row.number for row in self.rows if row.revision is revision)
        return f"#{self.anchor}-{number}"


def student_page(comparisons: Sequence[Comparison], for_teacher: bool = False) -> Iterator[str]:
    """Unless it is `for_teacher`, it holds nothing that the student may not see."""
    return render("student.html", comparisons=comparisons, is_for_teacher=for_teacher)


def slip_page(pair: Comparison) -> Iterator[str]:
    return slips_page([pair.slip], pair.origin.student)


def pair_slip(outcome: Outcome, rules: Sequence[Rule]) -> str:
    return "".join(slip_page(Comparison(outcome, rules, "pair1")))


def pair_page(outcome: Outcome, rules: Sequence[Rule]) -> str:
    return "".join(student_page([Comparison(outcome, rules, "pair1")]))
