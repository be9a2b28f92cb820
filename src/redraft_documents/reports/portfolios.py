"""A student's pairs, put in order as the steps of one essay or of several."""

from collections.abc import Container, Iterable, Iterator
from itertools import groupby, islice
from typing import NamedTuple

from redraft_core.records import Outcome, Result
from redraft_documents.origin import Origin, is_erased
from redraft_documents.student_order import in_draft_order

# Bounds what one page holds in memory. A student with more pairs has further portfolios.
MOST_PAIRS = 20


class Portfolio(NamedTuple):
    """The pairs that have one `student_id`, by their positions in the batch."""

    pairs: dict[int, Outcome]
    # Of the batch's erased positions, at least those next to these pairs.
    erased: Container[int] = ()


class Essay(NamedTuple):
    # The least of its pairs' positions.
    position: int
    # Each pair's position and outcome by the number of its step, from 1.
    steps: dict[int, tuple[int, Outcome]]


def adjacent_portfolios(outcomes: Iterable[Outcome]) -> Iterator[Portfolio]:
    """For outcomes that come student by student."""
    for _, own in groupby(enumerate(outcomes), lambda each: each[1].student_id or each[0]):
        while pairs := dict(islice(own, MOST_PAIRS)):
            yield Portfolio(pairs)


def essays(portfolio: Portfolio) -> list[Essay]:
    found: list[Essay] = []
    ended = None
    for chain in sorted(_chains(portfolio.pairs), key=min):
        first_step = 1
        if ended is not None and _was_cut_by_erasure(portfolio, ended, chain[0]):
            first_step = max(found[-1].steps) + chain[0] - ended
        else:
            found.append(Essay(min(chain), {}))
        for step, position in enumerate(chain, first_step):
            found[-1].steps[step] = position, portfolio.pairs[position]
        ended = chain[-1]
    return found


def _chains(pairs: dict[int, Outcome]) -> list[list[int]]:
    """The positions of pairs that follow one another, from the first draft to the last."""
    positions = {id(pair): at for at, pair in pairs.items()}
    chains: list[list[int]] = []
    for pair in in_draft_order([pair for pair in pairs.values() if not is_erased(pair)]):
        fitting = [chain for chain in chains if _follows(pairs[chain[-1]], pair)]
        if fitting:
            best = max(fitting, key=lambda chain: _shares_a_draft(pairs[chain[-1]], pair))
            best.append(positions[id(pair)])
        else:
            chains.append([positions[id(pair)]])
    return chains


def _follows(earlier: Outcome, later: Outcome) -> bool:
    if drafts := Origin.of(later).drafts:
        ended = Origin.of(earlier).drafts[1:]
        return bool(ended) and ended <= drafts[:1]
    return _shares_a_draft(earlier, later)


def _shares_a_draft(earlier: Outcome, later: Outcome) -> bool:
    return isinstance(earlier, Result) and isinstance(later, Result) and earlier.new == later.old


def _was_cut_by_erasure(portfolio: Portfolio, before: int, after: int) -> bool:
    """Pairs that do not number their drafts are linked by text alone, which erasing takes away."""
    ends = (portfolio.pairs[before], portfolio.pairs[after])
    return (
        1 < after - before < MOST_PAIRS
        and before + 1 in portfolio.erased
        and after - 1 in portfolio.erased
        and all(isinstance(end, Result) and not Origin.of(end).drafts for end in ends)
    )
