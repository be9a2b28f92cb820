"""Where a draft's paragraphs lie. A result keeps only its sentences and the text between them."""

import re
from collections.abc import Iterable
from itertools import pairwise
from typing import NamedTuple

from redraft_core.records import Quote, Result, Revision

_BLANK_LINE_OR_INDENT = re.compile(r"\n\s")


class Sentence(NamedTuple):
    quote: Quote
    revision: Revision

    @property
    def is_new(self) -> bool:
        return self.revision.operation == "add"


Paragraph = list[Sentence]


def later_paragraphs(result: Result) -> list[Paragraph]:
    """Those of the later draft's body."""
    body = (revision for revision in result.revisions if revision.part == "body")
    sentences = [Sentence(quote, revision) for revision in body for quote in revision.new]
    sentences.sort(key=lambda sentence: sentence.quote.start)
    openers = paragraph_openers(result.new, (sentence.quote for sentence in sentences))
    paragraphs: list[Paragraph] = []
    for sentence in sentences:
        if sentence.quote.start in openers or not paragraphs:
            paragraphs.append([])
        paragraphs[-1].append(sentence)
    return paragraphs


def paragraph_openers(text: str, quotes: Iterable[Quote]) -> set[int]:
    """Where the sentences that open a paragraph start."""
    in_order = sorted(quotes, key=lambda quote: quote.start)
    # In wrapped text a sentence may start a line by chance.
    is_wrapped = any("\n" in quote.text for quote in in_order)
    gaps = ((after.start, text[quote.end : after.start]) for quote, after in pairwise(in_order))
    return {
        start
        for start, gap in gaps
        if (_BLANK_LINE_OR_INDENT.search(gap) if is_wrapped else "\n" in gap)
    }
