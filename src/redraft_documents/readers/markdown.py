"""Markdown, read as the page that it describes."""

import re

from markdown_it import MarkdownIt

from redraft_core.limits import MAX_DRAFT_CHARACTERS, check_draft
from redraft_documents.readers import plain
from redraft_documents.readers.html import html_text

_FRONT_MATTER = re.compile(r"\A---\n(?:[\w-]+:.*\n(?:[ -] .*\n)*)+---\n")
# Exports embed pictures as one long line of text.
_EMBEDDED = re.compile(r"data:image/[\w+]+;base64,[\w+/=]+")
# In an essay an indent opens a paragraph, not a block of code, and a new line may open one too.
_PARSER = MarkdownIt("commonmark", {"breaks": True}).enable("table").disable("code")


def read(name: str, content: bytes) -> str:
    source = _EMBEDDED.sub("picture", _FRONT_MATTER.sub("", plain.read(name, content)))
    if len(source) > 2 * MAX_DRAFT_CHARACTERS:
        check_draft(name, source)
    return html_text(_PARSER.render(source), name)
