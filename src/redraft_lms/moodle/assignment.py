"""One Moodle assignment: its class, their attempts, and comments to them."""

import html
from collections.abc import Iterator
from itertools import count
from typing import Any

from msgspec.structs import replace

from redraft_core.errors import InputError, SetupError
from redraft_core.records import Notice
from redraft_lms.addresses import Address
from redraft_lms.connection import Connection, Garbled
from redraft_lms.moodle import replies
from redraft_lms.moodle.attempts import attempts_of, moment, plain_text
from redraft_lms.moodle.service import ADD_COMMENTS, Service
from redraft_lms.work import Remark, Standing, Student, Work, count_slips, slip_attempt

_GET_COMMENTS = "core_comment_get_comments"
_PARTICIPANTS_A_PAGE = 100


class MoodleAssignment:
    def __init__(self, address: Address, connection: Connection) -> None:
        self.address, self._service, self._tell = address, Service(connection), connection.tell
        self._course_id, self._settings, course = self._find()
        self.name, self.course = html.unescape(self._settings.name), html.unescape(course)
        if self._settings.blindmarking and not self._settings.revealidentities:
            raise InputError(
                "anonymous_assignment",
                f"“{self.name}” has anonymous submissions, and a report would tell you whose each "
                "essay is. Reveal the identities first, or give its zips to `redraft batch`.",
            )
        self.students = {each.id: each for each in map(_student, self._participants())}
        features = {each.name: each.value for each in self._service.site.advancedfeatures}
        self._has_comments = bool(features.get("usecomments", 1))
        # Comments hang on a submission, which is one attempt of one student.
        self._submissions: dict[tuple[str, int], int] = {}

    def work(self) -> Iterator[tuple[Student, Work]]:
        reads_comments = self._has_comments and self._service.offers(_GET_COMMENTS)
        if self._has_comments and not reads_comments:
            self._tell(
                f"Warning: your token's service lacks {_GET_COMMENTS}, so submission comments "
                "are left out. Feedback comments and files are read."
            )
        for student in self.students.values():
            try:
                work = self._work(student, reads_comments)
            except (InputError, Garbled) as error:
                work = Work(problem=Notice(error.code, error.message))
            if any(each.files for each in work.attempts):
                self._check_downloads()
            yield student, work

    def check_posting(self) -> list[str]:
        if self._settings.teamsubmission:
            raise InputError(
                "cannot_post",
                f"Students submit “{self.name}” in groups, and Moodle shows a submission's "
                "comments to the whole group. Print the slips from the report instead.",
            )
        if not self._has_comments:
            raise SetupError(
                "lms_not_enabled",
                "Comments are off in this Moodle, and its only other way to reach a student "
                "overwrites your grade and feedback. Ask its administrator to turn on Advanced "
                "features > Enable comments, or print the slips from the report.",
            )
        self._service.require(_GET_COMMENTS)
        self._service.require(ADD_COMMENTS)
        return ["Each slip will be under Submission comments, where the student sees it at once."]

    def standing(self, student_id: str, attempt: int) -> Standing:
        comments, obstacle = self._comments(self._submissions[student_id, attempt])
        return Standing(_slips(comments, student_id, attempt), obstacle)

    def comment(self, student_id: str, attempt: int, text: str) -> None:
        # Moodle reads a comment as HTML, and keeps its lines.
        content = html.escape(text, quote=False)
        place = self._place(self._submissions[student_id, attempt])
        self._service.call(ADD_COMMENTS, list, comments=[{**place, "content": content}])

    def _find(self) -> tuple[int, replies.Assignment, str]:
        """The address has the activity's number, and the calls need the assignment's own."""
        try:
            activity = self._service.call(
                "core_course_get_course_module", replies.FoundActivity, cmid=self.address.assignment
            ).cm
        except InputError as error:
            raise InputError(error.code, f"{self.address} cannot be opened. {error}") from None
        if activity.modname != "assign":
            raise InputError("bad_address", f"That is a {activity.modname}, not an assignment.")
        found = self._service.call(
            "mod_assign_get_assignments",
            replies.Courses,
            courseids=[activity.course],
            includenotenrolledcourses=1,
        )
        for course in found.courses:
            for assignment in course.assignments:
                if assignment.id == activity.instance:
                    return activity.course, assignment, course.fullname
        raise InputError("lms_refused", f"Moodle does not show you {self.address}.")

    def _participants(self) -> list[replies.Participant]:
        found = self._members(0)
        if not found:
            # With separate groups, a teacher who may not see them all is shown nobody for "all".
            own = self._service.call(
                "core_group_get_course_user_groups",
                replies.Groups,
                courseid=self._course_id,
                userid=self._service.site.userid,
            )
            members: dict[int, replies.Participant] = {}
            for group in own.groups:
                for each in self._members(group.id):
                    # Nor is she told their groups.
                    members.setdefault(each.id, replace(each, groups=[])).groups.append(group)
            found = list(members.values())
        return [each for each in found if not each.suspended]

    def _members(self, group: int) -> list[replies.Participant]:
        members: dict[int, replies.Participant] = {}
        for skip in count(0, _PARTICIPANTS_A_PAGE):
            page = self._service.call(
                "mod_assign_list_participants",
                list[replies.Participant],
                assignid=self._settings.id,
                groupid=group,
                filter="",
                skip=skip,
                limit=_PARTICIPANTS_A_PAGE,
                includeenrolments=0,
            )
            known = len(members)
            members |= {each.id: each for each in page}
            if len(page) < _PARTICIPANTS_A_PAGE or len(members) == known:
                break
        return list(members.values())

    def _work(self, student: Student, reads_comments: bool) -> Work:
        status = self._service.call(
            "mod_assign_get_submission_status",
            replies.Status,
            assignid=self._settings.id,
            userid=student.id,
        )
        found = attempts_of(status, bool(self._settings.teamsubmission))
        work = Work(list(found.handed_in.values()), has_unsent_draft=found.has_unsent_draft)
        staff = {self._service.site.userid, *found.graders} - {int(student.id)}
        for submission, attempt in found.handed_in.items() if reads_comments else ():
            self._submissions[student.id, attempt.number] = submission
            comments, work.obstacle = self._comments(submission)
            attempt.slips = _slips(comments, student.id, attempt.number)
            attempt.remarks += [
                Remark(each.content, each.fullname, written=moment(each.timecreated))
                for each in comments
                if each.userid in staff and slip_attempt(each.content) is None
            ]
        return work

    def _comments(self, submission: int) -> tuple[list[replies.Comment], str]:
        """As plain text and oldest first, with any reason that she may not add one."""
        comments: dict[int, replies.Comment] = {}
        for number in count():
            page = self._service.call(
                _GET_COMMENTS, replies.Comments, **self._place(submission), page=number
            )
            known = len(comments)
            comments |= {each.id: each for each in page.comments}
            if len(comments) in (known, page.count):
                break
        for each in comments.values():
            each.content = plain_text(each.content)
        obstacle = "" if page.canpost else "Moodle does not let you comment on this submission"
        return [comments[key] for key in sorted(comments)], obstacle

    def _place(self, submission: int) -> dict[str, Any]:
        return {
            "contextlevel": "module",
            "instanceid": self.address.assignment,
            "component": "assignsubmission_comments",
            "area": "submission_comments",
            "itemid": submission,
        }

    def _check_downloads(self) -> None:
        if not self._service.site.downloadfiles:
            raise SetupError(
                "lms_not_enabled",
                "Your token's service may not download files. Ask your Moodle's administrator to "
                "tick its “Can download files”.",
            )


def _student(participant: replies.Participant) -> Student:
    sortable = f"{participant.lastname} {participant.firstname}".strip() or participant.fullname
    groups = sorted(html.unescape(group.name) for group in participant.groups)
    return Student(str(participant.id), participant.fullname, sortable, ", ".join(groups))


def _slips(comments: list[replies.Comment], student_id: str, attempt: int) -> int:
    return count_slips((c.content for c in comments if str(c.userid) != student_id), attempt)
