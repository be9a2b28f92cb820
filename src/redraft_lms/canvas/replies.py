"""The fields that are read from Canvas's replies."""

from datetime import datetime

from msgspec import Struct


class Named(Struct):
    id: int
    name: str


class User(Struct):
    id: int
    name: str
    sortable_name: str | None = None


class Enrollment(Struct):
    type: str
    course_section_id: int
    user: User


class Criterion(Struct):
    id: str | int | None = None
    description: str | None = None


class Assignment(Struct):
    name: str
    anonymize_students: bool = False
    moderated_grading: bool | None = False
    post_manually: bool = False
    group_category_id: int | None = None
    rubric: list[Criterion] = []


class Attachment(Struct):
    id: int
    display_name: str
    url: str | None = None
    size: int | None = None


class Version(Struct):
    attempt: int | None = None
    submitted_at: datetime | None = None
    submission_type: str | None = None
    body: str | None = None
    attachments: list[Attachment] = []


class Comment(Struct):
    created_at: datetime
    comment: str | None = None
    author_id: int | None = None
    author_name: str | None = None
    attempt: int | None = None
    attachments: list[Attachment] = []
    media_comment: dict[str, object] | None = None


class Rating(Struct):
    criterion_id: str | int | None = None
    comments: str | None = None


class Assessment(Struct):
    artifact_attempt: int | None = None
    assessment_type: str = "grading"
    assessor_name: str | None = None
    data: list[Rating] | None = None


class Submission(Struct):
    user_id: int
    grade: str | None = None
    score: float | None = None
    excused: bool | None = None
    posted_at: datetime | None = None
    submission_history: list[Version] = []
    submission_comments: list[Comment] = []
    full_rubric_assessment: Assessment | None = None
