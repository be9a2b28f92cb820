"""A class's students, from its files and the teacher's mapping."""

import itertools
from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Literal

from redraft_documents.pairing.choice import Choice, choose
from redraft_documents.pairing.downloads import Entry
from redraft_documents.pairing.hand_ins import Chain, HandIn, Link
from redraft_documents.pairing.identity import user_id
from redraft_documents.pairing.linking import link_drafts
from redraft_documents.pairing.mapping import MappedStudent
from redraft_documents.pairing.plain_names import named_section
from redraft_documents.pairing.shelf import Shelf
from redraft_documents.pairing.submission import Submission

# Where a name is from, surest first. With `nothing`, it is a file's such as "Untitled document".
NamedBy = Literal["mapping", "lms", "file", "nothing"]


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
    # By a draft's index, how it came to follow the one before. Empty for a mapping file's student.
    links: dict[int, Link] = field(default_factory=dict)
    named_by: NamedBy = "file"
    section: str = ""
    # The teacher's files about her essay, each with its draft's index.
    marked: list[tuple[int, Entry]] = field(default_factory=list)
    # Those that a mapping file names for her, as its cell has them.
    comment_files: str = ""

    @property
    def student_id(self) -> str:
        return self.user_id or self.opaque_id

    @property
    def steps(self) -> list[tuple[int, int]]:
        """The indexes of the drafts to compare, passing over any skipped between two others."""
        given = [index for index, draft in enumerate(self.drafts) if draft.candidates]
        skipped = set(range(given[0], given[-1])) - set(given) if given else set()
        kept = (index for index in range(len(self.drafts)) if index not in skipped)
        return list(itertools.pairwise(kept))


def gather_students(
    drafts: list[list[Submission]], mapped: list[MappedStudent], shelf: Shelf
) -> list[Student]:
    # Found before the mapping takes any file away: the namesake who is left could be either.
    doubts = _doubts(drafts)
    settled = [
        Chain(
            {
                index: HandIn(files, choose(files, shelf))
                for index, files in enumerate(row.drafts)
                if files
            }
        )
        for row in mapped
    ]
    by_hand = [
        _student(chain, len(drafts), row.name, row.student_id)
        for chain, row in zip(settled, mapped, strict=True)
    ]
    for student, row in zip(by_hand, mapped, strict=True):
        student.section, student.comment_files = row.section or student.section, row.comment_files
    hand_ins = []
    for draft in _unmapped(drafts, mapped, by_hand, doubts):
        groups = defaultdict(list)
        for each in draft:
            groups[each.key.casefold(), each.lms_id].append(each)
        hand_ins.append([HandIn(files, choose(files, shelf)) for files in groups.values()])
    students = _automatic(link_drafts(hand_ins, settled, doubts, shelf), len(drafts), doubts)
    _tell_apart(by_hand + students)
    return students + by_hand


def _unmapped(
    drafts: list[list[Submission]],
    mapped: list[MappedStudent],
    students: list[Student],
    doubts: dict[str, str],
) -> list[list[Submission]]:
    """The files that no row names. Those of a student who has a row are set aside."""
    claimed: set[Entry] = set()
    owners: dict[tuple[int, str], Student] = {}
    named: dict[str, Student] = {}
    for row, student in zip(mapped, students, strict=True):
        for index, draft in enumerate(row.drafts):
            claimed.update(each.entry for each in draft)
            owners |= {(index, each.lms_id): student for each in draft}
        named[_own_key(row).casefold()] = student
    left: list[list[Submission]] = [[] for _ in drafts]
    for index, draft in enumerate(drafts):
        for each in (each for each in draft if each.entry not in claimed):
            is_unsure = each.is_generic or each.key.casefold() in doubts
            by_name = None if is_unsure else named.get(each.key.casefold())
            if owner := owners.get((index, each.lms_id), by_name):
                owner.drafts[index].set_aside.append((each.entry, "not named in the mapping file"))
            else:
                left[index].append(each)
    return left


def _own_key(row: MappedStudent) -> str:
    """A row may rename its student, and may give her a file that came under another name."""
    files = [each for draft in row.drafts for each in draft if not each.is_generic]
    ranked = sorted(
        files, key=lambda each: (each.name.casefold() != row.name.casefold(), not each.is_from_lms)
    )
    return ranked[0].key if ranked else row.student_id or row.name


def _doubts(drafts: list[list[Submission]]) -> dict[str, str]:
    """The keys that do not name one student, each with the reason."""
    doubts = {}
    for draft in drafts:
        first_holders: dict[str, str] = {}
        for each in draft:
            key = each.key.casefold()
            if each.is_anonymous:
                doubts[key] = "Moodle hides this name, and no text of the other draft is like this."
            elif first_holders.setdefault(key, each.lms_id) != each.lms_id:
                doubts[key] = "Two or more have this name, and their texts do not tell them apart."
    return doubts


def _automatic(chains: list[Chain], count: int, doubts: dict[str, str]) -> list[Student]:
    """Namesakes that no text has matched stay together, for the teacher to part."""
    students = []
    unmatched: dict[str, list[tuple[int, HandIn]]] = defaultdict(list)
    for chain in chains:
        (index, first), *later = chain.hand_ins.items()
        if first.key in doubts and not later:
            unmatched[first.key].append((index, first))
        else:
            students.append(_student(chain, count))
            students[-1].links = {index: each.link for index, each in later}
    for key, own in unmatched.items():
        if len({index for index, _ in own}) == 1 and not own[0][1].owner.is_anonymous:
            students += [_student(Chain({index: each}), count) for index, each in own]
            continue
        drafts = [Choice() for _ in range(count)]
        for index, each in own:
            drafts[index].candidates += [file.entry for file in each.files]
        students.append(Student(own[0][1].owner.name, "", "", drafts, doubts[key]))
    return students


def _student(chain: Chain, count: int, name: str = "", given_id: str = "") -> Student:
    every = [file for each in chain.hand_ins.values() for file in each.files]
    choices = [
        chain.hand_ins[at].choice if at in chain.hand_ins else Choice() for at in range(count)
    ]
    named_by: NamedBy = "mapping"
    if not name:
        surest = min(every, key=lambda each: (not each.is_from_lms, each.is_generic))
        name = surest.name
        named_by = "nothing" if surest.is_generic else "lms" if surest.is_from_lms else "file"
    user = user_id(every, name)
    numbered = [each for each in every if each.is_from_lms]
    lms_id = user or (numbered[-1].lms_id if numbered else "")
    sections = (each.section or named_section(each.entry) for each in reversed(every))
    section = next(filter(None, sections), "")
    return Student(name, given_id or user, lms_id, choices, named_by=named_by, section=section)


def _tell_apart(students: list[Student]) -> None:
    """Numbers the students who have one name."""
    counts = Counter(student.name.casefold() for student in students)
    numbers: dict[str, Iterator[int]] = defaultdict(lambda: itertools.count(1))
    for student in students:
        if counts[name := student.name.casefold()] > 1:
            free = next(number for number in numbers[name] if f"{name} #{number}" not in counts)
            student.name += f" #{free}"
