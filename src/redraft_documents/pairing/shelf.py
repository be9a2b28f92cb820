"""An upload's documents. Pairing, the preview and the analysis each need them."""

from redraft_core.errors import InputError
from redraft_core.records import Notice
from redraft_documents.pairing.downloads import Entry
from redraft_documents.readers import read_document
from redraft_documents.readers.document import Document

_MOST_KEPT_CHARACTERS = 30_000_000


class Shelf:
    """Parses each file once, as far as that many characters go; past them, each time."""

    def __init__(self) -> None:
        self._kept: dict[Entry, Document | Notice] = {}
        self._room = _MOST_KEPT_CHARACTERS

    def read(self, entry: Entry) -> Document | Notice:
        """The document, or why it cannot be read."""
        if entry in self._kept:
            return self._kept[entry]
        try:
            document = read_document(entry.name, entry.read())
        except InputError as error:
            return self._kept.setdefault(entry, Notice(error.code, error.message))
        self._room -= len(document.text) + sum(len(each.text) for each in document.comments)
        if self._room > 0:
            self._kept[entry] = document
        return document

    def text(self, entry: Entry) -> str:
        """Empty where it cannot be read."""
        document = self.read(entry)
        return document.text if isinstance(document, Document) else ""
