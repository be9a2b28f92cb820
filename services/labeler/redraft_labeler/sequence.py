"""EditSequences: a walk of two cursors through the drafts, and its mutations.

A path has a letter a step: `M` moves both cursors (the paper's `M-M`), `D` only the old one
(`M-K`) and `A` only the new one (`K-M`).
"""

from collections.abc import Sequence
from typing import NamedTuple

NOCHANGE = "Nochange"
MOVES = {"M": "M-M", "D": "M-K", "A": "K-M"}
STEPS = "".join(MOVES)
_STEP_OF = {move: step for step, move in MOVES.items()}
_OPPOSITE = {"D": "A", "A": "D"}

Cursors = tuple[int, int]


class Step(NamedTuple):
    """A one-to-one revision: a sentence of each draft, or of one alone."""

    old: int | None
    new: int | None
    purpose: str


def label(step: str, purpose: str) -> str:
    return f"{MOVES[step]}-{purpose}"


def step_of(label: str) -> str:
    return _STEP_OF[label[:3]]


def purpose_of(label: str) -> str:
    return label[4:]


def advance(at: Cursors, step: str) -> Cursors:
    return at[0] + (step != "A"), at[1] + (step != "D")


def cursors(path: str, start: Cursors = (0, 0)) -> list[Cursors]:
    """Where the cursors stand before each step."""
    places = []
    i, j = start
    for step in path:
        places.append((i, j))
        i += step != "A"
        j += step != "D"
    return places


def reach(path: str) -> Cursors:
    """How many sentences of each draft a path walks over."""
    return len(path) - path.count("A"), len(path) - path.count("D")


def to_sequence(revisions: Sequence[Step]) -> list[str]:
    """`revisions` are in reading order."""
    return [label(_letter(revision), revision.purpose) for revision in revisions]


def _letter(revision: Step) -> str:
    if revision.old is None:
        return "A"
    return "D" if revision.new is None else "M"


def to_revisions(sequence: Sequence[str], start: Cursors = (0, 0)) -> list[Step]:
    path = "".join(map(step_of, sequence))
    return [
        Step(None if step == "A" else i, None if step == "D" else j, purpose_of(name))
        for name, step, (i, j) in zip(sequence, path, cursors(path, start), strict=True)
    ]


def mutate(path: str, place: int, wanted: str) -> str | None:
    """The path with the step at `place` turned into `wanted`, over the same sentences.

    None where no sentence is left for the wanted step to take.
    """
    step, before, after = path[place], path[:place], path[place + 1 :]
    if step == "M":
        return before + wanted + _OPPOSITE[wanted] + after
    # The other draft's next sentence is taken from the step that holds it.
    between = len(after) - len(after.lstrip(step))
    if between == len(after):
        return None
    freed = step if after[between] == "M" else ""
    rest = after[:between] + freed + after[between + 1 :]
    return before + ("M" if wanted == "M" else wanted + step) + rest
