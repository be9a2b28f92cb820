"""Footnotes and comments as Google Docs writes them into text: `[1]` or `[a]` at the place, and
again before the note at the end."""

import re
from dataclasses import replace

from redraft_core.records import Comment
from redraft_documents.readers.document import Document, Splice

_FIRST_COMMENT = re.compile(r"^\[a\]", re.MULTILINE)
_COMMENT = re.compile(r"^\[([a-z]{1,2})\]", re.MULTILINE)
# A bracketed letter that opens a word is a quotation's: `“[a]ll of us”`.
_COMMENT_MARK = re.compile(r"(?<=[^\s\"“‘(])\[([a-z]{1,2})\]|\[([a-z]{1,2})\](?![a-z])")
# A student's own numbered sources have no rule above them.
_FOOTNOTES = re.compile(r"^_{8,}\s+^(?=\[1\])", re.MULTILINE)
_FOOTNOTE = re.compile(r"^\[(\d+)\]", re.MULTILINE)
_FOOTNOTE_MARK = re.compile(r"\[(\d+)\]")
_PAGE_BREAK = re.compile(r"^_{16} *$", re.MULTILINE)


def without_notes(document: Document) -> Document:
    return _without_footnotes(_without_comments(document)).sub(_PAGE_BREAK, "")


def _without_comments(document: Document) -> Document:
    text = document.text
    start = max((found.start() for found in _FIRST_COMMENT.finditer(text)), default=0)
    _, *listed = _COMMENT.split(text[start:])
    bodies = dict(zip(listed[::2], listed[1::2], strict=True))
    marks = {found[1] or found[2]: found for found in _COMMENT_MARK.finditer(text, 0, start)}
    if not (found := [marks[label] for label in bodies if label in marks]):
        return document
    comments = [
        Comment(body, *(marks[label].span() if label in marks else (None, None)))
        for label, body in bodies.items()
    ]
    return _cut(replace(document, comments=(*document.comments, *comments)), found, start)


def _without_footnotes(document: Document) -> Document:
    text = document.text
    if not (rule := _FOOTNOTES.search(text)):
        return document
    numbers = set(_FOOTNOTE.findall(text, rule.end()))
    marks = [mark for mark in _FOOTNOTE_MARK.finditer(text, 0, rule.start()) if mark[1] in numbers]
    return _cut(document, marks, rule.start()) if marks else document


def _cut(document: Document, marks: list[re.Match[str]], notes_start: int) -> Document:
    body_end = len(document.text[:notes_start].rstrip())
    spans = [*sorted(mark.span() for mark in marks), (body_end, len(document.text))]
    return document.spliced(Splice(start, end, "") for start, end in spans)
