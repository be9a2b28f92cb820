"""What students handed in and were told, in terms that hold for either LMS."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from datetime import datetime
from typing import NamedTuple, Protocol

from msgspec import Struct, ValidationError, convert

from redraft_core.records import Notice, Outcome
from redraft_lms.addresses import Address

_SLIP_MARK = re.compile(r"\[Redraft slip, attempt ([0-9]{1,9})\]")


class Student(NamedTuple):
    id: str
    name: str
    sortable_name: str
    section: str


class File(NamedTuple):
    name: str
    url: str
    # None where the LMS does not know it.
    size: int | None
    # Differs whenever the content may.
    version: str


class Remark(NamedTuple):
    """One piece of a teacher's feedback."""

    text: str = ""
    author: str = ""
    files: tuple[File, ...] = ()
    # None where the LMS cannot say when she first wrote it.
    written: datetime | None = None
    is_spoken: bool = False


@dataclass
class Attempt:
    # From 1, as the LMS shows it.
    number: int
    handed_in: datetime
    # As HTML.
    typed: str = ""
    files: list[File] = field(default_factory=list)
    # What came in place of an essay, such as "a link".
    instead: str = ""
    remarks: list[Remark] = field(default_factory=list)
    # The LMS does not show the student these remarks now, though it may once have.
    has_hidden_remarks: bool = False
    slips: int = 0


@dataclass
class Work:
    """One student's attempts at one assignment, oldest first."""

    attempts: list[Attempt] = field(default_factory=list)
    # Why the LMS would not show them.
    problem: Notice | None = None
    has_unsent_draft: bool = False
    # Why a comment would do more than add a comment.
    obstacle: str = ""


class Stamp(Struct, frozen=True):
    """Whose attempt a pair ends with, as its `metadata.lms`. A slip goes to that one alone."""

    assignment: str
    user: str
    attempt: int
    # Moodle keeps an attempt's number when the student replaces its file.
    handed_in: datetime

    @classmethod
    def of(cls, outcome: Outcome) -> "Stamp | None":
        try:
            return convert((outcome.metadata or {}).get("lms"), cls)
        except ValidationError:
            return None


class Standing(NamedTuple):
    """What decides, at this moment, whether an attempt may get its slip."""

    slips: int
    obstacle: str = ""


class Assignment(Protocol):
    address: Address
    name: str
    course: str
    # Those who are still in the class, by id.
    students: dict[str, Student]

    def work(self) -> Iterator[tuple[Student, Work]]:
        """For each of the students who were set this assignment."""

    def check_posting(self) -> list[str]:
        """Raises where no slip may be posted; else gives what the teacher should know first."""

    def standing(self, student_id: str, attempt: int) -> Standing:
        """Asked afresh, of an attempt that `work` has given."""

    def comment(self, student_id: str, attempt: int, text: str) -> None:
        """Adds plain text for this one student. The only call that changes anything."""


def marked_as_slip(text: str, attempt: int) -> str:
    """The mark is the only record of what was posted, so every computer sees the same."""
    return f"[Redraft slip, attempt {attempt}]\n{text}"


def slip_attempt(comment: str) -> int | None:
    """The attempt whose slip this comment is, if it is one."""
    found = _SLIP_MARK.search(comment)
    return int(found[1]) if found else None


def count_slips(comments: Iterable[str], attempt: int) -> int:
    return sum(slip_attempt(comment) == attempt for comment in comments)


def rubric_remark(criterion: str, text: str, author: str = "") -> Remark:
    """Without its criterion, "Needs work" says nothing."""
    return Remark(" ".join(f"{criterion.strip()}: {text}".split()).removeprefix(": "), author)
