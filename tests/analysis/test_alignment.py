from itertools import combinations, pairwise

from hypothesis import given, settings
from hypothesis import strategies as st

from redraft_aligner.blocks import find_blocks
from redraft_aligner.chain import heaviest_chain
from redraft_core.handoff import Sentence
from redraft_labeler.sequence import cursors, reach

CELLS = st.dictionaries(
    st.tuples(st.integers(0, 5), st.integers(0, 5)), st.integers(-3, 9), max_size=9
)


def in_order(links):
    return all(a[0] < b[0] and a[1] < b[1] for a, b in pairwise(links))


def draft(paragraphs):
    return [Sentence(0, 0, paragraph) for paragraph in paragraphs]


@settings(derandomize=True, max_examples=200, deadline=None)
@given(CELLS)
def test_the_chain_is_as_heavy_as_any_that_keeps_the_order(weights):
    chain = heaviest_chain((i, j, weight) for (i, j), weight in weights.items())
    every = (links for size in range(7) for links in combinations(sorted(weights), size))
    assert in_order(chain)
    assert sum(map(weights.get, chain)) == max(
        sum(map(weights.get, c)) for c in every if in_order(c)
    )


PARAGRAPHS = st.lists(st.integers(0, 3), min_size=6, max_size=40).map(sorted)


@settings(derandomize=True, max_examples=200, deadline=None)
@given(PARAGRAPHS, PARAGRAPHS, CELLS)
def test_blocks_walk_both_drafts_once_through_the_links(old, new, weights):
    links = heaviest_chain((i, j, weight) for (i, j), weight in weights.items())
    blocks = find_blocks(draft(old), draft(new), links)
    whole = "".join(block.path for block in blocks)
    assert reach(whole) == (len(old), len(new))
    assert [at for b in blocks for at in cursors(b.path, (b.old, b.new))] == cursors(whole)
    assert [at for at, step in zip(cursors(whole), whole, strict=True) if step == "M"] == links


def test_a_split_paragraph_is_one_block_and_an_added_one_is_its_own():
    blocks = find_blocks(draft([0, 0, 1]), draft([0, 1, 2, 2, 3]), [(0, 0), (1, 1), (2, 4)])
    assert [block.path for block in blocks] == ["MM", "AA", "M"]
