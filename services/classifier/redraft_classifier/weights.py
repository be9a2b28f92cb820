"""The encoder's weights apart from any runtime, and their way back out of the int8 graph."""

from collections.abc import Mapping
from types import MappingProxyType
from typing import NamedTuple

import msgspec
import numpy as np

EPSILON = 1e-12
SCALE_SUFFIX = ".scale"
DAMPING_SUFFIX = ".damping"
# The parts of a layer, as graphs that are already stored may name them.
_EARLIER_NAMES = {
    "attend": "query_key_value",
    "merge": "attention_output",
    "merge_norm": "attention_norm",
    "widen": "intermediate",
    "narrow": "output",
    "narrow_norm": "output_norm",
}


class Shape(msgspec.Struct, frozen=True):
    vocabulary: int
    width: int
    inner: int
    heads: int
    layers: int


class EncoderWeights(NamedTuple):
    """`arrays` is the torch network's state, in float32.

    A few channels of a layer's input are ten times the rest, and would leave those too few int8
    levels. `damping` holds, by layer, the factors that shrink them and enlarge their weights.
    """

    shape: Shape
    arrays: dict[str, np.ndarray]
    damping: Mapping[str, np.ndarray] = MappingProxyType({})


def dequantise(graph: bytes) -> EncoderWeights:
    import onnx

    model = onnx.load_from_string(graph)
    stored = {
        _current_name(tensor.name): onnx.numpy_helper.to_array(tensor)
        for tensor in model.graph.initializer
    }
    arrays, damping = {}, {}
    for name, array in stored.items():
        if array.dtype == np.int8:
            array = array * stored[name + SCALE_SUFFIX]
            # The graph multiplies from the other side than torch does.
            array = array if name == "words.weight" else array.T
            array = array * stored.get(name.removesuffix(".weight") + DAMPING_SUFFIX, 1)
        if name.endswith(DAMPING_SUFFIX):
            damping[name.removesuffix(DAMPING_SUFFIX)] = array
        if name.endswith((".weight", ".bias")):
            arrays[name] = np.ascontiguousarray(array, np.float32)
    return EncoderWeights(msgspec.json.decode(model.doc_string, type=Shape), arrays, damping)


def _current_name(stored: str) -> str:
    return ".".join(_EARLIER_NAMES.get(part, part) for part in stored.split("."))
