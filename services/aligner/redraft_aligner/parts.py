"""Which paragraphs are the essay, and which are its heading or its list of sources.

In doubt a paragraph is body: a counted title is a small fault, a hidden revision a large one.
"""

import re
from collections.abc import Sequence

from redraft_aligner.paragraphs import SENTENCE_END
from redraft_core.records import Part

_MOST_HEADING_LINES = 12
_LONGEST_HEADING = 160
_LONGEST_CITATION = 600

_FIELD = re.compile(
    r"(?:(?:student |last |first )?name|student(?: id)?|date|due(?: date)?|class|course|period"
    r"|block|section|teacher|instructor|professor|assignment|title|running head)\s*:",
    re.IGNORECASE,
)
_SIGNPOST = re.compile(
    r"(?:abstract|introduction|conclusion):?|[(\[]?(?:word count\W{0,3}[\d,]+(?: words)?"
    r"|[\d,]+ words)[.)\]]?|page \d+(?: of \d+)?",
    re.IGNORECASE,
)
_ABBREVIATION = re.compile(
    r"\b(?:[A-Z]|Mr|Mrs|Ms|Mx|Dr|Prof|Jr|Sr|St|Per|Pd|No|vs|Eng|Jan|Feb|Mar|Apr|Aug|Sept?|Oct"
    r"|Nov|Dec)\."
)
_FULL_STOP = re.compile(r"""\.["'”’)]*(?:\s|$)""")
_OPINION = re.compile(r"(?:i|we) (?:think|believe|feel|agree|disagree)\b|in my opinion", re.I)
_SOURCES_TITLE = re.compile(
    r"\W{0,4}(?:works? (?:cited|sited|consulted)(?: page)?|references?(?: list| page)?|citations?"
    r"|(?:annotated )?bibliography|(?:my )?(?:re)?sources?(?: cited| used)?|endnotes|footnotes)"
    r"(?:\W{0,4}$|\s*:\s*(?P<entry>.+))",
    re.IGNORECASE | re.DOTALL,
)
_LINK = re.compile(r"https?://|www\.|\bdoi\b", re.IGNORECASE)
_APA_OPENING = re.compile(r"[^()]{2,160}\.\s+\((?:\d{4}[a-z]?(?:,[^()]{1,20})?|n\.d\.)\)\.\s")
_MLA_OPENING = re.compile(r"""[A-Z][\w'’-]+,\s[A-Z][^.]{0,60}\.\s+["“][^"”]+[.?!]["”]\s+[A-Z]""")
_YEAR = re.compile(r"\b(?:1[5-9]|20)\d\d\b")


def label_parts(paragraphs: Sequence[str]) -> list[Part]:
    """The part of the essay that each paragraph belongs to."""
    parts: list[Part] = ["body"] * len(paragraphs)
    first = _count_heading_lines(paragraphs)
    parts[:first] = ["heading"] * first
    in_sources = False
    # The first paragraph after the heading is always body, so that no essay is left without one.
    for index in range(first + 1, len(paragraphs)):
        text = paragraphs[index]
        if _opens_sources(text, paragraphs[index + 1 : index + 2]):
            in_sources = True
            parts[index] = "references"
        elif _SIGNPOST.fullmatch(text):
            parts[index] = "heading"
        elif in_sources and not _is_prose(text):
            parts[index] = "references"
    for index in range(len(paragraphs) - 1, first, -1):
        if parts[index] == "body":
            if not _is_plain_citation(paragraphs[index]):
                break
            parts[index] = "references"
    return parts


def _count_heading_lines(paragraphs: Sequence[str]) -> int:
    for index, text in enumerate(paragraphs[: _MOST_HEADING_LINES + 1]):
        if not _is_heading(text):
            # Where the essay has no full stops either, their absence marks no heading.
            is_punctuated = any(mark in line for line in paragraphs[index:] for mark in ".!?")
            return index if is_punctuated else 0
    return 0


def _is_heading(text: str) -> bool:
    if len(text) > _LONGEST_HEADING:
        return False
    words = text.split()
    if _FIELD.match(text) or _SIGNPOST.fullmatch(text):
        return len(words) <= 16
    bare = _ABBREVIATION.sub("A", text)
    if _FULL_STOP.search(bare) or _OPINION.match(text) or text.endswith((",", ";")):
        return False
    in_title_case = len(words) > 1 and _lower_case_share(words) <= 0.4
    if SENTENCE_END.search(bare):
        return in_title_case and len(words) > 2 and not text.isupper()
    if in_title_case:
        return len(words) <= 22
    return len(words) <= (4 if text[:1].islower() else 12)


def _opens_sources(text: str, following: Sequence[str]) -> bool:
    title = _SOURCES_TITLE.match(text)
    entries = [title["entry"]] if title and title["entry"] else following
    return title is not None and not any(map(_is_prose, entries))


def _is_prose(text: str) -> bool:
    if len(text) > _LONGEST_CITATION:
        return _lower_case_share(text.split()) > 0.6
    if _LINK.search(text) or _APA_OPENING.match(text):
        return False
    return bool(SENTENCE_END.search(text[-6:])) and _lower_case_share(text.split()) > 0.6


def _is_plain_citation(text: str) -> bool:
    """Whether a paragraph is a source even with no title above it."""
    if len(text) > _LONGEST_CITATION:
        return False
    if _APA_OPENING.match(text):
        return _lower_case_share(text.partition("(")[0].split()) <= 0.4
    if _MLA_OPENING.match(text):
        return bool(_YEAR.search(text) or _LINK.search(text)) and not _is_prose(text)
    return bool(_LINK.match(text)) and len(text.split()) == 1


def _lower_case_share(words: list[str]) -> float:
    return sum(word[0].islower() for word in words) / max(len(words), 1)
