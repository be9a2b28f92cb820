"""What the encoder gives, on any device."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple, Protocol

import numpy as np

from redraft_core.handoff import Tagged
from redraft_core.net import Floats


class Encoded(NamedTuple):
    """A row for each sequence."""

    pooled: Floats
    logits: Floats

    @classmethod
    def concatenate(cls, parts: Sequence["Encoded"]) -> "Encoded":
        return cls(*(np.concatenate(arrays) for arrays in zip(*parts, strict=True)))


class Encoder(Protocol):
    batch_size: int

    def __call__(self, essays: Iterable[list[Tagged]]) -> Encoded:
        """All the essays' sequences, in order. There is at least one."""
