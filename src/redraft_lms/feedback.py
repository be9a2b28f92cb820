"""What a teacher said of one draft, in time for the student to answer it in the next."""

import re
from collections.abc import Iterator
from datetime import datetime
from difflib import SequenceMatcher

from redraft_core.records import Comment, Notice
from redraft_documents.comments.copies import is_copy, phrases
from redraft_documents.comments.steps import Draft
from redraft_documents.comments.typed import split_comments
from redraft_documents.readers.document import Document
from redraft_documents.reports.wording import counted
from redraft_lms.hand_ins import Files
from redraft_lms.work import Attempt, Remark

_WORD = re.compile(r"\w+|[^\w\s]")
_HIDDEN = Notice(
    "comments_hidden",
    "Your comments are hidden until you post the grade, so the student may not have seen them.",
)


def with_feedback(
    essay: Document, attempt: Attempt, answered: datetime, files: Files
) -> tuple[Draft, list[Notice]]:
    """`answered` is when the next draft was handed in. Feedback that is unreadable only warns."""
    timely = [each for each in attempt.remarks if each.written is None or each.written <= answered]
    marked, given, warnings = [], [], []
    for remark in timely:
        if remark.text and is_copy(phrases(remark.text), phrases(essay.text)):
            if inline := tuple(_typed_into(essay.text, remark)):
                marked.append(Document(essay.text, inline, name="The inline feedback").tidied())
        else:
            given += [Comment(text, author=remark.author) for text in split_comments(remark.text)]
        for file in remark.files:
            if files.is_ignored(file.name):
                continue
            found = files.shelf.read(files.entry(file))
            if isinstance(found, Document):
                marked.append(found)
            else:
                warnings.append(_left_out(f"A feedback file is left out: {found.message}"))
    if late := len(attempt.remarks) - len(timely):
        late_ones = counted(late, "comment")
        warnings.append(_left_out(f"Left out {late_ones} written after the later draft came in."))
    if any(remark.is_spoken for remark in timely):
        warnings.append(_left_out("Audio and video comments are left out."))
    if timely and attempt.has_hidden_remarks:
        warnings.append(_HIDDEN)
    return Draft(essay, marked, given), warnings


def _typed_into(essay: str, remark: Remark) -> Iterator[Comment]:
    """Moodle's "comment inline" starts her feedback as a copy of the essay, for her to type in."""
    theirs, hers = list(_WORD.finditer(essay)), list(_WORD.finditer(remark.text))
    matcher = SequenceMatcher(None, [word[0] for word in theirs], [word[0] for word in hers])
    for _, start, end, first, last in (op for op in matcher.get_opcodes() if op[0] != "equal"):
        text = remark.text[hers[first].start() : hers[last - 1].end()] if first < last else ""
        if not re.search(r"\w", text):
            continue
        if start < end:
            yield Comment(text, theirs[start].start(), theirs[end - 1].end(), remark.author)
        elif start in (0, len(theirs)):
            yield from (Comment(each, author=remark.author) for each in split_comments(text))
        else:
            point = theirs[start - 1].end()
            yield Comment(text.strip("[]"), point, point, remark.author)


def _left_out(message: str) -> Notice:
    return Notice("comments_left_out", message)
