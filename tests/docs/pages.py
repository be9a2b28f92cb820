"""The documentation's pages, and their links and examples."""

import re
from pathlib import Path

from markdown_it import MarkdownIt

ROOT = Path(__file__).parents[2]
PAGES = [
    "README.md",
    "CHANGELOG.md",
    "examples/README.md",
    *sorted(f"docs/{path.name}" for path in ROOT.glob("docs/*.md")),
]


def _tokens(page):
    return MarkdownIt("js-default").parse((ROOT / page).read_text())


def _inline(page):
    return [child for token in _tokens(page) for child in token.children or ()]


def anchors(page):
    """As GitHub makes them from the headings."""
    tokens = _tokens(page)
    titles = (tokens[at + 1].content for at, t in enumerate(tokens) if t.type == "heading_open")
    return {re.sub(r"[^\w -]", "", title).lower().replace(" ", "-") for title in titles}


def links(page):
    """Those that stay in the repository."""
    targets = (token.attrs.get("href") or token.attrs.get("src") for token in _inline(page))
    return [target for target in targets if target and "://" not in target]


def blocks(page, language):
    return [t.content for t in _tokens(page) if t.type == "fence" and t.info == language]


def shell_lines(page):
    return [line for each in blocks(page, "sh") for line in each.replace("\\\n", "").splitlines()]


def code_spans(page):
    return [token.content for token in _inline(page) if token.type == "code_inline"]
