"""The encoder behind one interface, on the device that `REDRAFT_DEVICE` names."""

from collections.abc import Iterable

import numpy as np

from redraft_classifier.devices import chosen_gpu
from redraft_classifier.encoded import Encoded, Encoder
from redraft_classifier.gpu import open_gpu
from redraft_classifier.packing import pack
from redraft_core.handoff import Tagged
from redraft_core.onnx_session import open_session

ENCODER_FILE = "encoder.onnx"

_CPU_TOKENS = 256


class CpuEncoder:
    """int8 scales follow the batch, so no batch ever holds two essays."""

    batch_size = 1

    def __init__(self, graph: bytes) -> None:
        self.session = open_session(graph)

    def __call__(self, essays: Iterable[list[Tagged]]) -> Encoded:
        return Encoded.concatenate([self._encode(essay) for essay in essays])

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
        return Encoded(*(rows[np.argsort(order)] for rows in Encoded.concatenate(runs)))


def open_encoder(graph: bytes, device: str | None = None) -> Encoder:
    gpu = chosen_gpu(device)
    return CpuEncoder(graph) if gpu is None else open_gpu(graph, gpu)
