"""Writing the encoder as an ONNX graph: int8 for CPUs, fp16 for CUDA.

The graph is written directly, in the operators that measure fastest on short sequences: on a CPU,
ONNX Runtime's fused attention takes twice as long as these, and its fused norm nine times. An
exporter would also lose the weights' names, which `dequantise` needs.
"""

from typing import Any, Literal

import msgspec
import numpy as np
from onnx import TensorProto, helper, numpy_helper

from redraft_classifier.weights import DAMPING_SUFFIX, EPSILON, SCALE_SUFFIX, EncoderWeights

Precision = Literal["int8", "fp16", "fp32"]

_FUSED = "com.microsoft"
# Seven bits: with eight, CPUs that lack VNNI overflow when they add two products.
_WEIGHT_LEVELS = 63


class _Writer:
    def __init__(self, weights: EncoderWeights, precision: Precision) -> None:
        self.weights, self.quantised = weights, precision == "int8"
        self.floats = np.dtype(np.float16 if precision == "fp16" else np.float32)
        self.nodes: list[Any] = []
        self.constants: list[Any] = []

    def node(self, kind: str, *inputs: str, **attributes: Any) -> str:
        output = f"{kind}:{len(self.nodes)}"
        self.nodes.append(helper.make_node(kind, inputs, [output], **attributes))
        return output

    def constant(self, name: str, array: np.ndarray) -> str:
        self.constants.append(numpy_helper.from_array(np.ascontiguousarray(array), name))
        return name

    def weight(self, name: str) -> str:
        return self.constant(name, self.weights.arrays[name].astype(self.floats))

    def int8(
        self, name: str, array: np.ndarray, largest: np.ndarray, levels: int
    ) -> tuple[str, str]:
        scale = (np.maximum(largest, 1e-8) / levels).astype(np.float32)
        rounded = np.rint(array / scale).astype(np.int8)
        return self.constant(name, rounded), self.constant(name + SCALE_SUFFIX, scale)

    def words(self) -> str:
        if not self.quantised:
            return self.node("Gather", self.weight("words.weight"), "ids")
        table = self.weights.arrays["words.weight"]
        rows, scales = self.int8("words.weight", table, abs(table).max(1, keepdims=True), 127)
        found = self.node("Cast", self.node("Gather", rows, "ids"), to=TensorProto.FLOAT)
        return self.node("Mul", found, self.node("Gather", scales, "ids"))

    def linear(self, name: str, states: str) -> str:
        bias = self.weight(f"{name}.bias")
        if not self.quantised or name == "purposes":
            return self.node("Gemm", states, self.weight(f"{name}.weight"), bias, transB=1)
        matrix = self.weights.arrays[f"{name}.weight"].T
        if (damping := self.weights.damping.get(name)) is not None:
            states = self.node("Mul", states, self.constant(name + DAMPING_SUFFIX, damping))
            matrix = matrix / damping[:, None]
        stored = self.int8(f"{name}.weight", matrix, abs(matrix).max(0), _WEIGHT_LEVELS)
        return self.node("DynamicQuantizeMatMul", states, *stored, "", bias, domain=_FUSED)

    def integers(self, name: str, *values: int) -> str:
        return self.constant(name, np.array(values, np.int64))

    def add_and_norm(self, name: str, states: str, residual: str) -> str:
        scales = self.weight(f"{name}.weight"), self.weight(f"{name}.bias")
        added = self.node("Add", states, residual)
        return self.node("LayerNormalization", added, *scales, epsilon=EPSILON)

    def attention_bias(self) -> str:
        rows = self.node("Unsqueeze", "owners", self.integers("as_rows", 1, 3))
        columns = self.node("Unsqueeze", "owners", self.integers("as_columns", 1, 2))
        seen = self.constant("seen", np.array(0, self.floats))
        unseen = self.constant("unseen", np.array(-1e4, self.floats))
        return self.node("Where", self.node("Equal", rows, columns), seen, unseen)

    def attention(self, name: str, states: str, bias: str) -> str:
        node, shape = self.node, self.weights.shape
        padded = node("Gather", self.linear(name, states), "grid")
        by_head = node("Reshape", padded, self.integers(f"{name}.heads", 0, 0, 3 * shape.heads, -1))
        query, key, value = parts = [f"{name}.{part}" for part in ("query", "key", "value")]
        by_head = node("Transpose", by_head, perm=[0, 2, 1, 3])
        self.nodes.append(helper.make_node("Split", [by_head], parts, axis=1))
        scale = (shape.width // shape.heads) ** -0.5
        scores = node("FusedMatMul", query, key, transB=1, alpha=scale, domain=_FUSED)
        attended = node("MatMul", node("Softmax", node("Add", scores, bias)), value)
        by_cell = node("Flatten", node("Transpose", attended, perm=[0, 2, 1, 3]), axis=2)
        return node("Gather", by_cell, "cells")

    def layer(self, name: str, states: str, bias: str) -> str:
        merged = self.linear(
            f"{name}.attention_output", self.attention(f"{name}.query_key_value", states, bias)
        )
        states = self.add_and_norm(f"{name}.attention_norm", merged, states)
        inner = self.node("FastGelu", self.linear(f"{name}.intermediate", states), domain=_FUSED)
        return self.add_and_norm(
            f"{name}.output_norm", self.linear(f"{name}.output", inner), states
        )


def write_graph(weights: EncoderWeights, precision: Precision) -> bytes:
    """Its inputs are the fields of `PackedSequences`; its outputs, `pooled` and `logits`."""
    writer = _Writer(weights, precision)
    node = writer.node
    tags = node("Gather", writer.weight("tags.weight"), "tags")
    positions = node("Gather", writer.weight("positions.weight"), "positions")
    states = writer.add_and_norm("norm", writer.words(), node("Add", tags, positions))
    bias = writer.attention_bias()
    for number in range(weights.shape.layers):
        states = writer.layer(f"layers.{number}", states, bias)
    shares = node("Cast", "shares", to=helper.np_dtype_to_tensor_dtype(writer.floats))
    shares = node("Unsqueeze", shares, writer.integers("middle", 1))
    pooled = node("Flatten", node("MatMul", shares, node("Gather", states, "members")), axis=1)
    outputs = {"pooled": pooled, "logits": writer.linear("purposes", pooled)}
    for name, value in outputs.items():
        writer.nodes.append(helper.make_node("Cast", [value], [name], to=TensorProto.FLOAT))

    declare, integer = helper.make_tensor_value_info, TensorProto.INT64
    inputs = [
        *(declare(name, integer, ["tokens"]) for name in ("ids", "tags", "positions", "cells")),
        *(declare(name, integer, ["rows", "longest"]) for name in ("grid", "owners")),
        declare("members", integer, ["sequences", "longest"]),
        declare("shares", TensorProto.FLOAT, ["sequences", "longest"]),
    ]
    declared = [declare(name, TensorProto.FLOAT, ["sequences", None]) for name in outputs]
    return helper.make_model(
        helper.make_graph(writer.nodes, "encoder", inputs, declared, writer.constants),
        opset_imports=[helper.make_opsetid("", 17), helper.make_opsetid(_FUSED, 1)],
        ir_version=9,
        doc_string=msgspec.json.encode(weights.shape).decode(),
    ).SerializeToString()
