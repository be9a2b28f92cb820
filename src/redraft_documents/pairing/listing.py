"""What a teacher needs to know of an upload's files, to choose among them."""

import textwrap
from collections import Counter
from itertools import pairwise

from msgspec import Struct

from redraft_core.records import Notice
from redraft_documents.pairing.downloads import Entry
from redraft_documents.pairing.roster import Roster
from redraft_documents.text import printable

_OPENING_CHARACTERS = 160
_OPENING_LINES = 12


class FilePreview(Struct):
    # From 1.
    draft: int
    name: str
    # Its first words, after any lines that most of the class has too.
    opening: str
    words: int
    # Why it cannot be read; empty if it can.
    problem: str


def list_files(roster: Roster) -> list[FilePreview]:
    files = []
    for number, entries in enumerate(roster.files, 1):
        tops, previews = [], []
        for entry in entries:
            found = roster.shelf.read(entry)
            text, problem = ("", found.message) if isinstance(found, Notice) else (found.text, "")
            previews.append(FilePreview(number, entry.name, "", len(text.split()), problem))
            tops.append(_top_lines(text))
        holders = Counter(line for top in tops for line in set(top))
        for preview, top in zip(previews, tops, strict=True):
            own = [line for line in top if holders[line] <= max(1, len(tops) / 2)] or top
            preview.opening = textwrap.shorten(" ".join(own), _OPENING_CHARACTERS, placeholder="…")
        files += previews
    return files


def _top_lines(text: str) -> list[str]:
    lines = [line for line in text.splitlines() if line.strip()][:_OPENING_LINES]
    return [printable(line[: 2 * _OPENING_CHARACTERS]) for line in lines]


def upload_warnings(roster: Roster) -> list[Notice]:
    def essays(entries: list[Entry]) -> set[int]:
        return {hash(text) for entry in entries if (text := roster.shelf.text(entry))}

    return [
        Notice(
            "same_files",
            f"Drafts {number} and {number + 1} hold the same essays, word for word. A Canvas or "
            "Moodle zip holds only the latest attempts, so download each draft before the next "
            "is handed in.",
        )
        for number, (old, new) in enumerate(pairwise(map(essays, roster.files)), 1)
        if old and old == new
    ] + roster.unmatched
