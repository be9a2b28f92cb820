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

_CPU_TOKENS = 256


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
        return Encoded.join([self._encode(essay) for essay in essays])

    def _encode(self, essay: list[Tagged]) -> Encoded:
        """In small batches of like lengths, whose activations stay in the CPU's cache."""
        order = sorted(range(len(essay)), key=lambda k: len(essay[k].ids))
        batches: list[list[Tagged]] = []
        room = 0
        for k in order:
            if len(essay[k].ids) > room:
                batches.append([])
                room = _CPU_TOKENS
            batches[-1].append(essay[k])
            room -= len(essay[k].ids)
        runs = [Encoded(*self.session.run(None, pack(batch)._asdict())) for batch in batches]
        return Encoded(*(rows[np.argsort(order)] for rows in Encoded.join(runs)))


def open_encoder(graph: bytes, device: str | None = None) -> Encoder:
    name = (device or os.environ.get("REDRAFT_DEVICE") or "cpu").strip().lower()
    if name == "cpu":
        return CpuEncoder(graph)
    if gpu := re.fullmatch(r"cuda(?::(\d+))?", name):
        from redraft_classifier.gpu import open_gpu

        return open_gpu(graph, int(gpu[1] or 0))
    raise SetupError("bad_setting", f"REDRAFT_DEVICE is {name!r}; it must be cpu, cuda or cuda:N.")
