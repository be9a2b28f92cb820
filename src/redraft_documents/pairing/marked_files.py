"""Whose essay each of a teacher's files is about. In doubt it is nobody's, and she is told."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import pairwise
from pathlib import PurePosixPath
from typing import NamedTuple

from redraft_core.errors import InputError
from redraft_core.records import Notice
from redraft_documents.comments.copies import copied_draft, is_letter, is_version
from redraft_documents.names import NameIndex, name_words
from redraft_documents.origin import bare_name
from redraft_documents.pairing.downloads import Download, Entry
from redraft_documents.pairing.layouts import recognise
from redraft_documents.pairing.mapping import UNDECIDED, file_key
from redraft_documents.pairing.roster import Roster
from redraft_documents.pairing.students import Student
from redraft_documents.pairing.submission import Submission
from redraft_documents.pairing.wording import OwnWording, wording_of
from redraft_documents.readers.document import Document

_ADVICE = "Name it for its student, or list it under `comment_files` in a mapping file."


class _File(NamedTuple):
    entry: Entry
    # Whose an LMS says that it is.
    owner: Submission | None
    # Whether that LMS also named the drafts, so that the two can contradict each other.
    is_same_lms: bool
    # The index of the draft that it is for, where nothing in it tells.
    likeliest: int


def hand_out_marked(roster: Roster, downloads: Sequence[Download], is_sure: bool = False) -> None:
    """Gives each student her files. With `is_sure`, all are the one student's.

    As many downloads as steps are taken to be in the steps' order.
    """
    is_in_order = len(downloads) == len(roster.downloads) - 1
    files = [
        file
        for place, download in enumerate(downloads)
        for file in _listed(download, roster, place if is_in_order else 0)
    ]
    if not files:
        return
    owners, mapped = _Owners(roster), _mapped(roster, [file.entry for file in files])
    for file in files:
        document = roster.shelf.read(file.entry)
        if isinstance(document, Notice):
            problem = f"Its comments are left out: {document.message}"
        else:
            named = roster.students[0] if is_sure else mapped.get(file.entry)
            owner = named or owners.find(file, document)
            if isinstance(owner, Student):
                owner.marked.append((owners.draft_of(file, document, owner), file.entry))
                continue
            problem = f"{file.entry.name} {owner}, so its comments are left out. {_ADVICE}"
        roster.unmatched.append(Notice("unmatched_comments", problem))


def _listed(download: Download, roster: Roster, likeliest: int) -> Iterator[_File]:
    # Moodle names feedback files as it does submissions, but for this word.
    entries = {
        replace(entry, name=entry.name.replace("_assignfeedback_", "_assignsubmission_")): entry
        for entry in download.entries
    }
    found = recognise(list(entries))
    owners = {each.entry: each for each in found.submissions}
    paperwork = set(found.paperwork)
    for renamed, entry in entries.items():
        if renamed not in paperwork:
            yield _File(entry, owners.get(renamed), found.layout in roster.layouts, likeliest)


def _mapped(roster: Roster, entries: Sequence[Entry]) -> dict[Entry, Student]:
    by_path, by_name = defaultdict(list), defaultdict(list)
    for entry in entries:
        by_path[file_key(entry.name)].append(entry)
        by_name[file_key(entry.name).rpartition("/")[2]].append(entry)
    paths = {name: own for name, own in by_name.items() if len(own) == 1} | by_path
    claims = defaultdict(list)
    for student in roster.students:
        cell = student.comment_files
        for name in [cell] if file_key(cell) in paths else filter(None, cell.split(UNDECIDED)):
            if file_key(name) not in paths:
                raise InputError(
                    "bad_mapping",
                    f"The mapping gives {student.name} the comments in {name!r}, which is not "
                    "the path of one of those files.",
                )
            claims[file_key(name)].append(student)
    # Two downloads may have one path. Its files are then matched as if no row named them.
    return {
        paths[name][0]: students[0]
        for name, students in claims.items()
        if len(students) == len(paths[name]) == 1
    }


class _Owners:
    def __init__(self, roster: Roster) -> None:
        self.roster = roster
        self._names = NameIndex()
        # By what an LMS calls a student: the places in the roster, each with a draft's index.
        self._known_as: dict[tuple[str, str], list[tuple[int, int]]] = defaultdict(list)
        essays = []
        for place, student in enumerate(roster.students):
            if student.named_by != "nothing":
                self._names.add(bare_name(student.name), place)
            for index, draft in enumerate(student.drafts):
                for entry in draft.candidates:
                    essays.append((place, wording_of(roster.shelf.text(entry))))
                    if each := roster.submissions.get(entry):
                        self._note(each, place, index)
        self._wording = OwnWording(essays)

    def _note(self, submission: Submission, place: int, index: int) -> None:
        if submission.is_from_lms:
            for lms_id in (submission.lms_id, ""):
                self._known_as[submission.key.casefold(), lms_id].append((place, index))
        elif not submission.is_generic:
            self._names.add(submission.name, place)

    def find(self, file: _File, document: Document) -> Student | str:
        """The student, or why there is none."""
        named = self._named(file)
        by_text = self._wording.owners_within(wording_of(document.text))
        if len(by_text) > 1:
            return "holds the essays of several students"
        if by_text:
            student = self.roster.students[min(by_text)]
            has_lms_name = file.is_same_lms and file.owner and not file.owner.is_anonymous
            if has_lms_name and student.named_by == "lms" and not by_text <= named:
                return "is named for one student and holds the essay of another"
            return student
        students = [self.roster.students[place] for place in named]
        fitting = [each for each in students if is_version(document, self._texts(each))]
        if len(fitting) == 1:
            return fitting[0]
        if len(students) != 1:
            return "could be for several students" if students else "fits no student"
        drafts = [text for text in self._texts(students[0]) if text]
        if drafts and not is_letter(document, drafts):
            return "is named for a student whose essay it does not hold"
        return students[0]

    def draft_of(self, file: _File, document: Document, student: Student) -> int:
        # Moodle numbers a student anew in each assignment.
        drafts = {index for _, index in self._by_lms_id(file)}
        likeliest = drafts.pop() if len(drafts) == 1 else file.likeliest
        copied = copied_draft(document, self._texts(student), likeliest)
        if copied is not None:
            return copied
        starts = [earlier for earlier, _ in student.steps]
        return max((index for index in starts if index <= likeliest), default=0)

    def _texts(self, student: Student) -> list[str]:
        shelf = self.roster.shelf
        return ["\n".join(map(shelf.text, draft.candidates)) for draft in student.drafts]

    def _by_lms_id(self, file: _File) -> list[tuple[int, int]]:
        owner = file.owner
        return self._known_as[owner.key.casefold(), owner.lms_id] if owner else []

    def _named(self, file: _File) -> set[int]:
        if file.owner:
            known = self._by_lms_id(file) or self._known_as[file.owner.key.casefold(), ""]
            if known or (file.is_same_lms and file.owner.user_id):
                return {place for place, _ in known}
        words = name_words(file.owner.name if file.owner else _without_suffix(file.entry.name))
        # Canvas runs a student's names together, last first.
        words += [last + first for first, last in pairwise(words)]
        held = dict(self._names.within(words))
        longest = [name for name in held if not any(name < other for other in held)]
        if file.is_same_lms and file.owner:
            longest = [name for name in longest if name == set(name_words(file.owner.name))]
        return {place for name in longest for place in held[name]}


def _without_suffix(path: str) -> str:
    return path.removesuffix(PurePosixPath(path).suffix)
