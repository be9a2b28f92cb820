"""What a report needs to know about one revision: its words, its marks and its size."""

from collections.abc import Iterator, Sequence
from typing import Literal

from redraft_core.edits import change_only_spaces
from redraft_core.records import Quote, Result, Revision, Span

Side = Literal["old", "new"]

_LARGEST = 3


def counts(revision: Revision) -> bool:
    """Whether this is a change to the essay itself."""
    return revision.part == "body" and revision.operation != "nochange"


def sentences(quotes: Sequence[Quote]) -> str:
    """Their text, on one line."""
    return " ".join(" ".join([quote.text for quote in quotes]).split())


def stretches(result: Result, revision: Revision, side: Side) -> Iterator[tuple[str, bool]]:
    """One side's text in pieces, each with whether it was edited."""
    text: str = getattr(result, side)
    quotes: list[Quote] = getattr(revision, side)
    spans: list[Span] = [getattr(edit, side) for edit in revision.edits]
    is_spacing = bool(spans) and change_only_spaces(revision.edits, result.old, result.new)
    for index, quote in enumerate(quotes):
        if index and (not is_spacing or quotes[index - 1].end < quote.start):
            yield " ", is_spacing and any(span.end == quote.start for span in spans)
        if revision.operation in ("add", "delete"):
            yield quote.text, True
            continue
        position = quote.start
        for span in spans:
            start, end = max(span.start, position), min(span.end, quote.end)
            edited = text[start:end] if is_spacing else text[start:end].strip()
            if edited:
                start = text.index(edited, start)
                yield text[position:start], False
                yield edited, True
                position = start + len(edited)
        yield text[position : quote.end], False


def edited_text(result: Result, revision: Revision, side: Side) -> str:
    """What was taken out of the old side, or put into the new."""
    return " ".join([text for text, is_edited in stretches(result, revision, side) if is_edited])


def size(result: Result, revision: Revision) -> int:
    """How many words were taken out or put in."""
    taken_out, put_in = edited_text(result, revision, "old"), edited_text(result, revision, "new")
    return len(taken_out.split()) + len(put_in.split())


def content_changes(result: Result) -> list[Revision]:
    return [each for each in result.revisions if each.category == "content" and counts(each)]


def largest_content_changes(result: Result) -> list[Revision]:
    return sorted(content_changes(result), key=lambda revision: -size(result, revision))[:_LARGEST]
