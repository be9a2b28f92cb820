"""What a reader gives: a draft's text, the comments on it, and what could not be read."""

import re
from bisect import bisect_left
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field, replace
from typing import NamedTuple

from msgspec import structs

from redraft_core.records import Comment, Notice

# Stands in the text for a character that the file does not name.
UNKNOWN = "\ufffd"

# The last words before a place in a text, and the first after it.
Seam = tuple[str, str]


class Reply(Comment, frozen=True):
    """A comment that its file marks as answering another, whose anchor it shares."""

    # Who opened the thread.
    to: str = ""


class Splice(NamedTuple):
    start: int
    end: int
    text: str


@dataclass(frozen=True)
class Document:
    text: str
    comments: tuple[Comment, ...] = ()
    warnings: tuple[Notice, ...] = ()
    # Letters that the file may have lost, each with a pattern of what then stands in their place.
    lost: Mapping[str, str] = field(default_factory=dict)
    # Where a paragraph may end, though the page does not show it.
    doubtful_breaks: frozenset[Seam] = frozenset()
    # Whose tracked changes were accepted in reading it.
    editors: frozenset[str] = frozenset()
    # The file's, for messages.
    name: str = field(default="", compare=False)

    def warn(self, code: str, message: str) -> "Document":
        return replace(self, warnings=(*self.warnings, Notice(code, message)))

    def having_lost(self, letters: Iterable[str], stand_in: str) -> "Document":
        patterns = {each: f"{self.lost.get(each, each)}|{stand_in}" for each in letters}
        return replace(self, lost={**self.lost, **patterns})

    def tidied(self) -> "Document":
        """With its comments in the text's order, none empty, and no space at a passage's edge."""
        comments = []
        for comment in self.comments:
            start, end = comment.start, comment.end
            if start is not None and end is not None:
                passage = self.text[start:end].rstrip()
                end = start + len(passage)
                start = end - len(passage.lstrip())
            if text := comment.text.strip():
                comments.append(structs.replace(comment, text=text, start=start, end=end))
        comments.sort(key=lambda comment: (comment.start is None, comment.start or 0))
        return replace(self, comments=tuple(comments))

    def sub(
        self, pattern: re.Pattern[str], new: str | Callable[[re.Match[str]], str]
    ) -> "Document":
        """As `re.sub`, with each comment kept on its words."""
        return self.spliced(
            Splice(*found.span(), new if isinstance(new, str) else new(found))
            for found in pattern.finditer(self.text)
        )

    def spliced(self, splices: Iterable[Splice]) -> "Document":
        """The splices are in order and do not overlap."""
        pieces, done, length = [], 0, 0
        # For each splice: where it starts and ends in this text, and where it ends in the new one.
        places: list[tuple[int, int, int]] = []
        for start, end, text in splices:
            pieces += [self.text[done:start], text]
            length += start - done + len(text)
            done = end
            if self.comments:
                places.append((start, end, length))

        def moved(offset: int | None) -> int | None:
            if offset is None or not (passed := bisect_left(places, (offset,))):
                return offset
            _, end, new_end = places[passed - 1]
            return new_end + max(offset - end, 0)

        comments = (
            structs.replace(c, start=moved(c.start), end=moved(c.end)) for c in self.comments
        )
        return replace(self, text="".join(pieces) + self.text[done:], comments=tuple(comments))
