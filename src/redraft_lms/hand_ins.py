"""Which of an attempt's files is the essay, and what it says."""

from collections.abc import Sequence
from dataclasses import dataclass
from fnmatch import fnmatchcase
from functools import partial
from itertools import pairwise

from redraft_core.records import Notice
from redraft_documents.files import extension
from redraft_documents.names import name_words
from redraft_documents.pairing.choice import Choice, choose
from redraft_documents.pairing.classmates import WITHHELD
from redraft_documents.pairing.downloads import Entry
from redraft_documents.pairing.shelf import Shelf
from redraft_documents.pairing.submission import Submission
from redraft_documents.pairing.wording import Likeness, wording_of
from redraft_documents.readers.document import Document
from redraft_documents.text import printable
from redraft_lms.downloads import Downloads
from redraft_lms.work import Attempt, File, Student

TYPED = "typed text.html"


class Files:
    """One student's files. Each is downloaded when it is first read."""

    def __init__(
        self,
        downloads: Downloads,
        student: Student,
        class_names: Sequence[frozenset[str]],
        ignored: Sequence[str],
    ) -> None:
        self.shelf, self._downloads = Shelf(), downloads
        own = set(name_words(student.name))
        self._classmates = [name for name in class_names if not name <= own]
        self._ignored = [pattern.casefold() for pattern in ignored]

    def entry(self, file: File) -> Entry:
        """A classmate's name would outlive her erasure in this student's record."""
        words = set(name_words(file.name))
        is_withheld = any(name <= words for name in self._classmates)
        name = WITHHELD + extension(file.name) if is_withheld else printable(file.name)
        return Entry(name, partial(self._downloads.read, file._replace(name=name)))

    def is_ignored(self, name: str) -> bool:
        name = name.casefold()
        return any(name == each or fnmatchcase(name, each) for each in self._ignored)

    def choice(self, attempt: Attempt) -> Choice:
        entries = {self.entry(file): file.name for file in attempt.files}
        if attempt.typed.strip():
            entries[Entry(TYPED, partial(attempt.typed.encode, errors="replace"))] = TYPED
        ignored = [entry for entry, name in entries.items() if self.is_ignored(name)]
        kept = [
            Submission(entry, "", "", "", is_typed=entry.name == TYPED)
            for entry in entries
            if entry not in ignored
        ]
        choice = choose(kept, self.shelf)
        choice.set_aside += [(entry, "ignored") for entry in ignored]
        return choice


@dataclass
class HandIn:
    attempt: Attempt
    choice: Choice
    essay: Document | Notice


def read_attempts(attempts: Sequence[Attempt], files: Files) -> list[HandIn]:
    choices = [files.choice(attempt) for attempt in attempts]
    for earlier, later in pairwise(choices):
        _keep_the_revised(earlier, later, files.shelf)
    return [
        HandIn(attempt, choice, _essay(attempt, choice, files.shelf))
        for attempt, choice in zip(attempts, choices, strict=True)
    ]


def _keep_the_revised(earlier: Choice, later: Choice, shelf: Shelf) -> None:
    """Of several files, the essay is the only one that the other draft has in other words."""
    entries = earlier.candidates + later.candidates
    if len(entries) < 3 or not (earlier.candidates and later.candidates):
        return
    texts = [shelf.text(entry) for entry in entries]
    wordings, count = [*map(wording_of, texts)], len(earlier.candidates)
    likeness = Likeness(wordings[:count], wordings[count:])
    matches = [
        (old, new)
        for old in range(count)
        if (new := likeness.clear_match(old)) is not None and texts[old] != texts[new]
    ]
    if len(matches) != 1:
        return
    sides = (range(count), range(count, len(entries)))
    for choice, side, essay in zip((earlier, later), sides, matches[0], strict=True):
        others = [at for at in side if at != essay]
        # A longer file may be the essay rewritten, and one that cannot be read may be anything.
        if all(0 < len(texts[at]) < 2 * len(texts[essay]) for at in others):
            choice.drop([entries[at] for at in others], "unlike the other draft")


def _essay(attempt: Attempt, choice: Choice, shelf: Shelf) -> Document | Notice:
    if attempt.instead:
        return Notice(
            "unsupported_format",
            f"The student handed in {attempt.instead}. Ask for the essay as a file or as text.",
        )
    if not choice.candidates:
        return Notice("empty_draft", "The attempt has no file and no text.")
    read = [shelf.read(entry) for entry in choice.candidates]
    for each in read:
        if len(read) == 1 or (isinstance(each, Notice) and each.code == "download_failed"):
            return each
    names = "; ".join(entry.name for entry in choice.candidates)
    return Notice(
        "ambiguous_file",
        f"Any of these could be the essay: {names}. Leave the others out with --ignore.",
    )
