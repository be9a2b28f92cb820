"""A class that either stand-in can serve. The essays are model-written."""

import io
import zipfile
from dataclasses import dataclass, field
from html import escape
from itertools import count

TEACHER, ASSISTANT, PEER = 7, 8, 9
STAFF = {TEACHER: "Ms. Delacroix", ASSISTANT: "Mr. Oyelaran"}
DAY, START = 86_400, 1_800_000_000
FIRST = "Buses should run until midnight. Students need them. The town would gain."
SECOND = FIRST.replace("them.", "them. A survey found that 40 students walk home in the dark.")
THIRD = f"{SECOND} Some say it costs too much, but the fares would cover it."
new_id = count(5000).__next__


@dataclass
class Upload:
    name: str
    content: bytes
    # What the LMS says it is, if not the truth.
    size: int | None = None
    id: int = field(default_factory=new_id)


@dataclass
class Said:
    text: str
    author: int = TEACHER
    # Seconds after the attempt was handed in.
    after: int = 3600
    id: int = field(default_factory=new_id)


@dataclass
class Attempt:
    typed: str = ""
    files: list[Upload] = field(default_factory=list)
    comments: list[Said] = field(default_factory=list)
    # What the teacher wrote and attached while grading, and her rubric's remarks by criterion.
    feedback: str = ""
    feedback_files: list[Upload] = field(default_factory=list)
    rubric: dict[str, str] = field(default_factory=dict)
    # Canvas's `submission_type`, or Moodle's `status`, where it is not the usual one.
    kind: str = ""
    edited: int = 0
    id: int = field(default_factory=new_id)


@dataclass
class Pupil:
    id: int
    name: str
    sections: tuple[str, ...] = ("Period 2",)
    # Or "dropped", or "test".
    state: str = "active"


@dataclass
class Task:
    id: int
    name: str
    work: dict[int, list[Attempt]] = field(default_factory=dict)
    settings: dict = field(default_factory=dict)
    hidden_grades: set[int] = field(default_factory=set)

    def handed_in(self, user, index):
        return START + (10 * self.id + index) * DAY + self.work[user][index].edited


def as_html(text):
    return "".join(f"<p>{escape(line)}</p>" for line in text.split("\n") if line)


def text_file(text, name="essay.txt"):
    return Upload(name, text.encode())


def word_file(text, name="essay.docx", comment=None):
    """`comment` is a passage of the text, and what the teacher wrote on it."""

    def run(words):
        return f'<w:r><w:t xml:space="preserve">{escape(words)}</w:t></w:r>'

    space = 'xmlns:w="http://schemas.openxmlformats.org/wordprocessingml/2006/main"'
    body, parts = run(text), {}
    if comment:
        before, passage, after = text.partition(comment[0])
        body = (
            f'{run(before)}<w:commentRangeStart w:id="0"/>{run(passage)}'
            f'<w:commentRangeEnd w:id="0"/><w:r><w:commentReference w:id="0"/></w:r>{run(after)}'
        )
        parts["word/comments.xml"] = (
            f'<w:comments {space}><w:comment w:id="0" w:author="{STAFF[TEACHER]}">'
            f"<w:p>{run(comment[1])}</w:p></w:comment></w:comments>"
        )
    parts["word/document.xml"] = (
        f"<w:document {space}><w:body><w:p>{body}</w:p></w:body></w:document>"
    )
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w") as archive:
        for path, xml in parts.items():
            archive.writestr(path, xml)
    return Upload(name, packed.getvalue())
