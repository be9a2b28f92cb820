"""The pairing as the teacher checks it, before anything is analysed."""

from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import islice

from msgspec import Struct

from redraft_core.records import Failure, Pair
from redraft_documents.origin import Status, failure_status
from redraft_documents.pairing.mapping import UNDECIDED, draft_columns
from redraft_documents.pairing.roster import Roster
from redraft_documents.tables import csv_line


class StudentPreview(Struct):
    student: str
    # Empty where the files give none: the opaque id is made when they are analysed.
    student_id: str
    status: Status
    # For each draft: the essay's file, or the files that could be it.
    files: list[list[str]]
    problems: list[str]
    set_aside: list[str]


class DownloadPreview(Struct):
    name: str
    layout: str
    skipped: list[str]


class Preview(Struct):
    downloads: list[DownloadPreview]
    students: list[StudentPreview]


def preview(roster: Roster, pairs: Iterable[Pair | Failure]) -> Preview:
    """`pairs` are the roster's own, so that a file which cannot be read shows as such."""
    remaining = iter(pairs)
    students = []
    for student in roster.students:
        own = islice(remaining, len(student.drafts) - 1)
        failures = [item for item in own if isinstance(item, Failure)]
        students.append(
            StudentPreview(
                student.name,
                student.user_id,
                failure_status(failures[0]) if failures else "paired",
                [[entry.name for entry in draft.candidates] for draft in student.drafts],
                list(dict.fromkeys(failure.error.message for failure in failures)),
                [name for draft in student.drafts for name in draft.left_out()],
            )
        )
    names = (download.name for download in roster.downloads)
    return Preview(list(map(DownloadPreview, names, roster.layouts, roster.skipped)), students)


def preview_lines(pairing: Preview) -> Iterator[str]:
    for number, download in enumerate(pairing.downloads, 1):
        yield f"Draft {number}: {download.name} ({download.layout})"
        yield from (f"    skipped: {name}" for name in download.skipped)
    for student in pairing.students:
        yield ""
        known_as = "" if student.student_id in ("", student.student) else f" [{student.student_id}]"
        yield f"{student.student}{known_as}: {student.status}"
        for number, files in enumerate(student.files, 1):
            yield from (f"    draft {number}: {name}" for name in files)
        yield from (f"    set aside: {name}" for name in student.set_aside)
        yield from (f"    ! {problem}" for problem in student.problems)
    yield ""
    counts = Counter(student.status for student in pairing.students)
    yield ", ".join(f"{count} {status}" for status, count in counts.most_common())


def mapping_csv(pairing: Preview) -> Iterator[str]:
    """The pairing as a mapping file, for the teacher to correct and give back."""
    yield csv_line(["student", *draft_columns(len(pairing.downloads)), "status"])
    for student in pairing.students:
        yield csv_line([student.student, *map(UNDECIDED.join, student.files), student.status])
