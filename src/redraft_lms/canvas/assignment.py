"""One Canvas assignment: its class, their attempts, and comments to them."""

import re
from collections import defaultdict
from collections.abc import Iterator
from typing import Any, TypeVar

from redraft_core.errors import InputError
from redraft_core.records import Notice
from redraft_lms.addresses import Address
from redraft_lms.canvas import replies
from redraft_lms.canvas.api import Api
from redraft_lms.canvas.attempts import attempts_of
from redraft_lms.connection import Connection, Garbled
from redraft_lms.work import Standing, Student, Work, count_slips

T = TypeVar("T")

_STUDENT = "StudentEnrollment"
_STAFF = ("TeacherEnrollment", "TaEnrollment")
# Each holds every attempt's typed text.
_SUBMISSIONS_A_PAGE = 50
_TAG_START = re.compile(r"<(?=[A-Za-z/!?])")


class CanvasAssignment:
    def __init__(self, address: Address, connection: Connection) -> None:
        self.address, self._api, self._decoded = address, Api(connection), connection.decoded
        course = f"courses/{address.course}"
        self._path = f"{course}/assignments/{address.assignment}"
        teacher = self._get("users/self", replies.Named)
        self.course = self._get(course, replies.Named).name
        self._settings = self._get(self._path, replies.Assignment)
        self.name = self._settings.name
        if self._settings.anonymize_students:
            raise InputError(
                "anonymous_assignment",
                f"“{self.name}” is graded anonymously, and a report would tell you whose each "
                "essay is. Post its grades first, or give its anonymous zips to `redraft batch`.",
            )
        self.students, staff = self._people(course)
        self._staff = {teacher.id, *staff}

    def work(self) -> Iterator[tuple[Student, Work]]:
        includes = ["submission_history", "submission_comments", "full_rubric_assessment"]
        path = f"{self._path}/submissions"
        for fields in self._api.listed(path, _SUBMISSIONS_A_PAGE, include=includes):
            # Canvas lists its test student too, and students who have left.
            if student := self.students.get(str(fields.get("user_id"))):
                try:
                    work = self._work(self._decoded(fields, replies.Submission))
                except Garbled as error:
                    work = Work(problem=Notice(error.code, error.message))
                yield student, work

    def check_posting(self) -> list[str]:
        settings, notes = self._settings, []
        if settings.post_manually:
            notes.append(
                "This assignment's grades are posted manually. Canvas hides a student's slip "
                "until you post that student's grade."
            )
        if settings.group_category_id:
            notes.append("This is a group assignment. Each slip goes to one member alone.")
        return notes

    def standing(self, student_id: str, attempt: int) -> Standing:
        path = f"{self._path}/submissions/{student_id}"
        submission = self._get(path, replies.Submission, include=["submission_comments"])
        return Standing(self._slips(submission, attempt), self._obstacle(submission))

    def comment(self, student_id: str, attempt: int, text: str) -> None:
        # Some releases of Canvas read a comment as HTML and others as text. This suits both.
        text = _TAG_START.sub("< ", text)
        comment = {"text_comment": text, "attempt": attempt, "group_comment": False}
        self._api.call("PUT", f"{self._path}/submissions/{student_id}", comment=comment)

    def _get(self, path: str, kind: type[T], **parameters: Any) -> T:
        return self._decoded(self._api.call("GET", path, **parameters), kind)

    def _work(self, submission: replies.Submission) -> Work:
        attempts = attempts_of(submission, self._staff, self._settings.rubric)
        for attempt in attempts:
            attempt.slips = self._slips(submission, attempt.number)
            attempt.has_hidden_remarks = self._settings.post_manually and not submission.posted_at
        return Work(attempts, obstacle=self._obstacle(submission))

    def _people(self, course: str) -> tuple[dict[str, Student], set[int]]:
        """The students by id, and the ids of those who teach them."""
        sections = self._decoded(list(self._api.listed(f"{course}/sections")), list[replies.Named])
        names = {section.id: section.name for section in sections}
        found = self._api.listed(
            f"{course}/enrollments", type=[_STUDENT, *_STAFF], state=["active", "invited"]
        )
        staff, users, sections_of = set(), {}, defaultdict(set)
        for each in self._decoded(list(found), list[replies.Enrollment]):
            if each.type in _STAFF:
                staff.add(each.user.id)
            elif each.type == _STUDENT:
                users[each.user.id] = each.user
                sections_of[each.user.id].add(names.get(each.course_section_id, ""))
        students = (
            Student(
                str(user.id),
                user.name,
                user.sortable_name or user.name,
                ", ".join(sorted(sections_of[user.id] - {""})),
            )
            for user in users.values()
        )
        return {student.id: student for student in students}, staff

    def _slips(self, submission: replies.Submission, attempt: int) -> int:
        """By anyone but the student, as a colleague who posted them may since have left."""
        comments = submission.submission_comments
        texts = (each.comment or "" for each in comments if each.author_id != submission.user_id)
        return count_slips(texts, attempt)

    def _obstacle(self, submission: replies.Submission) -> str:
        """Where grades post automatically, a teacher's comment posts one that she has hidden."""
        if submission.posted_at:
            return ""
        if self._settings.moderated_grading:
            return "grading is moderated and not yet posted, and a comment takes a grader's place"
        is_graded = submission.grade or submission.score is not None or submission.excused
        if is_graded and not self._settings.post_manually:
            return "the grade is hidden, and Canvas would show it with any comment"
        return ""
