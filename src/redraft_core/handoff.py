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


class Tagged(Struct, array_like=True, gc=False):
    """A change as the encoder reads it: word pieces, and what happened to each."""

    ids: list[int]
    tags: list[int]


class LaidOut(Struct, array_like=True, gc=False):
    """A draft's body as the role network reads it. The bytes are the arrays of a `DraftInput`."""

    ids: bytes
    tags: bytes
    lengths: bytes
    features: bytes
    # How the draft is written: its size, and the lengths of its sentences and words.
    style: list[float]


class Labelled(Struct):
    pair: Pair
    old: list[Sentence]
    new: list[Sentence]
    units: list[Unit]
    # Two float32 tables with a row for each changed unit: the CRF's probability of each of
    # the nine purposes, empty unless the bundle's join reads it, and the cues.
    marginals: bytes
    cues: bytes
    paragraph_breaks: ParagraphBreaks
    warnings: list[Notice]
    # One for each changed unit.
    tagged: list[Tagged] = []
    # The old draft and the new one, if the bundle has roles.
    drafts: list[LaidOut] = []


def changed_units(item: Labelled) -> list[Unit]:
    return [unit for unit in item.units if unit.operation != "nochange"]
