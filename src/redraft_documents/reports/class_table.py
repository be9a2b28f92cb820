"""A class as CSV: one row for each pair, failed ones included."""

from collections.abc import Iterable, Iterator, Sequence

from redraft_core.purposes import PURPOSES
from redraft_core.records import Failure, Operation, Outcome, Result, Summary
from redraft_documents.origin import Origin, failure_status, is_erased
from redraft_documents.reports import standing
from redraft_documents.reports.changes import sentences
from redraft_documents.reports.comparison import Comparison
from redraft_documents.reports.feedback import Feedback, Rule
from redraft_documents.reports.wording import status
from redraft_documents.tables import csv_line

_OPERATIONS: dict[Operation, str] = {
    "add": "added",
    "delete": "deleted",
    "modify": "modified",
    "move": "moved",
}
COLUMNS = (
    *("student", "id", "student_id", "lms_id", "drafts", "status", "changes", "content", "surface"),
    *_OPERATIONS.values(),
    *PURPOSES,
    *("words_old", "words_new", "feedback", "largest_change", "warnings", "error"),
    *("section", "depth", "depth_in_doubt", "thesis_old", "thesis_new", "thesis_change", "lacks"),
    *("requests", "requests_untouched", "suggestions", "alerts", "note"),
)


def class_csv(outcomes: Iterable[Outcome], rules: Sequence[Rule]) -> Iterator[str]:
    yield csv_line(COLUMNS)
    for outcome in outcomes:
        yield csv_row(Comparison(outcome, rules))


def csv_row(pair: Comparison) -> str:
    outcome = pair.outcome
    # Not the pair's own, in which a report numbers the drafts that came without numbers.
    origin = Origin.of(outcome)
    cells: dict[str, object] = {
        "student": origin.student,
        "id": outcome.id,
        "student_id": outcome.student_id or "",
        "lms_id": origin.lms_id,
        "section": origin.section,
        # A spreadsheet would read "1-2" as a date.
        "drafts": " to ".join(map(str, origin.drafts)),
    }
    if is_erased(outcome):
        cells |= {"student": "", "section": "", "status": "erased"}
    elif isinstance(outcome, Failure):
        cells |= {"status": failure_status(outcome), "error": outcome.error.message}
    else:
        cells |= _counts(outcome.summary) | _argument(outcome) | _feedback(outcome, pair.feedback)
        cells["warnings"] = " ".join(pair.remarks)
    if depth := pair.depth:
        cells |= {"depth": depth.band, "depth_in_doubt": "yes" if depth.is_doubtful else ""}
    if pair.largest:
        cells["largest_change"] = sentences(pair.largest[0].new or pair.largest[0].old)
    return csv_line(cells.get(column, "") for column in COLUMNS)


def _counts(summary: Summary) -> dict[str, object]:
    operations = [(column, summary.operations[name]) for name, column in _OPERATIONS.items()]
    return {
        "status": status(summary),
        "changes": summary.changes,
        "words_old": summary.words.old,
        "words_new": summary.words.new,
        **dict([*summary.categories.items(), *summary.purposes.items(), *operations]),
    }


def _argument(result: Result) -> dict[str, object]:
    thesis = result.thesis
    lacks = {"thesis": standing.lacks_a_thesis, "other_side": standing.lacks_the_other_side}
    return {
        "thesis_old": sentences(thesis.old) if thesis else "",
        "thesis_new": sentences(thesis.new) if thesis else "",
        "thesis_change": thesis.change if thesis else "",
        "lacks": " ".join(name for name, is_lacking in lacks.items() if is_lacking(result)),
    }


def _feedback(result: Result, given: Feedback) -> dict[str, object]:
    notes = {
        "feedback": given.for_student,
        "suggestions": given.suggestions,
        "alerts": given.alerts,
    }
    return {
        **{column: " ".join(note.rule.name for note in own) for column, own in notes.items()},
        "requests": len(standing.requests(result)),
        "requests_untouched": len(standing.untouched_requests(result)),
        "note": result.review.note if result.review else "",
    }
