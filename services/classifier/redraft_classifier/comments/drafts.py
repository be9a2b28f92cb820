"""A result's revisions, indexed by where they lie in each draft."""

from bisect import bisect_left, bisect_right
from collections import Counter, defaultdict
from collections.abc import Sequence
from functools import cached_property

from redraft_core.handoff import Sentence
from redraft_core.records import Quote, Result, Revision
from redraft_core.words import stems_in


class IndexedDrafts:
    def __init__(self, result: Result, old: Sequence[Sentence], new: Sequence[Sentence]) -> None:
        self.result, self.revisions = result, result.revisions
        self.old = _Side(old, [revision.old for revision in result.revisions])
        self.new = _Side(new, [revision.new for revision in result.revisions])

    def added_beside(self, number: int, step: int) -> list[int]:
        """The run of new sentences after a revision (`step` 1) or before it, in its paragraph."""
        run: list[int] = []
        home = self.revisions[number].new
        paragraph = self.new.paragraph(home[-1 if step > 0 else 0]) if home else None
        for other in range(number + step, len(self.revisions) if step > 0 else -1, step):
            revision = self.revisions[other]
            if revision.operation == "delete":
                continue
            if revision.operation != "add":
                break
            if paragraph not in (None, self.new.paragraph(revision.new[0])):
                break
            paragraph = self.new.paragraph(revision.new[0])
            run.append(other)
        return run

    def added_with(self, wanted: set[str], least: int) -> list[int]:
        """The new sentences that have at least so many of these stems."""
        found = Counter(number for stem in wanted for number in self._added_by_stem.get(stem, ()))
        return [number for number, count in found.items() if count >= least]

    @cached_property
    def _added_by_stem(self) -> dict[str, set[int]]:
        index = defaultdict(set)
        for number, revision in enumerate(self.revisions):
            for quote in revision.new if revision.operation == "add" else ():
                for stem in stems_in(quote.text):
                    index[stem].add(number)
        return index

    def is_in_paragraph(self, revision: Revision, place: int) -> bool:
        """`place` is 0 for the body's first paragraph and -1 for its last."""
        side, quotes = (self.new, revision.new) if revision.new else (self.old, revision.old)
        return side.paragraph(quotes[0]) == side.body_paragraphs[place]


class _Side:
    def __init__(self, sentences: Sequence[Sentence], quotes: list[list[Quote]]) -> None:
        self.sentences = sentences
        self.starts = [sentence.start for sentence in sentences]
        self.ends = [sentence.end for sentence in sentences]
        owner = {quote.start: number for number, own in enumerate(quotes) for quote in own}
        # The number of each sentence's revision.
        self.owners = [owner[start] for start in self.starts]
        self.body_paragraphs = [each.paragraph for each in sentences if each.part == "body"]

    def paragraph(self, quote: Quote) -> int:
        return self.sentences[bisect_left(self.starts, quote.start)].paragraph

    def within(self, start: int, end: int) -> range:
        """The sentences that overlap this stretch."""
        return range(bisect_right(self.ends, start), bisect_left(self.starts, end))

    def paragraph_around(self, number: int) -> range:
        paragraph = self.sentences[number].paragraph
        first, after = (
            find(self.sentences, paragraph, key=lambda sentence: sentence.paragraph)
            for find in (bisect_left, bisect_right)
        )
        return range(first, after)
