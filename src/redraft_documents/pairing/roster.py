"""Who handed in what for each draft."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import PurePosixPath

from redraft_core.errors import InputError
from redraft_documents.files import Source
from redraft_documents.pairing.choice import Choice, choose
from redraft_documents.pairing.downloads import Download, Entry
from redraft_documents.pairing.layouts import Submission, recognise
from redraft_documents.pairing.mapping import MappedStudent, read_mapping
from redraft_documents.pairing.plain_names import by_file_name


@dataclass
class Student:
    student_id: str
    name: str
    # The LMS's id in the latest draft. Moodle gives a new one for each assignment.
    lms_id: str
    drafts: list[Choice]
    # Why these files cannot be taken for one student's.
    doubt: str | None = None


@dataclass
class Roster:
    downloads: Sequence[Download]
    layouts: list[str]
    students: list[Student]
    # For each draft, the files that are nobody's work.
    skipped: list[list[str]]

    @property
    def pair_count(self) -> int:
        return len(self.students) * (len(self.downloads) - 1)


def build_roster(downloads: Sequence[Download], mapping: Source | None = None) -> Roster:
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
    students = _gather(drafts, mapped)
    students.sort(key=lambda student: (student.name.casefold(), student.student_id))
    skipped = [
        download.system_files + [entry.name for entry in found.paperwork]
        for download, found in zip(downloads, recognised, strict=True)
    ]
    return Roster(downloads, [found.layout for found in recognised], students, skipped)


def one_student(downloads: Sequence[Download]) -> Roster:
    """For one file a draft: whoever gives those has paired them."""
    name = PurePosixPath(downloads[-1].entries[0].name).stem
    student = Student(name, name, "", [Choice(list(download.entries)) for download in downloads])
    return Roster(downloads, ["one file"] * len(downloads), [student], [[] for _ in downloads])


def _gather(drafts: list[list[Submission]], mapped: list[MappedStudent]) -> list[Student]:
    # Found before the mapping takes any file away: the namesake who is left could be either.
    doubts = _doubts(drafts)
    by_hand = [_student(row.drafts, row.name, row.student_id) for row in mapped]
    claimed: set[Entry] = set()
    owners: dict[tuple[int, str], Student] = {}
    for row, student in zip(mapped, by_hand, strict=True):
        for number, draft in enumerate(row.drafts):
            claimed.update(each.entry for each in draft)
            owners |= {(number, each.lms_id): student for each in draft}
    named = {student.student_id.casefold(): student for student in by_hand}
    groups: dict[str, list[list[Submission]]] = defaultdict(lambda: [[] for _ in drafts])
    for number, draft in enumerate(drafts):
        for each in (each for each in draft if each.entry not in claimed):
            key = each.student_id.casefold()
            if owner := owners.get(
                (number, each.lms_id), None if key in doubts else named.get(key)
            ):
                owner.drafts[number].set_aside.append((each.entry, "not named in the mapping file"))
            else:
                groups[key][number].append(each)
    automatic = [_student(files, doubt=doubts.get(key)) for key, files in groups.items()]
    _tell_apart(automatic, by_hand, mapped)
    return automatic + by_hand


def _doubts(drafts: list[list[Submission]]) -> dict[str, str]:
    """The ids that do not name one student, each with the reason."""
    doubts = {}
    for draft in drafts:
        first_holders: dict[str, str] = {}
        for each in draft:
            key = each.student_id.casefold()
            if each.is_anonymous:
                doubts[key] = "Moodle hides this name and gives a new number in each assignment."
            elif first_holders.setdefault(key, each.lms_id) != each.lms_id:
                doubts[key] = "Two or more students have this name."
    return doubts


def _student(
    files: list[list[Submission]], name: str = "", student_id: str = "", doubt: str | None = None
) -> Student:
    every = [each for draft in files for each in draft]
    choices = [
        Choice([each.entry for each in draft]) if doubt else choose(draft) for draft in files
    ]
    # A file's own id is kept only where all of the student's files agree on it.
    agree = len({each.student_id.casefold() for each in every}) == 1
    student_id = student_id or (every[0].student_id if agree else name)
    lms_id = every[-1].lms_id if every and every[-1].is_from_lms and not doubt else ""
    return Student(student_id, name or every[0].name, lms_id, choices, doubt)


def _tell_apart(
    automatic: list[Student], by_hand: list[Student], rows: list[MappedStudent]
) -> None:
    """Gives each student an id of their own, since erasing goes by it."""
    holders = defaultdict(list)
    for student in automatic + by_hand:
        holders[student.student_id.casefold()].append(student)
    for student, row in zip(by_hand, rows, strict=True):
        if len(holders[student.student_id.casefold()]) > 1 and not row.student_id:
            student.student_id = row.name
    taken: set[str] = set()
    for student in automatic + by_hand:
        if student.student_id.casefold() in taken:
            student.student_id = f"{student.student_id} ({student.lms_id})"
        if student.student_id.casefold() in taken:
            raise InputError(
                "bad_mapping", f"The mapping file has several rows for {student.name!r}."
            )
        taken.add(student.student_id.casefold())
