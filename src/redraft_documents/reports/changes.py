"""What a report needs to know about one revision: its words, its marks and its size."""

from collections.abc import Iterator, Sequence
from typing import Literal

from redraft_core.edits import change_only_spaces
from redraft_core.records import Quote, Result, Revision

Side = Literal["old", "new"]


def counts(revision: Revision) -> bool:
    """Whether this is a change to the essay itself."""
    return revision.part == "body" and revision.operation != "nochange"


def sentences(quotes: Sequence[Quote]) -> str:
    return " ".join(word for quote in quotes for word in quote.text.split())


def stretches(result: Result, revision: Revision, side: Side) -> Iterator[tuple[str, bool]]:
    """One side's text in pieces, each with whether it was edited."""
    text: str = getattr(result, side)
    spans = [getattr(edit, side) for edit in revision.edits]
    is_spacing = change_only_spaces(revision.edits, result.old, result.new)
    quotes = getattr(revision, side)
    for index, quote in enumerate(quotes):
        if index and (not is_spacing or quotes[index - 1].end < quote.start):
            yield " ", is_spacing and any(span.end == quote.start for span in spans)
        if revision.operation in ("add", "delete"):
            yield quote.text, True
            continue
        position = quote.start
        for span in spans:
            start, end = max(span.start, position), min(span.end, quote.end)
            if words := text[start:end] if is_spacing else text[start:end].strip():
                start = text.index(words, start)
                yield text[position:start], False
                yield words, True
                position = start + len(words)
        yield text[position : quote.end], False


def size(result: Result, revision: Revision) -> int:
    """How many words were taken out or put in."""
    sides: tuple[Side, Side] = ("old", "new")
    pieces = (piece for side in sides for piece in stretches(result, revision, side))
    return sum(len(text.split()) for text, is_edited in pieces if is_edited)


def largest_content_changes(result: Result) -> list[Revision]:
    content = [each for each in result.revisions if counts(each) and each.category == "content"]
    return sorted(content, key=lambda revision: -size(result, revision))[:3]
