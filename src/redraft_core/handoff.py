"""What each stage hands to the next. Users never see these, and no release stores them."""

from msgspec import Struct

from redraft_core.purposes import Purpose
from redraft_core.records import Edit, Notice, Operation, Pair, ParagraphBreaks, Part, Span


class Sentence(Struct, array_like=True, gc=False):
    start: int
    end: int
    paragraph: int
    part: Part = "body"


class Block(Struct, array_like=True, gc=False):
    """Paragraphs that answer to each other, from the two sentences that start them.

    `path` has a letter a step: `M` aligns two sentences, `D` deletes one and `A` adds one.
    """

    old: int
    new: int
    path: str


class Aligned(Struct):
    pair: Pair
    old: list[Sentence]
    new: list[Sentence]
    blocks: list[Block]
    # (old sentence, new sentence, log-odds that they align) for every plausible match.
    matches: list[tuple[int, int, float]]
    warnings: list[Notice]


class Unit(Struct, array_like=True):
    """A revision whose alignment is settled and whose purpose, as a rule, is not."""

    operation: Operation
    old: list[Span]
    new: list[Span]
    part: Part
    edits: list[Edit] = []
    # A small edit that turns the meaning (1), or that cannot (-1).
    turn: int = 0
    # Whether it turns it into its opposite.
    reverses: bool = False
    # Where a rule settles it.
    purpose: Purpose | None = None


class Labelled(Struct):
    pair: Pair
    old: list[Sentence]
    new: list[Sentence]
    units: list[Unit]
    # Two float32 tables with a row for each changed unit: the CRF's probability of each of
    # the nine purposes, and the cues that the classifier reads beside the text.
    marginals: bytes
    cues: bytes
    paragraph_breaks: ParagraphBreaks
    warnings: list[Notice]
