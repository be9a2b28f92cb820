"""Who handed in what for each draft."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import PurePosixPath

from redraft_documents.files import Source
from redraft_documents.pairing.choice import Choice, choose
from redraft_documents.pairing.downloads import Download, Entry
from redraft_documents.pairing.identity import OpaqueIds, user_id
from redraft_documents.pairing.layouts import Submission, recognise
from redraft_documents.pairing.mapping import MappedStudent, read_mapping
from redraft_documents.pairing.plain_names import by_file_name


@dataclass
class Student:
    name: str
    # The LMS's user id, or the one that a mapping file gives. Empty where there is neither.
    user_id: str
    # The LMS's id in the latest draft. Moodle gives a new one for each assignment.
    lms_id: str
    drafts: list[Choice]
    # Why these files cannot be taken for one student's.
    doubt: str | None = None
    # Stands for the student in this upload alone.
    opaque_id: str = ""

    @property
    def student_id(self) -> str:
        return self.user_id or self.opaque_id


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
    students = _gather(drafts, mapped)
    students.sort(key=lambda student: (student.name.casefold(), student.user_id))
    _give_ids(students, OpaqueIds(downloads, salt))
    skipped = [
        download.system_files + [entry.name for entry in found.paperwork]
        for download, found in zip(downloads, recognised, strict=True)
    ]
    return Roster(downloads, [found.layout for found in recognised], students, skipped)


def one_student(downloads: Sequence[Download], salt: str = "") -> Roster:
    """For one file a draft: whoever gives those has paired them."""
    name = PurePosixPath(downloads[-1].entries[0].name).stem
    files = [each for download in downloads for each in recognise(download.entries).submissions]
    choices = [Choice(list(download.entries)) for download in downloads]
    student = Student(name, user_id(files, name), "", choices)
    _give_ids([student], OpaqueIds(downloads, salt))
    return Roster(downloads, ["one file"] * len(downloads), [student], [[] for _ in downloads])


def _gather(drafts: list[list[Submission]], mapped: list[MappedStudent]) -> list[Student]:
    # Found before the mapping takes any file away: the namesake who is left could be either.
    doubts = _doubts(drafts)
    by_hand = [_student(row.drafts, row.name, row.student_id) for row in mapped]
    claimed: set[Entry] = set()
    owners: dict[tuple[int, str], Student] = {}
    named: dict[str, Student] = {}
    for row, student in zip(mapped, by_hand, strict=True):
        for number, draft in enumerate(row.drafts):
            claimed.update(each.entry for each in draft)
            owners |= {(number, each.lms_id): student for each in draft}
        keys = {each.key.casefold() for draft in row.drafts for each in draft}
        named[keys.pop() if len(keys) == 1 else (student.user_id or row.name).casefold()] = student
    groups: dict[str, list[list[Submission]]] = defaultdict(lambda: [[] for _ in drafts])
    for number, draft in enumerate(drafts):
        for each in (each for each in draft if each.entry not in claimed):
            key = each.key.casefold()
            if owner := owners.get(
                (number, each.lms_id), None if key in doubts else named.get(key)
            ):
                owner.drafts[number].set_aside.append((each.entry, "not named in the mapping file"))
            else:
                groups[key][number].append(each)
    automatic = [_student(files, doubt=doubts.get(key)) for key, files in groups.items()]
    return automatic + by_hand


def _doubts(drafts: list[list[Submission]]) -> dict[str, str]:
    """The keys that do not name one student, each with the reason."""
    doubts = {}
    for draft in drafts:
        first_holders: dict[str, str] = {}
        for each in draft:
            key = each.key.casefold()
            if each.is_anonymous:
                doubts[key] = "Moodle hides this name and gives a new number in each assignment."
            elif first_holders.setdefault(key, each.lms_id) != each.lms_id:
                doubts[key] = "Two or more students have this name."
    return doubts


def _student(
    files: list[list[Submission]], name: str = "", given_id: str = "", doubt: str | None = None
) -> Student:
    every = [each for draft in files for each in draft]
    choices = [
        Choice([each.entry for each in draft]) if doubt else choose(draft) for draft in files
    ]
    name = name or every[0].name
    user = user_id(every, name)
    numbered = [each for each in every if each.is_from_lms and not doubt]
    lms_id = user or (numbered[-1].lms_id if numbered else "")
    return Student(name, given_id or user, lms_id, choices, doubt)


def _give_ids(students: Sequence[Student], ids: OpaqueIds) -> None:
    for place, student in enumerate(students):
        files = [entry for draft in student.drafts for entry in draft.candidates]
        student.opaque_id = ids.of(place, files)
