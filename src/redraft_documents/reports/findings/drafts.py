"""A result's two drafts, by paragraph."""

from collections.abc import Collection, Iterable
from functools import cached_property
from itertools import groupby
from typing import NamedTuple

from redraft_core.changes import CLAUSE_WORDS, growth
from redraft_core.records import Quote, Result, Revision
from redraft_documents.reports.changes import counts
from redraft_documents.reports.paragraphing import Paragraph, later_paragraphs

# A role that is less sure than this counts as unknown.
KNOWN = 0.5


class Finding(NamedTuple):
    # None where there is no sentence to quote.
    revision: Revision | None
    confidence: float = 1.0


Findings = Iterable[Finding]


def says_more(revision: Revision) -> bool:
    return revision.operation == "add" or growth(revision) >= CLAUSE_WORDS


def role_confidence(quotes: list[Quote], roles: Collection[str]) -> float:
    """That of the surest sentence with one of these roles, or 0."""
    return max((quote.role_confidence or 0 for quote in quotes if quote.role in roles), default=0)


class Drafts:
    def __init__(self, result: Result) -> None:
        self.result = result
        self.changes = [*filter(counts, result.revisions)]

    @cached_property
    def paragraphs(self) -> list[Paragraph]:
        """Of the later draft."""
        return later_paragraphs(self.result)

    @cached_property
    def new_blocks(self) -> list[list[Revision]]:
        """Runs of new sentences within a paragraph."""
        return [
            [sentence.revision for sentence in run]
            for paragraph in self.paragraphs
            for is_new, run in groupby(paragraph, lambda sentence: sentence.is_new)
            if is_new
        ]

    def after(self, quote: Quote, count: int) -> list[Quote]:
        """The next sentences in its paragraph of the later draft."""
        paragraph, place = self._places[quote.start]
        return [sentence.quote for sentence in paragraph[place + 1 : place + 1 + count]]

    @cached_property
    def _places(self) -> dict[int, tuple[Paragraph, int]]:
        return {
            sentence.quote.start: (paragraph, place)
            for paragraph in self.paragraphs
            for place, sentence in enumerate(paragraph)
        }

    def revisions_in(self, paragraph: Paragraph) -> list[Revision]:
        """With the sentences that were cut from within it."""
        first = self._numbers[id(paragraph[0].revision)]
        last = self._numbers[id(paragraph[-1].revision)]
        return self.result.revisions[first : last + 1]

    @cached_property
    def _numbers(self) -> dict[int, int]:
        return {id(revision): number for number, revision in enumerate(self.result.revisions)}
