"""An essay's drafts as the steps between them, each with the comments that it could answer."""

from collections.abc import Iterable, Sequence
from itertools import accumulate, pairwise
from typing import NamedTuple

from redraft_core.limits import MAX_COMMENT_CHARACTERS, MAX_COMMENTS
from redraft_core.records import Comment, Notice
from redraft_documents.comments.authors import Authors
from redraft_documents.comments.carrying import carried
from redraft_documents.comments.copies import copied_draft, is_letter, with_typed_comments
from redraft_documents.comments.doubles import doubles, without_doubles
from redraft_documents.readers import reconciled
from redraft_documents.readers.document import Document


class Draft(NamedTuple):
    document: Document
    # The teacher's files about it: marked-up copies, and letters of feedback.
    marked: Sequence[Document] = ()
    # Her comments from elsewhere, without anchors.
    given: Sequence[Comment] = ()


class Step(NamedTuple):
    old: str
    new: str
    # Anchored in `old`.
    comments: list[Comment]
    warnings: list[Notice]


def compared(
    old: Document,
    new: Document,
    marked: Sequence[Document] = (),
    given: Sequence[Comment] = (),
    student: str = "",
) -> Step:
    """Two drafts as a pair. `student` is their writer's name, to tell her own comments by."""
    earlier, later = [], []
    for file in marked:
        if copied_draft(file, [old.text, new.text]) == 1:
            later.append(file)
        else:
            earlier.append(file)
    return steps([Draft(old, earlier, given), Draft(new, later)], student)[0]


def steps(drafts: Sequence[Draft], student: str = "", has_sequel: bool = False) -> list[Step]:
    """A comment belongs to the step after the first draft that has it.

    It belongs to the step before if that draft is the last, or the student has answered it there.
    `has_sequel` says that the last of these is not the last draft that was asked for.
    """
    texts = [draft.document.text for draft in drafts]
    files = [draft.document for draft in drafts] + [f for draft in drafts for f in draft.marked]
    authors = Authors(files, student)
    found = []
    # The comments of the steps so far, and the text that they are anchored in.
    counted: list[Comment] = []
    counted_text = ""
    for index, (earlier, later) in enumerate(pairwise(drafts)):
        old, new = reconciled(earlier.document, later.document)
        step = _Gathering(old.text, authors, carried(counted, counted_text, old.text))
        step.warnings += old.warnings + new.warnings
        step.take_from_draft(old)
        step.check_editors(old)
        for file in earlier.marked:
            step.take_from_copy(file, [texts[index], *texts])
        step.add(earlier.given)
        is_last = index + 2 == len(drafts) and not has_sequel
        step.take_from_draft(new, answered_only=not is_last)
        if is_last:
            for file in later.marked:
                step.take_from_last_copy(file)
        comments = step.within_limits()
        found.append(Step(old.text, new.text, comments, step.warnings))
        counted, counted_text = (comments + step.counted)[: 2 * MAX_COMMENTS], old.text
    return found


class _Gathering:
    """One step's comments, each once."""

    def __init__(self, text: str, authors: Authors, counted: list[Comment]) -> None:
        self.text, self.authors, self.counted = text, authors, counted
        self.warnings: list[Notice] = []
        self._comments: list[Comment] = []
        # Those of earlier steps that still stand in the drafts, and so in any copy of them.
        self._left_over: list[Comment] = []
        self._has_unread = False

    def add(self, comments: Iterable[Comment]) -> None:
        if len(self._comments) > 2 * MAX_COMMENTS:
            return
        fresh = without_doubles(self._left_over, [each for each in comments if each.text.strip()])
        again = doubles(self._comments, fresh)
        for index, known in again.items():
            self._comments[known] = max(self._comments[known], fresh[index], key=_exactness)
        self._comments += [each for index, each in enumerate(fresh) if index not in again]

    def take_from_draft(self, draft: Document, answered_only: bool = False) -> None:
        comments = self._read(draft, answered_only)
        stale = doubles(self.counted, comments)
        self._left_over = []
        self.add(each for index, each in enumerate(comments) if index not in stale)
        self._left_over = [comments[index] for index in stale]

    def take_from_copy(self, file: Document, drafts: Sequence[str]) -> None:
        marked = with_typed_comments(file, drafts)
        if not marked.comments:
            self._warn(
                "no_comments",
                f"{file.name} has no comments to read. Handwriting, and notes that were printed "
                "into the page, cannot be read.",
            )
        elif is_letter(file, drafts):
            self._warn(
                "comments_from_letter",
                f"{file.name} is not a copy of the essay, so each of its paragraphs is taken as "
                "a general comment.",
            )
        elif copied_draft(file, drafts) is None:
            self._warn(
                "comments_on_other_text",
                f"{file.name} has comments on another text than this essay. Check that it is the "
                "right file.",
            )
        self.add(self._read(marked))

    def take_from_last_copy(self, file: Document) -> None:
        self._warn(
            "comments_on_last_draft",
            f"{file.name} is a copy of the last draft, so some of its comments may have been "
            "made after the student revised.",
        )
        self.take_from_draft(file)

    def check_editors(self, draft: Document) -> None:
        if draft.editors & {comment.author for comment in self._comments if comment.author}:
            self._warn(
                "teachers_edits",
                f"{draft.name} has tracked changes by the writer of its comments. They are read "
                "as accepted, so undoing one shows as the student's change. To avoid that, give "
                "the student's own file as the draft, and this one as its comments.",
            )

    def within_limits(self) -> list[Comment]:
        comments = sorted(self._comments, key=lambda each: (each.start is None, each.start or 0))
        fitting = [each for each in comments if _size(each) <= MAX_COMMENT_CHARACTERS]
        totals = accumulate(map(_size, fitting))
        room = sum(total <= MAX_COMMENT_CHARACTERS for total in totals)
        kept = fitting[: min(room, MAX_COMMENTS)]
        if self._has_unread or len(kept) < len(comments):
            self._warn(
                "comments_left_out",
                f"Some comments are left out, and {len(kept):,} kept: a pair may have "
                f"{MAX_COMMENTS:,}, with {MAX_COMMENT_CHARACTERS:,} characters in all.",
            )
        return kept

    def _read(self, file: Document, answered_only: bool = False) -> list[Comment]:
        listed = self.authors.teachers_comments(file)
        comments = [comment for comment, is_answered in listed if is_answered or not answered_only]
        self._has_unread |= len(comments) > MAX_COMMENTS
        return carried(comments[:MAX_COMMENTS], file.text, self.text)

    def _warn(self, code: str, message: str) -> None:
        self.warnings.append(Notice(code, message))


def _exactness(comment: Comment) -> tuple[bool, bool]:
    return comment.start is not None, comment.start != comment.end


def _size(comment: Comment) -> int:
    return len(comment.text) + len(comment.author)
