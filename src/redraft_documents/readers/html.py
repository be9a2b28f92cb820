"""Web pages and text typed into an LMS. Blocks part words; inline tags do not."""

import re
from collections.abc import Iterator
from urllib.parse import unquote

from lxml import etree
from lxml.etree import _Element as Element

from redraft_core.errors import InputError
from redraft_documents.files import damaged
from redraft_documents.readers.blocks import BREAK, Anchor, Note, Piece, join_blocks
from redraft_documents.readers.document import Document
from redraft_documents.readers.plain import source_text

# Holds a comment on its element's text, quoted as in a URL.
COMMENT_ATTRIBUTE = "data-redraft-comment"

_BLOCKS = frozenset(
    """address article aside blockquote caption center dd details div dl dt figcaption figure footer
    h1 h2 h3 h4 h5 h6 header hr li main ol p pre section summary table td th tr ul""".split()  # noqa: SIM905
)
_SKIPPED = frozenset({"head", "title", "script", "style", "template", "noscript", "del", "svg"})
# How word processors mark running heads, notes, comments and list bullets when they save as HTML.
_FURNITURE = {
    "title": re.compile(r"^(?:header|footer)$"),
    "id": re.compile(r"^(?:sd(?:foot|end)note|ftn|edn)\d+$"),
    "href": re.compile(r"^#(?:ftnt|_ftn|_edn)\d+$"),
    "class": re.compile(
        r"sd(?:foot|end)noteanc|msocom|Mso(?:CommentRef|FootnoteRef)|\bfootnote(?:s|-ref)\b"
    ),
    "role": re.compile(r"^doc-(?:noteref|footnote|endnotes)$"),
    "style": re.compile(r"display:\s*none|mso-list:\s*Ignore|mso-element:\s*(?:comment|footnote)"),
    "hidden": re.compile(""),
}
# Google Docs opens each comment and footnote with a link back to its mark.
_LINK_BACK = re.compile(r"#(cmnt|ftnt)_ref(\d+)")
_COMMENT_MARK = re.compile(r"#(?:cmnt|_msocom_)(\d+)")
_WORD_COMMENT = re.compile(r"_com_(\d+)")
_WORD_PASSAGE = re.compile(r"mso-comment-reference:[^;]*_(\d+)")
_WORD_PARENT = re.compile(r"mso-comment-parent:\s*(\d+)")
_WORD_AUTHOR = re.compile(r"mso-comment-author:\s*\"?([^\";]*)")
_SPACES = re.compile(r"[ \t\r\n\f\xa0]+")
_LOOSE_SPACES = re.compile(r" +\n *|\n +| {2,}")
_CANVAS_PAGE = re.compile(r"_\w+_(text|link)\.html$")


def read(name: str, content: bytes) -> Document:
    root = _parse(source_text(name, content), name)
    if page := _CANVAS_PAGE.search(name):
        if page[1] == "link":
            raise InputError(
                "unsupported_format", f"{name} holds only a link. Ask for the essay as a file."
            )
        # Canvas heads typed text with the assignment's name and the student's.
        if (title := root.find(".//h1")) is not None:
            title.clear(keep_tail=True)
    return _document(root)


def read_markup(markup: str, name: str) -> Document:
    return _document(_parse(markup, name))


def _parse(markup: str, name: str) -> Element:
    parser = etree.HTMLParser(encoding="utf-8", remove_comments=True, huge_tree=True)
    root = etree.fromstring(markup.encode(), parser)
    # The parser gives up on markup that is nested too deeply, and keeps what came before.
    if parser.error_log.filter_from_fatals():
        raise damaged(name)
    return etree.Element("html") if root is None else root


def _document(root: Element) -> Document:
    comments = _take_notes(root) | _word_comments(root)
    _drop_running_heads(root)
    return _joined(list(_pieces(root, False, comments)), comments)


