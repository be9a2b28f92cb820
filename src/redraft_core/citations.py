"""In-text citations, as MLA and APA write them."""

import re

_NAME = r"[A-Z][\w'’-]+"
_NAMES = rf"{_NAME}(?:(?:,| and| &|, &|, and)? {_NAME}){{0,4}}(?: et al\.?)?"
_YEAR = r"(?:(?:1[6-9]|20)\d\d[a-z]?|n\.d\.)"
_PLACE = r"(?:pp?|pg|pgs|par|para|paras|[Pp]aragraph|[Pp]age|[Ll]ines?)\.? ?\d+(?:[-–]\d+)?"
_PAGES = r"\d{1,4}(?:[-–]\d{1,4})?"
_TITLE = r"[\"“][^\"“”()]{1,80}[\"”]"
# A capital and a number in brackets that cite nothing.
_NO_SOURCE = (
    r"(?:Grade|Age|Ages|Room|Level|Figure|Fig|Table|Type|Apollo|January|February|March|April|May"
    r"|June|July|August|September|October|November|December)\b"
)
_CITATION = re.compile(
    rf"\((?:(?!{_NO_SOURCE})(?:qtd\. in )?(?:{_NAMES}|{_TITLE}),? (?:{_YEAR}|{_PLACE}|{_PAGES})"
    rf"(?:[,;] [^()]{{1,80}})?|{_PLACE}|{_NAME} et al\.?"
    rf"|(?<=[\"”] \()(?:{_NAMES}|{_TITLE}|{_PAGES})|(?<=[\"”]\()(?:{_NAMES}|{_PAGES}))\)"
)


def citations(text: str) -> list[str]:
    return _CITATION.findall(text)
