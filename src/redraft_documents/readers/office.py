"""Word and OpenDocument files, which are both zips of XML."""

import re
from io import BytesIO

from lxml import etree

from redraft_documents.files import locked, open_zip, read_member
from redraft_documents.limits import MAX_MARKUP_BYTES, MAX_UNPACKED_BYTES
from redraft_documents.readers import docx, odt, unsupported
from redraft_documents.readers.document import Document

_WORD_PART = re.compile(r"word/document\d*\.xml")
_COMMENTS_PART = re.compile(r"word/comments\d*\.xml")
_THREADS_PART = re.compile(r"word/commentsExtended\d*\.xml")


def read(name: str, content: bytes) -> Document:
    with open_zip(BytesIO(content), name, MAX_UNPACKED_BYTES) as archive:

        def part(path: str) -> etree._Element:
            xml = read_member(archive, archive.getinfo(path), name, MAX_MARKUP_BYTES)
            parser = etree.XMLParser(resolve_entities=False, remove_comments=True, remove_pis=True)
            return etree.fromstring(xml, parser)

        def listed(pattern: re.Pattern[str]) -> list[etree._Element]:
            path = min(filter(pattern.fullmatch, names), default=None)
            return part(path).findall("{*}*") if path else []

        names = set(archive.namelist())
        if "META-INF/manifest.xml" in names:
            if part("META-INF/manifest.xml").find(".//{*}encryption-data") is not None:
                raise locked(name)
            if (body := part("content.xml").find("{*}body/{*}text")) is not None:
                return odt.read_body(body)
        # Word for the web numbers the main part.
        for path in filter(_WORD_PART.fullmatch, sorted(names)):
            if (body := part(path).find("{*}body")) is not None:
                return docx.read_body(body, listed(_COMMENTS_PART), listed(_THREADS_PART))
    raise unsupported(name, ".pages" if "Index/Document.iwa" in names else "")
