"""Telling the teacher's comments from the student's own notes and replies."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence

from redraft_core.records import Comment
from redraft_documents.names import name_words
from redraft_documents.readers.document import Document, Reply

_TITLES = frozenset("dr instructor miss mr mrs ms mx prof professor teacher".split())  # noqa: SIM905
_DEEDS = "done|fixed|changed|added|removed|deleted|corrected|revised|reworded|updated|resolved"
_ASSENT = rf"{_DEEDS}|ok|okay|thanks|thank you|got it|will do|noted|sorry|oops"
# These are no comment at all, whoever wrote them. Google Docs writes the last two itself.
_EMPTY = re.compile(
    rf"(?:(?:{_DEEDS})\b(?: it| this| that| now)?\W*)+(?:thanks|thank you)?\W*"
    r"|\W*_*(?:marked as (?:resolved|done)|re-opened)_*\W*",
    re.IGNORECASE,
)
# Google Docs lists below a comment who reacted to it.
_REACTIONS = re.compile(r"^\d+ total reactions?$", re.MULTILINE)
_ANSWER = re.compile(
    rf"\W*(?:(?:{_ASSENT}|reply to)\b|I(?: have|['’]ve| just| will|['’]ll)? "
    rf"(?:{_DEEDS}|rewrote|moved|cut|put|took|made|tried|fix|add|change)\b)",
    re.IGNORECASE,
)


class Authors:
    """Who is who in all the files of one essay. In doubt a comment is the teacher's."""

    def __init__(self, documents: Sequence[Document], student: str) -> None:
        threads = [each for document in documents for each in _threaded(document.comments)]
        authors = {comment.author for comment, _ in threads}
        # An essay's first line is its writer's name, if it is anyone's.
        heading = name_words(documents[0].text.lstrip().partition("\n")[0][:80])
        named = {
            each for each in authors if name_words(each) == heading or _is_called(each, student)
        }
        # Whoever only ever says what they have done is no teacher either.
        speakers = {comment.author for comment, _ in threads if not _ANSWER.match(comment.text)}
        found = named | _repliers(threads, named) | (authors - speakers if speakers else set())
        self.students = {author for author in found if author and not _is_titled(author)}

    def teachers_comments(self, document: Document) -> list[tuple[Comment, bool]]:
        """Each with whether the student has answered it in this file."""
        kept, answered = [], set()
        for comment, to in _threaded(document.comments):
            text = _REACTIONS.split(comment.text)[0].strip()
            # Where a file gives everyone one name or none, only the words tell an answer.
            is_answer = to == comment.author and bool(_ANSWER.match(comment.text))
            if (
                comment.author in self.students
                or (is_answer and not _is_titled(comment.author))
                or _EMPTY.fullmatch(text[:200])
                or not text
            ):
                if to is not None:
                    answered.add(comment.end)
            else:
                kept.append(Comment(text, comment.start, comment.end, comment.author))
        return [(comment, comment.end in answered) for comment in kept]


def _threaded(comments: Sequence[Comment]) -> Iterator[tuple[Comment, str | None]]:
    """Each with the author that it answers. Text exports show a thread only by its one place."""
    openers: dict[int | None, str] = {}
    for comment in comments:
        if isinstance(comment, Reply):
            yield comment, comment.to
        else:
            yield comment, openers.get(comment.end)
            if comment.end is not None:
                openers.setdefault(comment.end, comment.author)


def _repliers(threads: Sequence[tuple[Comment, str | None]], students: set[str]) -> set[str]:
    """Those who answer someone who opens at least as many threads, and is not the student."""
    opened = Counter(c.author for c, to in threads if to is None and not _ANSWER.match(c.text))

    def is_reply(comment: Comment, to: str) -> bool:
        """Where the file does not say, it may be a second reader's comment on the same words."""
        only_follows = not opened[comment.author] and (opened[to] > 1 or _is_titled(to))
        return isinstance(comment, Reply) or only_follows or bool(_ANSWER.match(comment.text))

    return {
        comment.author
        for comment, to in threads
        if to is not None and to != comment.author and to not in students
        if opened[comment.author] <= opened[to] and is_reply(comment, to)
    }


def _is_called(author: str, name: str) -> bool:
    """`name` may be a file's, which opens with the student's or, in Canvas, runs it together."""
    own, given = name_words(author), name_words(name.rpartition("/")[2])
    return bool(own) and (
        set(own) == set(given)
        or own[0] == "student"
        or (len(own) > 1 and given[: len(own)] == own)
        or given in (["".join(own)], ["".join(own[-1:] + own[:-1])])
    )


def _is_titled(author: str) -> bool:
    return not _TITLES.isdisjoint(name_words(author))
