"""Plain text."""

from redraft_core.errors import InputError
from redraft_documents.readers.document import Document
from redraft_documents.readers.exported_notes import without_notes
from redraft_documents.text import decode


def read(name: str, content: bytes) -> Document:
    return without_notes(Document(source_text(name, content)))


def source_text(name: str, content: bytes) -> str:
    text = decode(content, name)
    # An export may leave a stray NUL; many of them mean that this is not text.
    if text.count("\0") > len(text) / 100:
        raise InputError("unknown_encoding", f"{name} is not plain text. Save it as UTF-8 or docx.")
    return text.replace("\0", "").replace("\r\n", "\n").replace("\r", "\n")
