"""Web pages and text typed into an LMS. Blocks part words; inline tags do not."""

import re
from collections.abc import Iterator

from lxml import etree

from redraft_core.errors import InputError
from redraft_documents.files import damaged
from redraft_documents.readers import plain
from redraft_documents.readers.blocks import BREAK, join_blocks

_BLOCKS = frozenset(
    """address article aside blockquote caption center dd details div dl dt figcaption figure footer
    h1 h2 h3 h4 h5 h6 header hr li main ol p pre section summary table td th tr ul""".split()  # noqa: SIM905
)
_SKIPPED = frozenset({"head", "title", "script", "style", "template", "noscript", "del", "svg"})
# How word processors mark running heads, notes, comments and list bullets when they save as HTML.
_FURNITURE = {
    "title": re.compile(r"^(?:header|footer)$"),
    "id": re.compile(r"^(?:sd(?:foot|end)note|ftnt?|edn|cmnt|ftnt_ref|cmnt_ref)\d+$"),
    "class": re.compile(r"sd(?:foot|end)noteanc|msocom|Mso(?:CommentRef|FootnoteRef)"),
    "style": re.compile(r"display:\s*none|mso-list:\s*Ignore|mso-element:\s*(?:comment|footnote)"),
    "hidden": re.compile(""),
}
_SPACES = re.compile(r"[ \t\r\n\f]+")
_CANVAS_PAGE = re.compile(r"_\w+_(text|link)\.html$")


def read(name: str, content: bytes) -> str:
    root = _parse(plain.read(name, content), name)
    if page := _CANVAS_PAGE.search(name):
        if page[1] == "link":
            raise InputError(
                "unsupported_format", f"{name} holds only a link. Ask for the essay as a file."
            )
        # Canvas heads typed text with the assignment's name and the student's.
        if (title := root.find(".//h1")) is not None:
            title.clear(keep_tail=True)
    return _text(root)


def html_text(markup: str, name: str) -> str:
    return _text(_parse(markup, name))


def _parse(markup: str, name: str) -> etree._Element:
    parser = etree.HTMLParser(encoding="utf-8", remove_comments=True, huge_tree=True)
    root = etree.fromstring(markup.encode(), parser)
    # The parser gives up on markup that is nested too deeply, and keeps what came before.
    if parser.error_log.filter_from_fatals():
        raise damaged(name)
    return etree.Element("html") if root is None else root


def _text(root: etree._Element) -> str:
    text = re.sub(" +", " ", "".join(_pieces(root, False)))
    return join_blocks([re.sub(" ?\n ?", "\n", text)])


def _pieces(element: etree._Element, keeps_lines: bool) -> Iterator[str]:
    tag = element.tag
    if not isinstance(tag, str) or tag in _SKIPPED:
        return
    if any(key in _FURNITURE and _FURNITURE[key].search(value) for key, value in element.items()):
        return
    keeps_lines = keeps_lines or tag == "pre"
    edge = BREAK if tag in _BLOCKS else ""
    yield "\n" if tag == "br" else edge
    yield _flow(element.text, keeps_lines)
    for child in element:
        yield from _pieces(child, keeps_lines)
        yield _flow(child.tail, keeps_lines)
    yield edge


def _flow(text: str | None, keeps_lines: bool) -> str:
    return (text or "") if keeps_lines else _SPACES.sub(" ", text or "")
