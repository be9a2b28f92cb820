"""One pair as the reports see it. Its page, its slip and its row of the CSV share the work."""

from bisect import bisect_right
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

from redraft_core.records import Outcome, Result, Review, Revision
from redraft_core.review import corrected
from redraft_documents.origin import Origin
from redraft_documents.reports.changes import largest_content_changes
from redraft_documents.reports.depth import Depth, depth_of
from redraft_documents.reports.feedback import Feedback, Note, Rule, feedback
from redraft_documents.reports.passages import Commented, commented
from redraft_documents.reports.rows import Row, side_by_side
from redraft_documents.reports.slip import Slip, on_slip, slip_of
from redraft_documents.reports.slip_sheet import fitted


@dataclass
class Comparison:
    outcome: Outcome
    rules: Sequence[Rule]
    # Starts every id in the pair's part of the page.
    anchor: str = "pair1"
    # Unless it is, the report holds nothing that the student may not see.
    is_for_teacher: bool = False
    # In a server's batch, where her review of this pair is kept.
    position: int | None = None

    def __post_init__(self) -> None:
        self.as_modelled = self.outcome
        self.outcome = corrected(self.outcome)

    @property
    def result(self) -> Result | None:
        return self.outcome if isinstance(self.outcome, Result) else None

    @property
    def review(self) -> Review:
        return (self.result and self.result.review) or Review()

    @property
    def has_controls(self) -> bool:
        return self.is_for_teacher and self.position is not None and self.result is not None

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
    def depth(self) -> Depth | None:
        return depth_of(self.result) if self.result else None

    @cached_property
    def comments(self) -> list[Commented]:
        return commented(self.result) if self.result else []

    @cached_property
    def feedback(self) -> Feedback:
        return feedback(self.result, self.rules) if self.result else Feedback([], [], [], [])

    @property
    def notes(self) -> list[Note]:
        return self.feedback.for_student

    @property
    def notes_on_slip(self) -> list[Note]:
        return on_slip(self.notes)

    @cached_property
    def slip(self) -> Slip:
        return fitted(slip_of(self.outcome, self.origin, self.notes))

    @property
    def remarks(self) -> list[str]:
        """What the teacher should check."""
        if isinstance(self.outcome, Result):
            return [warning.message for warning in self.outcome.warnings]
        return [self.outcome.error.message]

    def overruled(self, revision: Revision) -> Revision | None:
        """The model's reading of a change that she has labelled."""
        number = self._numbers[id(revision)]
        if number in self._labelled and isinstance(self.as_modelled, Result):
            return self.as_modelled.revisions[number]
        return None

    def link(self, revision: Revision) -> str:
        """To its row, which an unchanged sentence shares with those before it."""
        after = bisect_right(self._row_numbers, self._numbers[id(revision)])
        return f"#{self.anchor}-{self._row_numbers[after - 1]}"

    @cached_property
    def _numbers(self) -> dict[int, int]:
        revisions = self.result.revisions if self.result else []
        return {id(revision): number for number, revision in enumerate(revisions)}

    @cached_property
    def _labelled(self) -> set[int]:
        return {label.revision for label in self.review.labels}

    @cached_property
    def _row_numbers(self) -> list[int]:
        return [row.number for row in self.rows if not row.is_vacated]
