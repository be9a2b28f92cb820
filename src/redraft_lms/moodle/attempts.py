"""A Moodle submission's status as attempts, each with the feedback that was graded into it."""

from collections.abc import Iterator, Sequence
from datetime import UTC, datetime
from typing import NamedTuple

import lxml.html

from redraft_documents.readers.html import read_markup
from redraft_lms.moodle import replies
from redraft_lms.work import Attempt, File, Remark, rubric_remark

# Of each kind of feedback, the area that holds what the student is given.
_FEEDBACK_AREAS = ("feedback_files", "download")


class Attempts(NamedTuple):
    # By the id of each one's submission, oldest first.
    handed_in: dict[int, Attempt]
    graders: set[int]
    has_unsent_draft: bool


def attempts_of(status: replies.Status, is_for_teams: bool) -> Attempts:
    """Only a reopened attempt is kept: editing a submission overwrites it."""
    last = status.lastattempt or replies.LastAttempt()
    latest = last.teamsubmission if is_for_teams else last.submission
    submissions = [each.submission for each in status.previousattempts if each.submission]
    submissions += [latest] if latest and latest.status == "submitted" else []
    submissions.sort(key=lambda each: each.attemptnumber)
    attempts = {each.id: _attempt(each) for each in submissions}
    # A teacher may reopen an attempt in which nothing was handed in.
    handed_in = {
        each.id: attempts[each.id]
        for each in submissions
        if each.status == "submitted" or attempts[each.id].typed or attempts[each.id].files
    }
    by_number, graders = {attempt.number: attempt for attempt in handed_in.values()}, set()
    for grade, shown, plugins in _gradings(status):
        graders.add(grade.grader or -1)
        if attempt := by_number.get(grade.attemptnumber + 1):
            attempt.remarks += [*_feedback(plugins), *_rubric_remarks(shown or "")]
    return Attempts(handed_in, graders, bool(latest and latest.status == "draft"))


def plain_text(markup: str) -> str:
    return read_markup(markup.encode(errors="replace").decode(), "A comment").text


def moment(seconds: int) -> datetime:
    return datetime.fromtimestamp(seconds, UTC)


def _attempt(submission: replies.Submission) -> Attempt:
    return Attempt(
        submission.attemptnumber + 1,
        moment(submission.timemodified),
        _edited(submission.plugins, "onlinetext"),
        _files(submission.plugins, ("submission_files",)),
    )


def _gradings(
    status: replies.Status,
) -> Iterator[tuple[replies.Grade, str | None, list[replies.Plugin]]]:
    graded = set()
    for each in status.previousattempts:
        if each.grade:
            graded.add(each.grade.attemptnumber)
            yield each.grade, each.grade.gradefordisplay, each.feedbackplugins
    if (last := status.feedback) and last.grade and last.grade.attemptnumber not in graded:
        yield last.grade, last.gradefordisplay, last.plugins


def _feedback(plugins: Sequence[replies.Plugin]) -> Iterator[Remark]:
    text, files = plain_text(_edited(plugins, "comments")), _files(plugins, _FEEDBACK_AREAS)
    if text or files:
        yield Remark(text, files=tuple(files))


def _rubric_remarks(shown_grade: str) -> Iterator[Remark]:
    """No function that a teacher's usual token has gives these, except as the page shows them."""
    if "remark" not in shown_grade:
        return
    page = lxml.html.fragment_fromstring(shown_grade, create_parent=True)
    for criterion in page.find_class("criterion"):
        names = criterion.find_class("criterionshortname") or criterion.find_class("description")
        for remark in criterion.find_class("remark"):
            if text := remark.text_content().strip():
                yield rubric_remark(names[0].text_content() if names else "", text)


def _edited(plugins: Sequence[replies.Plugin], kind: str) -> str:
    fields = (field for each in plugins if each.type == kind for field in each.editorfields)
    return "".join(field.text or "" for field in fields)


def _files(plugins: Sequence[replies.Plugin], areas: Sequence[str]) -> list[File]:
    return [
        File(
            file.filename,
            file.fileurl,
            # A link to a repository has the size that its file once had.
            None if file.isexternalfile else file.filesize,
            f"{file.fileurl} {file.timemodified}",
        )
        for plugin in plugins
        for area in plugin.fileareas
        if area.area in areas
        for file in area.files
    ]
