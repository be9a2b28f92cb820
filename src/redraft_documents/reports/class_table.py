"""A class as CSV: one row for each pair, failed ones included."""

from collections.abc import Iterable, Iterator, Sequence

from redraft_core.purposes import PURPOSES
from redraft_core.records import Failure, Outcome
from redraft_core.review import corrected
from redraft_documents.origin import Origin, failure_status, is_erased
from redraft_documents.reports.changes import largest_content_changes, sentences
from redraft_documents.reports.feedback import Rule, feedback
from redraft_documents.reports.wording import depth
from redraft_documents.tables import csv_line

_OPERATIONS = {"add": "added", "delete": "deleted", "modify": "modified", "move": "moved"}
COLUMNS = (
    *("student", "id", "student_id", "lms_id", "drafts", "status", "changes", "content", "surface"),
    *_OPERATIONS.values(),
    *PURPOSES,
    *("words_old", "words_new", "feedback", "largest_change", "warnings", "error"),
)


def class_csv(outcomes: Iterable[Outcome], rules: Sequence[Rule]) -> Iterator[str]:
    yield csv_line(COLUMNS)
    for outcome in outcomes:
        yield csv_row(outcome, rules)


def csv_row(outcome: Outcome, rules: Sequence[Rule]) -> str:
    outcome = corrected(outcome)
    origin = Origin.of(outcome)
    cells: dict[str, object] = {
        "student": origin.student,
        "id": outcome.id,
        "student_id": outcome.student_id or "",
        "lms_id": origin.lms_id,
        # A spreadsheet would read "1-2" as a date.
        "drafts": " to ".join(map(str, origin.drafts)),
    }
    if is_erased(outcome):
        cells |= {"student": "", "status": "erased"}
    elif isinstance(outcome, Failure):
        cells |= {"status": failure_status(outcome), "error": outcome.error.message}
    else:
        summary = outcome.summary
        largest = largest_content_changes(outcome)[:1]
        tallies = [*summary.categories.items(), *summary.purposes.items()]
        cells |= dict(tallies)
        cells |= {_OPERATIONS.get(key, key): count for key, count in summary.operations.items()}
        cells |= {
            "status": depth(summary),
            "changes": summary.changes,
            "words_old": summary.words.old,
            "words_new": summary.words.new,
            "feedback": " ".join(note.rule.name for note in feedback(outcome, rules).for_student),
            "largest_change": "".join(sentences(each.new or each.old) for each in largest),
            "warnings": " ".join(warning.message for warning in outcome.warnings),
        }
    return csv_line(cells.get(column, "") for column in COLUMNS)
