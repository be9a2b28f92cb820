"""A Canvas submission as attempts, each with the teachers' feedback on it."""

import re
from collections.abc import Container, Sequence

from redraft_lms.canvas import replies
from redraft_lms.work import Attempt, File, Remark, rubric_remark, slip_attempt

# What Canvas writes for her when she attaches a file and says nothing.
_ONLY_FILES = re.compile(r"(?:Please see|See) attached files\.")
_INSTEAD = {
    "online_url": "a link",
    "media_recording": "a recording",
    "basic_lti_launch": "work in an external tool",
    "discussion_topic": "a post in a discussion",
    "online_quiz": "a quiz",
    "student_annotation": "an annotated document",
}


def attempts_of(
    submission: replies.Submission, staff: Container[int], rubric: Sequence[replies.Criterion]
) -> list[Attempt]:
    attempts = _handed_in(submission.submission_history)
    if not attempts:
        return []
    for comment in submission.submission_comments:
        is_teachers = comment.author_id in staff and comment.author_id != submission.user_id
        text = comment.comment or ""
        answered = _answered(comment, attempts)
        if answered and is_teachers and slip_attempt(text) is None:
            files = tuple(map(_file, comment.attachments))
            text = "" if files and _ONLY_FILES.fullmatch(text) else text
            author, is_spoken = comment.author_name or "", bool(comment.media_comment)
            answered.remarks.append(Remark(text, author, files, comment.created_at, is_spoken))
    assessment = submission.full_rubric_assessment
    if assessment and assessment.assessment_type == "grading":
        criteria = {criterion.id: criterion.description or "" for criterion in rubric}
        for rating in assessment.data or ():
            assessed = attempts.get(assessment.artifact_attempt or 0)
            if assessed and rating.comments and rating.comments.strip():
                criterion = criteria.get(rating.criterion_id, "")
                author = assessment.assessor_name or ""
                assessed.remarks.append(rubric_remark(criterion, rating.comments, author))
    return list(attempts.values())


def _handed_in(history: Sequence[replies.Version]) -> dict[int, Attempt]:
    """A student who sent nothing has a version too, and an attempt may have several."""
    attempts = {}
    for version in sorted(history, key=lambda version: version.attempt or 0):
        if not (version.attempt and version.submitted_at):
            continue
        attempt = attempts[version.attempt] = Attempt(version.attempt, version.submitted_at)
        # The type decides: a link has a screenshot as its attachment, and, if long, a body too.
        if version.submission_type == "online_text_entry":
            attempt.typed = version.body or ""
        elif version.submission_type == "online_upload" or (
            version.submission_type == "basic_lti_launch" and version.attachments
        ):
            attempt.files = [*map(_file, version.attachments)]
        else:
            attempt.instead = _INSTEAD.get(version.submission_type or "", "something else")
    return attempts


def _answered(comment: replies.Comment, attempts: dict[int, Attempt]) -> Attempt | None:
    """A comment that names no attempt is on the one that was the latest, or else on the first."""
    if comment.attempt:
        return attempts.get(comment.attempt)
    earlier = [n for n, attempt in attempts.items() if attempt.handed_in <= comment.created_at]
    return attempts[max(earlier, default=min(attempts))]


def _file(attachment: replies.Attachment) -> File:
    return File(attachment.display_name, attachment.url or "", attachment.size, str(attachment.id))
