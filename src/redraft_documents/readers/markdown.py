"""Markdown, read as the page that it describes."""

import re
from urllib.parse import quote

from markdown_it import MarkdownIt

from redraft_core.limits import MAX_DRAFT_CHARACTERS, check_draft
from redraft_documents.readers.document import Document
from redraft_documents.readers.exported_notes import without_notes
from redraft_documents.readers.html import COMMENT_ATTRIBUTE, read_markup
from redraft_documents.readers.plain import source_text

_FRONT_MATTER = re.compile(r"\A---\n(?:[\w-]+:.*\n(?:[ -] .*\n)*)+---\n")
# Exports embed pictures as one long line of text.
_EMBEDDED = re.compile(r"data:image/[\w+]+;base64,[\w+/=]+")
# A footnote with its further lines and indented paragraphs, a footnote's mark, and a heading's id.
_UNSHOWN = re.compile(
    r"^ {0,3}\[\^[^\s\[\]]+\]:.*(?:\n(?!\[\^|#)\S.*|\n+(?: {2}|\t).*)*"
    r"|\[\^[^\s\[\]]+\]|\^\[[^\[\]]*\]|\{#[^\s{}]+\}$",
    re.MULTILINE,
)
# CriticMarkup's tracked changes and comments, and HTML's comments.
_CHANGE = re.compile(r"\{--[^{}]*--\}|\{\+\+([^{}]*)\+\+\}|\{~~[^{}~]*~>([^{}]*)~~\}")
_COMMENT = re.compile(
    r"(?:\{==(?P<passage>[^{}]*)==\})?\{>>(?P<critic>[^{}]*)<<\}|<!--(?P<html>[^<]*?)-->"
)
# In an essay an indent opens a paragraph, not a block of code, and a new line may open one too.
_PARSER = (
    MarkdownIt("commonmark", {"breaks": True}).enable(["table", "strikethrough"]).disable("code")
)


def read(name: str, content: bytes) -> Document:
    source = _EMBEDDED.sub("picture", _FRONT_MATTER.sub("", source_text(name, content)))
    if len(source) > 2 * MAX_DRAFT_CHARACTERS:
        check_draft(name, source)
    source = _COMMENT.sub(_as_element, _CHANGE.sub(r"\1\2", _UNSHOWN.sub("", source)))
    return without_notes(read_markup(_PARSER.render(source), name))


def _as_element(comment: re.Match[str]) -> str:
    text = quote(comment["critic"] or comment["html"] or "")
    return f'<span {COMMENT_ATTRIBUTE}="{text}">{comment["passage"] or ""}</span>'
