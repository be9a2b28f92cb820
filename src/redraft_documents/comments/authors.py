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
_ANSWER = re.compile(
    rf"\W*(?:(?:{_ASSENT})\b|I(?: have|['’]ve| just| will|['’]ll)? "
    rf"(?:{_DEEDS}|rewrote|moved|cut|put|took|made|tried|fix|add|change)\b)",
    re.IGNORECASE,
)


class Authors:
    """Who is who in all the files of one essay."""

    def __init__(self, documents: Sequence[Document], student: str) -> None:
        threads = [each for document in documents for each in _threaded(document.comments)]
        opened = Counter(
            comment.author
            for comment, to in threads
            if to is None and not _ANSWER.match(comment.text)
        )
        # An essay's first line is its writer's name, if it is anyone's.
        names = [student, *(each.text.lstrip().partition("\n")[0][:40] for each in documents[:1])]
        self.students = {
            author
            for author in {comment.author for comment, _ in threads}
            if any(_is_called(author, name) for name in names)
        }
        self.students |= {
            comment.author
            for comment, to in threads
            if to not in (None, comment.author, *self.students)
            and opened[comment.author] <= opened[to or ""]
            and (isinstance(comment, Reply) or _ANSWER.match(comment.text))
        }
        # Whoever only ever says what they have done is no teacher either.
        speakers = {comment.author for comment, _ in threads if not _ANSWER.match(comment.text)}
        self.students |= {comment.author for comment, _ in threads if speakers} - speakers
        self.students = {author for author in self.students if author and not _is_titled(author)}

    def teachers_comments(self, document: Document) -> list[tuple[Comment, bool]]:
        """Each with whether the student has answered it in this file."""
        kept, answered = [], set()
        for comment, to in _threaded(document.comments):
            # Where a file gives everyone one name or none, only the words tell an answer.
            is_answer = to == comment.author and bool(_ANSWER.match(comment.text))
            if (
                comment.author in self.students
                or (is_answer and not _is_titled(comment.author))
                or _EMPTY.fullmatch(comment.text[:200])
            ):
                answered |= {comment.end} if to is not None else set()
            else:
                kept.append(Comment(comment.text, comment.start, comment.end, comment.author))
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


def _is_called(author: str, name: str) -> bool:
    """Canvas's files run the names together, last first."""
    own, given = name_words(author), name_words(name)
    return bool(own) and (
        set(own) == set(given)
        or (len(own) > 1 and set(own) <= set(given))
        or given in (["".join(own)], ["".join(own[-1:] + own[:-1])])
    )


def _is_titled(author: str) -> bool:
    return not _TITLES.isdisjoint(name_words(author))
