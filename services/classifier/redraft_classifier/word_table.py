"""The encoder's word vectors, read in place from its graph's bytes."""

import msgspec
import numpy as np

from redraft_classifier.weights import SCALE_SUFFIX
from redraft_core.net import Floats

_TENSOR = "words.weight"


class TablePlace(msgspec.Struct, frozen=True):
    """Where the table lies in one graph. Found at training, so that serving needs no `onnx`."""

    rows_at: int
    scales_at: int
    words: int
    width: int

    @classmethod
    def find(cls, graph: bytes) -> "TablePlace":
        import onnx

        tensors = {tensor.name: tensor for tensor in onnx.load_from_string(graph).graph.initializer}
        rows, scales = tensors[_TENSOR], tensors[_TENSOR + SCALE_SUFFIX]
        return cls(graph.index(rows.raw_data), graph.index(scales.raw_data), *rows.dims)


class WordTable:
    def __init__(self, graph: bytes, place: TablePlace) -> None:
        rows = np.frombuffer(graph, np.int8, place.words * place.width, place.rows_at)
        # Copies, so that the rest of the graph can be freed.
        self.rows = rows.reshape(place.words, place.width).copy()
        self.scales = np.frombuffer(graph, "<f4", place.words, place.scales_at)[:, None].copy()

    def __call__(self, ids: list[int]) -> Floats:
        """A row for each word piece; one row of zeros if there is none."""
        if not ids:
            return np.zeros((1, self.rows.shape[1]), np.float32)
        return self.rows[ids] * self.scales[ids]

    def mean(self, ids: list[int]) -> Floats:
        """Of at least one word piece."""
        return self.scales.take(ids) @ self.rows.take(ids, 0) / len(ids)
