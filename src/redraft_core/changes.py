"""Plain facts about one revision."""

from collections.abc import Sequence

from redraft_core.citations import citations
from redraft_core.records import Quote, Revision

# A sentence that grows by this many words has gained a clause, not just another wording.
CLAUSE_WORDS = 4


def word_count(quotes: Sequence[Quote]) -> int:
    return sum(len(quote.text.split()) for quote in quotes)


def growth(revision: Revision) -> int:
    """In words; negative where it shrank."""
    return word_count(revision.new) - word_count(revision.old)


def gains_a_citation(revision: Revision) -> bool:
    old, new = (citations(" ".join(q.text for q in side)) for side in (revision.old, revision.new))
    return len(new) > len(old)
