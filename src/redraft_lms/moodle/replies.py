"""The fields that are read from Moodle's replies."""

from msgspec import Struct


class Function(Struct):
    name: str


class Feature(Struct):
    name: str
    value: int


class Site(Struct):
    userid: int
    functions: list[Function]
    downloadfiles: int = 1
    advancedfeatures: list[Feature] = []


class Activity(Struct):
    course: int
    modname: str
    instance: int


class FoundActivity(Struct):
    cm: Activity


class Assignment(Struct):
    id: int
    name: str
    teamsubmission: int
    blindmarking: int
    revealidentities: int


class Course(Struct):
    fullname: str
    assignments: list[Assignment]


class Courses(Struct):
    courses: list[Course]


class Group(Struct):
    id: int
    name: str


class Groups(Struct):
    groups: list[Group]


class Participant(Struct):
    id: int
    fullname: str
    firstname: str = ""
    lastname: str = ""
    suspended: bool = False
    groups: list[Group] = []


class File(Struct):
    filename: str
    fileurl: str
    filesize: int
    timemodified: int
    isexternalfile: bool = False


class FileArea(Struct):
    area: str
    files: list[File] = []


class EditorField(Struct):
    text: str | None


class Plugin(Struct):
    type: str
    fileareas: list[FileArea] = []
    editorfields: list[EditorField] = []


class Submission(Struct):
    id: int
    # From 0.
    attemptnumber: int
    timemodified: int
    status: str
    plugins: list[Plugin] = []


class Grade(Struct):
    attemptnumber: int
    grader: int | None = None
    gradefordisplay: str | None = None


class LastAttempt(Struct):
    submission: Submission | None = None
    teamsubmission: Submission | None = None


class LastFeedback(Struct):
    grade: Grade | None = None
    gradefordisplay: str | None = None
    plugins: list[Plugin] = []


class PreviousAttempt(Struct):
    submission: Submission | None = None
    grade: Grade | None = None
    feedbackplugins: list[Plugin] = []


class Status(Struct):
    lastattempt: LastAttempt | None = None
    feedback: LastFeedback | None = None
    previousattempts: list[PreviousAttempt] = []


class Comment(Struct):
    id: int
    content: str
    userid: int
    fullname: str
    timecreated: int


class Comments(Struct):
    comments: list[Comment]
    count: int | None = None
    canpost: bool = True
