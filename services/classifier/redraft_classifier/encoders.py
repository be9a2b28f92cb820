"""The encoder behind one interface, on the device that `REDRAFT_DEVICE` names."""

import os
import re
from collections.abc import Iterable, Sequence
from typing import NamedTuple, Protocol

import numpy as np

from redraft_classifier.packing import pack
from redraft_classifier.tagging import Tagged
from redraft_core.errors import SetupError
from redraft_core.net import Floats
from redraft_core.onnx_session import open_session

# More at once would only push the activations out of the CPU's cache.
_CPU_BATCH = 32


class Encoded(NamedTuple):
    """A row for each sequence."""

    pooled: Floats
    logits: Floats

    @classmethod
    def join(cls, parts: Sequence["Encoded"]) -> "Encoded":
        return cls(*(np.concatenate(arrays) for arrays in zip(*parts, strict=True)))


class Encoder(Protocol):
    appetite: int

    def __call__(self, essays: Iterable[list[Tagged]]) -> Encoded:
        """All the essays' sequences, in order. There is at least one."""


class CpuEncoder:
    """int8 scales follow the batch, so no batch ever holds two essays."""

    appetite = 1

    def __init__(self, graph: bytes) -> None:
        self.session = open_session(graph)

    def __call__(self, essays: Iterable[list[Tagged]]) -> Encoded:
        return Encoded.join(
            [
                Encoded(*self.session.run(None, pack(essay[k : k + _CPU_BATCH])._asdict()))
                for essay in essays
                for k in range(0, len(essay), _CPU_BATCH)
            ]
        )


def open_encoder(graph: bytes, device: str | None = None) -> Encoder:
    name = (device or os.environ.get("REDRAFT_DEVICE") or "cpu").strip().lower()
    if name == "cpu":
        return CpuEncoder(graph)
    if gpu := re.fullmatch(r"cuda(?::(\d+))?", name):
        from redraft_classifier.gpu import open_gpu

        return open_gpu(graph, int(gpu[1] or 0))
    raise SetupError("bad_setting", f"REDRAFT_DEVICE is {name!r}; it must be cpu, cuda or cuda:N.")
