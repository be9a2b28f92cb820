"""Who handed in what for each draft."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import PurePosixPath

from redraft_core.errors import InputError
from redraft_core.records import Notice
from redraft_documents.files import Source
from redraft_documents.pairing.choice import Choice
from redraft_documents.pairing.downloads import Download, Entry
from redraft_documents.pairing.identity import OpaqueIds, user_id
from redraft_documents.pairing.layouts import recognise
from redraft_documents.pairing.mapping import read_mapping
from redraft_documents.pairing.plain_names import by_file_name
from redraft_documents.pairing.shelf import Shelf
from redraft_documents.pairing.students import Student, gather_students
from redraft_documents.pairing.submission import Submission


@dataclass
class Roster:
    downloads: Sequence[Download]
    layouts: list[str]
    students: list[Student]
    # For each draft, the files that are nobody's work.
    skipped: list[list[str]]
    # For each draft, the files that a mapping may name.
    files: list[list[Entry]]
    shelf: Shelf = field(default_factory=Shelf)
    # Whose each file says that it is.
    submissions: dict[Entry, Submission] = field(default_factory=dict)
    # Of each of the teacher's marked-up files that went to no student, why.
    unmatched: list[Notice] = field(default_factory=list)

    @property
    def pair_count(self) -> int:
        return sum(len(student.steps) for student in self.students)


def build_roster(
    downloads: Sequence[Download], mapping: Source | None = None, salt: str = ""
) -> Roster:
    """A server gives a `salt`, so that even equal uploads share no opaque id."""
    recognised = [recognise(download.entries) for download in downloads]
    placed = [
        {*found.paperwork, *(each.entry for each in found.submissions)} for found in recognised
    ]
    plain = by_file_name(
        [
            [entry for entry in download.entries if entry not in known]
            for download, known in zip(downloads, placed, strict=True)
        ]
    )
    drafts = [found.submissions + rest for found, rest in zip(recognised, plain, strict=True)]
    mapped = read_mapping(mapping, drafts) if mapping else []
    removed = {
        each.entry for row in mapped if row.is_removed for draft in row.drafts for each in draft
    }
    shelf = Shelf()
    students = gather_students(
        [[each for each in draft if each.entry not in removed] for draft in drafts],
        [row for row in mapped if not row.is_removed],
        shelf,
    )
    if not students:
        raise InputError("no_pairs", f"{mapping} removes every file.")
    students.sort(key=lambda student: (student.name.casefold(), student.user_id))
    _give_ids(students, OpaqueIds(downloads, salt))
    skipped = [
        download.system_files
        + [entry.name for entry in found.paperwork]
        + [each.entry.name for each in draft if each.entry in removed]
        for download, found, draft in zip(downloads, recognised, drafts, strict=True)
    ]
    files = [[each.entry for each in draft] for draft in drafts]
    submissions = {each.entry: each for draft in drafts for each in draft}
    layouts = [found.layout for found in recognised]
    return Roster(downloads, layouts, students, skipped, files, shelf, submissions)


def one_student(downloads: Sequence[Download], salt: str = "") -> Roster:
    """For one file a draft: whoever gives those has paired them."""
    name = PurePosixPath(downloads[-1].entries[0].name).stem
    files = [each for download in downloads for each in recognise(download.entries).submissions]
    choices = [Choice(list(download.entries)) for download in downloads]
    student = Student(name, user_id(files, name), "", choices)
    _give_ids([student], OpaqueIds(downloads, salt))
    return Roster(
        downloads,
        ["one file"] * len(downloads),
        [student],
        [[] for _ in downloads],
        [download.entries for download in downloads],
    )


def _give_ids(students: Sequence[Student], ids: OpaqueIds) -> None:
    for place, student in enumerate(students):
        files = [entry for draft in student.drafts for entry in draft.candidates]
        student.opaque_id = ids.of(place, files)
