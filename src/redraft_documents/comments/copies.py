"""A teacher's file about an essay: a copy that she marked up, or a letter of feedback."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import lru_cache
from itertools import pairwise

from redraft_core.records import Comment
from redraft_core.words import tokens, words
from redraft_documents.comments.typed import split_comments
from redraft_documents.readers.document import Document, Splice

# The share of a draft's phrases that a copy has at least, and that any version of it has.
_COPY, _VERSION = 0.6, 0.3
# Of a draft's tokens: enough to find its end in a copy.
_ENDING = 6
_BRACKETED = re.compile(r" ?\[((?=[^\[\]]*[^\W\d_]{3})[^\[\]]*)\]")
# How Moodle heads and numbers the comments that it prints after the essay.
_MOODLE_INDEX = re.compile(r"^(?:Index of comments|\d+\.\d+)(?:\s+|$)", re.MULTILINE)

Phrases = frozenset[tuple[str, str]]


# A file is held against the same few drafts several times in a row.
@lru_cache(maxsize=16)
def phrases(text: str) -> Phrases:
    return frozenset(pairwise(["", *words(tokens(text))]))


def is_copy(file: Phrases, draft: Phrases) -> bool:
    return bool(draft) and len(file & draft) >= _COPY * len(draft)


def nearness(one: str, other: str) -> float:
    return len(phrases(one) & phrases(other)) / (len(phrases(one) | phrases(other)) or 1)


def is_version(file: Document, drafts: Sequence[str]) -> bool:
    own = phrases(file.text)
    return any(
        draft and len(own & draft) >= _VERSION * len(draft) for draft in map(phrases, drafts)
    )


def is_letter(file: Document, drafts: Sequence[str]) -> bool:
    """A letter may quote the essay, but it is no version of it."""
    return not file.comments and not is_version(file, drafts)


def copied_draft(file: Document, drafts: Sequence[str], likeliest: int = 0) -> int | None:
    """The index of the draft that the file is a copy of. `likeliest` decides between equals."""
    ranks = {
        index: (nearness(file.text, draft), index == likeliest)
        for index, draft in enumerate(drafts)
        if is_copy(phrases(file.text), phrases(draft))
    }
    return max(ranks, key=ranks.__getitem__, default=None)


def with_typed_comments(file: Document, drafts: Sequence[str]) -> Document:
    """What she typed, as comments: a whole letter, or a copy's brackets and closing note.

    The first of `drafts` is the one that the file is about. No draft's words are taken for hers.
    """
    if is_letter(file, drafts):
        return replace(file, comments=tuple(map(Comment, split_comments(file.text))))
    if not is_copy(phrases(file.text), phrases(drafts[0])):
        return file
    written = frozenset().union(*map(phrases, drafts))
    notes = [
        Comment(text)
        for text in split_comments(_MOODLE_INDEX.sub("", _after_the_end(file.text, drafts[0])))
        if not is_copy(written, phrases(text))
    ]
    brackets = list(_typed_brackets(file.text, drafts, {note.text for note in notes}))
    notes += [Comment(found[1], *found.span()) for found in brackets]
    marked = replace(file, comments=(*file.comments, *notes))
    return marked.spliced(Splice(*found.span(), "") for found in brackets).tidied()


def _typed_brackets(text: str, drafts: Sequence[str], notes: set[str]) -> Iterator[re.Match[str]]:
    own = {tuple(tokens(found[1])) for draft in drafts for found in _BRACKETED.finditer(draft)}
    for found in _BRACKETED.finditer(text):
        if tuple(tokens(found[1])) not in own and found[0].strip() not in notes:
            yield found


def _after_the_end(text: str, draft: str) -> str:
    """The lines of a copy that follow the draft's last words."""
    ending = r"\W+".join(map(re.escape, re.findall(r"\w+", draft[-400:])[-_ENDING:]))
    found = list(re.finditer(ending, text))
    count = len(re.findall(ending, draft))
    return text[found[count - 1].end() :].partition("\n")[2] if 0 < count <= len(found) else ""