def _joined(pieces: list[Piece], comments: dict[str, Note] | None = None) -> Document:
    document = join_blocks(pieces, comments)
    return document.sub(_LOOSE_SPACES, lambda spaces: "\n" if "\n" in spaces[0] else " ")


def _take_notes(root: Element) -> dict[str, Note]:
    """Takes Google's footnotes and comments out of the page, and gives the comments."""
    comments = {}
    for link in list(root.iter("a")):
        back = _LINK_BACK.fullmatch(link.get("href", ""))
        note = next(link.iterancestors("p", "div", "li"), None) if back else None
        if not (back and note is not None and _text(note).startswith(_text(link))):
            continue
        # A note of several paragraphs has a division to itself, which it opens.
        if _has_division(note):
            note = note.getparent()
        link.clear(keep_tail=True)
        if back[1] == "cmnt":
            comments[back[2]] = Note(_joined(list(_pieces(note, False, {}))).text)
        note.clear(keep_tail=True)
    return comments


def _word_comments(root: Element) -> dict[str, Note]:
    listed = {
        found[1]: division
        for division in root.iter("div")
        if (found := _WORD_COMMENT.fullmatch(division.get("id", "")))
    }
    parents = {
        passage[1]: parent[1]
        for style in (_styles(root) if listed else ())
        if (passage := _WORD_PASSAGE.search(style)) and (parent := _WORD_PARENT.search(style))
    }
    notes = {}
    for key, division in listed.items():
        pieces = [piece for child in division for piece in _pieces(child, False, {})]
        authors = (found[1] for found in map(_WORD_AUTHOR.search, _styles(division)) if found)
        notes[key] = Note(
            _joined(pieces).text, " ".join(next(authors, "").split()), parents.get(key)
        )
    return notes


def _styles(element: Element) -> Iterator[str]:
    return (each.get("style", "") for each in element.iter("a", "span"))


def _text(element: Element) -> str:
    return "".join(element.itertext()).strip()


def _has_division(note: Element) -> bool:
    parent = note.getparent()
    if parent is None or parent.tag != "div" or parent[0] is not note:
        return False
    return sum(bool(_LINK_BACK.fullmatch(a.get("href", ""))) for a in parent.iter("a")) == 1


def _drop_running_heads(root: Element) -> None:
    """Google puts the essay directly in the body, and its heads and feet in divisions."""
    body = root.find("body")
    if body is not None and "doc-content" in body.get("class", "") and body.find("p") is not None:
        for division in body.findall("div"):
            division.clear(keep_tail=True)


def _pieces(element: Element, keeps_lines: bool, comments: dict[str, Note]) -> Iterator[Piece]:
    """Adds to `comments` those that the elements themselves hold."""
    tag = element.tag
    if not isinstance(tag, str) or tag in _SKIPPED:
        return
    if any(key in _FURNITURE and _FURNITURE[key].search(value) for key, value in element.items()):
        marks = (_COMMENT_MARK.fullmatch(link.get("href", "")) for link in element.iter("a"))
        yield from (Anchor(mark[1]) for mark in marks if mark)
        return
    if mark := _COMMENT_MARK.fullmatch(element.get("href", "")):
        yield Anchor(mark[1])
        return
    keeps_lines = keeps_lines or tag == "pre"
    edge: Piece = BREAK if tag in _BLOCKS else ""
    if text := element.get(COMMENT_ATTRIBUTE):
        edge = Anchor(f"inline {len(comments)}")
        comments[edge.comment] = Note(unquote(text))
    elif passage := _WORD_PASSAGE.search(element.get("style", "")):
        edge = Anchor(passage[1])
    yield "\n" if tag == "br" else edge
    yield _flow(element.text, keeps_lines)
    for child in element:
        yield from _pieces(child, keeps_lines, comments)
        yield _flow(child.tail, keeps_lines)
    yield edge


def _flow(text: str | None, keeps_lines: bool) -> str:
    return (text or "") if keeps_lines else _SPACES.sub(" ", text or "")
