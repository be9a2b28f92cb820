"""What to train, and for how long."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

KINDS = ("stl", "union", "mtl", "tl")


@dataclass(frozen=True)
class StudySettings:
    """The paper's, but for the BiLSTM's width."""

    examples: int = 5120
    epochs: int = 10
    units: int = 64
    batch_size: int = 16
    learning_rate: float = 0.001


@dataclass(frozen=True)
class Regime:
    kind: str
    # The corpus that a transfer starts from.
    source: str = ""

    def __str__(self) -> str:
        if self.kind == "tl":
            return f"TL from {self.source}"
        return "Union" if self.kind == "union" else self.kind.upper()


def regimes_for(kinds: Iterable[str], others: Sequence[str]) -> list[Regime]:
    """`others` are the corpora besides the target. Without any, only STL is left."""
    return [
        Regime(kind, source)
        for kind in kinds
        if kind == "stl" or others
        for source in (others if kind == "tl" else [""])
    ]
