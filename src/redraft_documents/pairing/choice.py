"""Which of a student's files for one draft is the essay. In doubt none is, and the user is told."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import PurePosixPath

from redraft_documents.files import extension
from redraft_documents.pairing.downloads import Entry
from redraft_documents.pairing.shelf import Shelf
from redraft_documents.pairing.submission import Submission
from redraft_documents.readers import PICTURES, READABLE

ATTACHMENTS = PICTURES | {".xlsx", ".xls", ".csv", ".pptx", ".ppt", ".mp3", ".mp4", ".m4a", ".mov"}
# Typed text this short beside a file is a note to the teacher.
_LONGEST_NOTE_WORDS = 50

TWICE = "handed in twice"


@dataclass
class Choice:
    """A student's one file for a draft, or the several that could be it, or none."""

    candidates: list[Entry] = field(default_factory=list)
    # Each of the student's other files, with the reason that it was left out.
    set_aside: list[tuple[Entry, str]] = field(default_factory=list)

    def left_out(self) -> list[str]:
        return [f"{entry.name} ({reason})" for entry, reason in self.set_aside]

    def drop(self, unwanted: Sequence[Entry], reason: str) -> None:
        """Sets files aside, unless that would leave none."""
        if len(unwanted) < len(self.candidates):
            self.set_aside += [(entry, reason) for entry in unwanted]
            gone = set(unwanted)
            self.candidates = [entry for entry in self.candidates if entry not in gone]


def choose(submissions: Sequence[Submission], shelf: Shelf) -> Choice:
    choice = Choice([submission.entry for submission in submissions])
    if len(submissions) < 2:
        return choice
    if all(each.attempt for each in submissions):
        latest = max(each.attempt for each in submissions)
        earlier = [each.entry for each in submissions if each.attempt < latest]
        choice.drop(earlier, "an earlier attempt")
    typed = [
        each.entry for each in submissions if each.is_typed and each.entry in choice.candidates
    ]
    notes = [entry for entry in typed if len(shelf.text(entry).split()) <= _LONGEST_NOTE_WORDS]
    choice.drop(notes, "a note beside the essay")
    attachments = [entry for entry in choice.candidates if extension(entry.name) in ATTACHMENTS]
    choice.drop(attachments, "not an essay")
    exported = {_stem(entry) for entry in choice.candidates if extension(entry.name) in READABLE}
    unreadable = [entry for entry in choice.candidates if extension(entry.name) not in READABLE]
    choice.drop([entry for entry in unreadable if _stem(entry) in exported], TWICE)
    first, *others = choice.candidates
    if (
        others
        and (words := shelf.text(first).split())
        and all(shelf.text(other).split() == words for other in others)
    ):
        choice.drop(others, TWICE)
    return choice


def _stem(entry: Entry) -> str:
    return PurePosixPath(entry.name).stem.casefold()
