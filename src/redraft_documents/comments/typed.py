"""Comments that were typed out: in a table's cell, in JSON or in Python."""

import re
from collections.abc import Mapping
from contextlib import suppress
from typing import Any

import msgspec

from redraft_core.limits import MAX_COMMENTS
from redraft_core.records import Comment

_BULLET = re.compile(r"^(?:[-*•–]|\(?\d{1,2}[.)])\s+")
_BLANK_LINE = re.compile(r"\n\s*\n")
_OPENING_QUOTATION = re.compile(r'["“]([^"“”]{3,})["”]\W+\w')


def split_comments(text: str) -> list[str]:
    """A comment for each line; or, where blank lines part them, for each paragraph or item."""
    text = text.replace("\r\n", "\n").replace("\r", "\n").strip()
    blocks = _BLANK_LINE.split(text)
    comments: list[list[str]] = []
    for block in blocks:
        for place, line in enumerate(map(str.strip, block.split("\n"))):
            if len(blocks) == 1 or place == 0 or _BULLET.match(line):
                comments.append([])
            comments[-1].append(_BULLET.sub("", line))
    return [comment for comment in map(" ".join, comments) if comment]


def given_comments(given: Any, old: str) -> list[Comment]:
    """From a cell's text, or a list of texts and mappings. Raises `msgspec.ValidationError`."""
    if isinstance(given, str):
        if not (listed := _json_list(given)):
            texts = [text for text in split_comments(given) if text != "[]"]
            listed = [{"text": text, "quote": _opening_quotation(text)} for text in texts]
        given = listed
    items = [] if given is None else given if isinstance(given, list | tuple) else [given]
    # Too many will be refused, so their quotations are not looked for.
    searched = old if len(items) <= MAX_COMMENTS else ""
    fields = [
        _fields(item, searched) for item in items if not isinstance(item, str) or item.strip()
    ]
    # Under this name, so that an error says `$.comments[2].start`.
    return msgspec.convert({"comments": fields}, _Given).comments


class _Given(msgspec.Struct):
    comments: list[Comment]


def _json_list(cell: str) -> list[Any]:
    with suppress(msgspec.DecodeError, UnicodeError, RecursionError):
        return msgspec.json.decode(cell, type=list[str | dict[str, Any]])
    return []


def _fields(item: Any, old: str) -> Any:
    if isinstance(item, str):
        return {"text": item}
    if not isinstance(item, Mapping):
        return item
    fields = {key: value for key, value in item.items() if value is not None}
    if old and "start" not in fields and isinstance(quote := fields.get("quote"), str):
        fields["start"], fields["end"] = _place(quote, old)
    return fields


def _opening_quotation(text: str) -> str | None:
    """A comment that opens by quoting the draft is about those words."""
    quoted = _OPENING_QUOTATION.match(text)
    return quoted[1] if quoted else None


def _place(quote: str, old: str) -> tuple[int, int] | tuple[None, None]:
    """Where the draft has these words, if it has them just once."""
    pattern = r"\s+".join(re.sub("['’]", "['’]", re.escape(word)) for word in quote.split())
    found = re.finditer(pattern, old)
    first, second = next(found, None), next(found, None)
    return first.span() if pattern and first and not second else (None, None)
