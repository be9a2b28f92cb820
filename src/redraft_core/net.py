"""The small feed-forward networks of the stages, run in NumPy and stored without pickle."""

from collections.abc import Sequence
from typing import Any

import msgspec
import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.floating[Any]]
Indices = NDArray[np.int64]


class _Layer(msgspec.Struct):
    inputs: int
    weights: bytes
    bias: bytes


class Net:
    """Linear layers with ReLU between them; one layer is a logistic regression.

    It computes in float64, so that no BLAS's order of additions can show in three decimals.
    """

    def __init__(self, layers: Sequence[tuple[Floats, Floats]]) -> None:
        self.layers = [
            (weights.astype("<f4").astype(float), bias.astype("<f4").astype(float))
            for weights, bias in layers
        ]

    def __call__(self, rows: Floats) -> Floats:
        for weights, bias in self.layers[:-1]:
            rows = np.maximum(rows @ weights + bias, 0)
        weights, bias = self.layers[-1]
        return rows @ weights + bias

    def encode(self) -> bytes:
        return msgspec.msgpack.encode(
            [
                _Layer(len(weights), weights.astype("<f4").tobytes(), bias.astype("<f4").tobytes())
                for weights, bias in self.layers
            ]
        )

    @classmethod
    def decode(cls, content: bytes) -> "Net":
        return cls(
            [
                (
                    np.frombuffer(layer.weights, "<f4").reshape(layer.inputs, -1),
                    np.frombuffer(layer.bias, "<f4"),
                )
                for layer in msgspec.msgpack.decode(content, type=list[_Layer])
            ]
        )


def log_softmax(logits: Floats) -> Floats:
    shifted = logits - logits.max(axis=-1, keepdims=True)
    return shifted - np.log(np.exp(shifted).sum(axis=-1, keepdims=True))


def sigmoid(logits: Floats) -> Floats:
    return 0.5 + 0.5 * np.tanh(logits / 2)
