"""A draft from its file. A reader is imported only when its format turns up."""

import re
from dataclasses import replace
from importlib import import_module
from pathlib import Path

from redraft_core.errors import InputError
from redraft_core.limits import check_draft
from redraft_documents.files import ZIP_SIGNATURE, damaged, extension, locked, read_bytes, reading
from redraft_documents.limits import MAX_FILE_BYTES, MAX_MARKUP_BYTES, check_size
from redraft_documents.readers.document import Document
from redraft_documents.readers.list_markers import without_differing_markers
from redraft_documents.readers.lost_breaks import with_breaks_of
from redraft_documents.readers.lost_letters import restored, warn_of_unknown
from redraft_documents.readers.symbols import PRIVATE_SYMBOL, symbol

PICTURES = frozenset({".jpg", ".jpeg", ".png", ".gif", ".heic", ".webp", ".tif", ".tiff", ".bmp"})

# Formats that only their extension gives away, and the module of this package that reads each.
_BY_EXTENSION = {
    **dict.fromkeys((".txt", ".text", ""), "plain"),
    **dict.fromkeys((".md", ".markdown"), "markdown"),
    **dict.fromkeys((".html", ".htm", ".xhtml"), "html"),
}
_SIGNED = (".docx", ".odt", ".pdf", ".rtf")
READABLE = frozenset({*_BY_EXTENSION, *_SIGNED})

_OLD_OFFICE = b"\xd0\xcf\x11\xe0"
_ADVICE = {
    ".doc": "is in Word's old format. Open it in Word and save it as .docx.",
    ".pages": "is an Apple Pages file. In Pages, choose File > Export To > Word.",
    ".gdoc": "is only a link to a Google Doc. In Google Docs, choose File > Download > Word.",
    ".zip": "is a zip, not a draft. Unpack it and use the essay inside.",
    **dict.fromkeys(PICTURES, "is a picture, with no text to read. Ask for the typed essay."),
}
_INVISIBLE = re.compile("[\u00ad\u200b\u2060\ufeff]")


def read_file(path: Path) -> Document:
    return read_document(str(path), read_bytes(path, str(path)))


def read_document(name: str, content: bytes) -> Document:
    """A draft, or an `InputError` that names the file and says what to do."""
    check_size(name, len(content), MAX_FILE_BYTES)
    if not content:
        check_draft(name, "")
    reader = import_module(f"{__name__}.{_format(name, content)}")
    with reading(name):
        document: Document = reader.read(name, content).sub(_INVISIBLE, "")
    check_draft(name, document.text)
    document = document.sub(PRIVATE_SYMBOL, lambda found: symbol(ord(found[0])))
    return replace(warn_of_unknown(document, name).tidied(), name=name)


def reconciled(old: Document, new: Document) -> tuple[Document, Document]:
    """Two drafts, without the differences that only their files' formats made."""
    old, new = without_differing_markers(old, new)
    old, new = restored(old, new), restored(new, old)
    return with_breaks_of(new, old), with_breaks_of(old, new)


def unsupported(name: str, kind: str = "") -> InputError:
    advice = _ADVICE.get(
        kind or extension(name),
        "is not a kind of file that Redraft reads. Save it as docx, PDF, odt, rtf, HTML or txt.",
    )
    return InputError("unsupported_format", f"{name} {advice}")


def _format(name: str, content: bytes) -> str:
    """The content outranks the extension, since students rename files to get them accepted."""
    kind = extension(name)
    if content.startswith(ZIP_SIGNATURE):
        return "office"
    if content.startswith(b"%PDF-") or (kind == ".pdf" and b"%PDF-" in content[:1024]):
        return "pdf"
    if content.startswith(b"{\\rtf"):
        return "rtf"
    if content.startswith(_OLD_OFFICE):
        if "EncryptedPackage".encode("utf-16-le") in content:
            raise locked(name)
        raise unsupported(name, ".doc" if kind in READABLE else kind)
    if kind not in _BY_EXTENSION:
        raise damaged(name) if kind in _SIGNED else unsupported(name)
    check_size(name, len(content), MAX_MARKUP_BYTES)
    return _BY_EXTENSION[kind]
