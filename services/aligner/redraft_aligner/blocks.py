"""Aligning paragraphs: those that share aligned sentences form a block.

So a paragraph that was split or merged stays in one block with all its parts, and one that
was added or deleted stands alone.
"""

from collections.abc import Iterator, Sequence
from itertools import pairwise

from redraft_aligner.chain import Link
from redraft_core.handoff import Block, Sentence

# Mutation's work grows faster than a block does, so a very long paragraph is cut up.
LONGEST_BLOCK = 24


def find_blocks(old: Sequence[Sentence], new: Sequence[Sentence], links: list[Link]) -> list[Block]:
    blocks: list[Block] = []
    for i, j, step in _steps(old, new, links):
        at_break = _opens(old, i) and _opens(new, j)
        if not blocks or at_break or len(blocks[-1].path) >= LONGEST_BLOCK:
            blocks.append(Block(i, j, step))
        else:
            blocks[-1].path += step
    return _join_replacements(blocks)


def _opens(draft: Sequence[Sentence], index: int) -> bool:
    return index in (0, len(draft)) or draft[index].paragraph != draft[index - 1].paragraph


def _steps(
    old: Sequence[Sentence], new: Sequence[Sentence], links: list[Link]
) -> Iterator[tuple[int, int, str]]:
    for (top, left), (bottom, right) in pairwise([(-1, -1), *links, (len(old), len(new))]):
        if (top + 1, left + 1) != (bottom, right):
            yield from _lone_steps(old, new, (top + 1, left + 1), (bottom, right))
        if bottom < len(old):
            yield bottom, right, "M"


def _lone_steps(
    old: Sequence[Sentence], new: Sequence[Sentence], start: Link, end: Link
) -> Iterator[tuple[int, int, str]]:
    """Between links, both drafts finish their paragraphs before either starts another."""
    (i, j), (bottom, right) = start, end
    old_breaks = [k for k in range(i, bottom + 1) if _opens(old, k)] or [bottom]
    new_breaks = [k for k in range(j, right + 1) if _opens(new, k)] or [right]
    stops = (old_breaks[0], new_breaks[0]), (old_breaks[-1], new_breaks[-1]), end
    for old_stop, new_stop in stops:
        yield from ((k, j, "D") for k in range(i, old_stop))
        i = old_stop
        yield from ((i, k, "A") for k in range(j, new_stop))
        j = new_stop


def _join_replacements(blocks: list[Block]) -> list[Block]:
    """A deleted paragraph and the one added in its place answer to each other."""
    joined: list[Block] = []
    for block in blocks:
        if joined and {*joined[-1].path} == {"D"} and {*block.path} == {"A"}:
            joined[-1].path += block.path
        else:
            joined.append(block)
    return joined
