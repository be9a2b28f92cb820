"""Stretches of a draft, as labels and results both give them."""

from typing import Protocol


class Stretch(Protocol):
    @property
    def start(self) -> int: ...

    @property
    def end(self) -> int: ...


def overlap(first: Stretch, second: Stretch) -> int:
    """How many characters they share."""
    return max(0, min(first.end, second.end) - max(first.start, second.start))
