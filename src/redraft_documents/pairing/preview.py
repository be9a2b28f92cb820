"""The pairing as the teacher checks it, before anything is analysed."""

from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import islice

from msgspec import Struct

from redraft_core.records import Failure, Notice, Pair
from redraft_documents.origin import Origin, Status, failure_status
from redraft_documents.pairing.listing import FilePreview, list_files, upload_warnings
from redraft_documents.pairing.mapping import UNDECIDED, draft_columns
from redraft_documents.pairing.roster import Roster
from redraft_documents.pairing.students import NamedBy
from redraft_documents.reports.wording import counted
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
    matched_by_text: bool = False
    # Said of pairs that will be analysed all the same.
    warnings: list[str] = []
    named_by: NamedBy = "file"
    section: str = ""
    # How many of the teacher's comments she has, and the marked-up files that are hers.
    comments: int = 0
    comment_files: list[str] = []


class DownloadPreview(Struct):
    name: str
    layout: str
    skipped: list[str]


class Preview(Struct):
    downloads: list[DownloadPreview]
    students: list[StudentPreview]
    # Every file that a mapping may name.
    files: list[FilePreview] = []
    warnings: list[Notice] = []


def preview(roster: Roster, pairs: Iterable[Pair | Failure]) -> Preview:
    """`pairs` are the roster's own, so that a file which cannot be read shows as such."""
    remaining = iter(pairs)
    students = []
    for student in roster.students:
        own = list(islice(remaining, len(student.steps)))
        origins = [Origin.of(item) for item in own]
        failures = [item for item in own if isinstance(item, Failure)]
        students.append(
            StudentPreview(
                student.name,
                student.user_id,
                failure_status(failures[0]) if failures else "paired",
                [[entry.name for entry in draft.candidates] for draft in student.drafts],
                list(dict.fromkeys(failure.error.message for failure in failures)),
                [name for draft in student.drafts for name in draft.left_out()],
                any(origin.matched_by_text for origin in origins),
                list(
                    dict.fromkeys(
                        each.message for origin in origins for each in origin.file_warnings
                    )
                ),
                student.named_by,
                student.section,
                sum(len(item.comments) for item in own if isinstance(item, Pair)),
                [entry.name for _, entry in student.marked],
            )
        )
    names = (download.name for download in roster.downloads)
    downloads = list(map(DownloadPreview, names, roster.layouts, roster.skipped))
    return Preview(downloads, students, list_files(roster), upload_warnings(roster))


def preview_lines(pairing: Preview) -> Iterator[str]:
    for number, download in enumerate(pairing.downloads, 1):
        yield f"Draft {number}: {download.name} ({download.layout})"
        yield from (f"    skipped: {name}" for name in download.skipped)
    yield from (f"! {warning.message}" for warning in pairing.warnings)
    for student in pairing.students:
        yield ""
        known_as = "" if student.student_id in ("", student.student) else f" [{student.student_id}]"
        how = ", matched by text" if student.matched_by_text else ""
        how += f", {counted(student.comments, 'comment')}" if student.comments else ""
        yield f"{student.student}{known_as}: {student.status}{how}"
        if student.section:
            yield f"    section: {student.section}"
        for number, files in enumerate(student.files, 1):
            yield from (f"    draft {number}: {name}" for name in files)
        yield from (f"    comments: {name}" for name in student.comment_files)
        yield from (f"    set aside: {name}" for name in student.set_aside)
        yield from (f"    ! {problem}" for problem in student.problems + student.warnings)
    yield ""
    counts = Counter(student.status for student in pairing.students)
    yield ", ".join(f"{count} {status}" for status, count in counts.most_common())


def mapping_csv(pairing: Preview) -> Iterator[str]:
    """The pairing as a mapping file, for the teacher to correct and give back."""
    optional = {
        "section": [student.section for student in pairing.students],
        "comment_files": [UNDECIDED.join(student.comment_files) for student in pairing.students],
    }
    used = {title: cells for title, cells in optional.items() if any(cells)}
    yield csv_line(["student", *draft_columns(len(pairing.downloads)), "status", *used])
    for student, *cells in zip(pairing.students, *used.values(), strict=True):
        files = map(UNDECIDED.join, student.files)
        yield csv_line([student.student, *files, student.status, *cells])
