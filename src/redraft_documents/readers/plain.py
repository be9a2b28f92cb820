"""Plain text."""

from redraft_documents.files import damaged
from redraft_documents.text import decode


def read(name: str, content: bytes) -> str:
    text = decode(content, name)
    if "\0" in text:
        raise damaged(name)
    return text.replace("\r\n", "\n").replace("\r", "\n")
