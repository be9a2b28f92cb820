"""Training the LSTM that samples seed sequences, and writing one step of it as an ONNX graph."""

import json
import random
from collections.abc import Sequence

import numpy as np
import torch
from onnx import TensorProto, helper, numpy_helper
from torch import Tensor, nn
from torch.nn.utils.rnn import pad_sequence

from redraft_labeler.features import MEASURES
from redraft_labeler.seeds import UNITS, attribute_rows
from redraft_training.labeler.crf import Walk, common_attributes

_EMBEDDING = 48
_PADDING_LABEL = -100


class SeedLstm(nn.Module):
    def __init__(self, attributes: list[str], labels: list[str]) -> None:
        super().__init__()
        self.attributes, self.labels = attributes, labels
        self.rows = {name: row for row, name in enumerate(attributes, 1)}
        self.embed = nn.EmbeddingBag(len(attributes) + 1, _EMBEDDING, mode="sum", padding_idx=0)
        nn.init.normal_(self.embed.weight[1:], std=0.02)
        self.lstm = nn.LSTM(_EMBEDDING + len(MEASURES), UNITS)
        self.output = nn.Linear(UNITS, len(labels))

    def inputs(self, walk: Walk) -> tuple[list[list[int]], Tensor]:
        measures = np.array([features.measures for features in walk.features], np.float32)
        return [attribute_rows(self.rows, f) for f in walk.features], torch.from_numpy(measures)

    def forward(self, walks: Sequence[tuple[list[list[int]], Tensor]]) -> Tensor:
        """Logits, as steps by walks by labels."""
        steps = [step for rows, _ in walks for step in rows]
        offsets = torch.tensor([0, *map(len, steps[:-1])]).cumsum(0)
        bags = self.embed(torch.tensor([row for step in steps for row in step]), offsets)
        features = torch.cat([bags, torch.cat([measures for _, measures in walks])], 1)
        padded = pad_sequence(list(features.split([len(rows) for rows, _ in walks])))
        return self.output(self.lstm(padded)[0])


def fit_lstm(walks: Sequence[Walk], seed: int, epochs: int = 4) -> SeedLstm:
    torch.manual_seed(seed)
    labels = sorted({label for walk in walks for label in walk.labels})
    model = SeedLstm(common_attributes(walks, 20), labels)
    examples = [(model.inputs(w), torch.tensor([*map(labels.index, w.labels)])) for w in walks]
    optimizer, dice = torch.optim.Adam(model.parameters(), 0.005), random.Random(seed)
    for _ in range(epochs):
        dice.shuffle(examples)
        for start in range(0, len(examples), 32):
            inputs, targets = zip(*examples[start : start + 32], strict=True)
            wanted = pad_sequence(list(targets), padding_value=_PADDING_LABEL)
            nn.functional.cross_entropy(model(inputs).flatten(0, 1), wanted.flatten()).backward()
            optimizer.step()
            optimizer.zero_grad()
    return model


def export_lstm(model: SeedLstm) -> bytes:
    state = {name: value.numpy() for name, value in model.state_dict().items()}

    def gates(name: str) -> np.ndarray:
        """From torch's order of gates to ONNX's."""
        enter, forget, cell, leave = np.split(state[f"lstm.{name}_l0"], 4)
        return np.concatenate([enter, leave, forget, cell])[None]

    constants = {
        "table": state["embed.weight"],
        "input_weights": gates("weight_ih"),
        "hidden_weights": gates("weight_hh"),
        "biases": np.hstack([gates("bias_ih"), gates("bias_hh")]),
        "output_weights": state["output.weight"],
        "output_bias": state["output.bias"],
        "first": np.array([0], np.int64),
        "second": np.array([1], np.int64),
    }
    node, declare = helper.make_node, helper.make_tensor_value_info
    recurrent = ["step", "input_weights", "hidden_weights", "biases", "", "hidden", "cell"]
    nodes = [
        node("Gather", ["table", "attributes"], ["rows"]),
        node("ReduceSum", ["rows", "second"], ["bag"], keepdims=0),
        node("Concat", ["bag", "measures"], ["features"], axis=1),
        node("Unsqueeze", ["features", "first"], ["step"]),
        node("LSTM", recurrent, ["", "next_hidden", "next_cell"], hidden_size=UNITS),
        node("Squeeze", ["next_hidden", "first"], ["summary"]),
        node("Gemm", ["summary", "output_weights", "output_bias"], ["logits"], transB=1),
    ]
    floats, memory = TensorProto.FLOAT, (1, "seeds", UNITS)
    inputs = [
        declare("attributes", TensorProto.INT64, ["seeds", "most"]),
        declare("measures", floats, ["seeds", len(MEASURES)]),
        *(declare(name, floats, memory) for name in ("hidden", "cell")),
    ]
    outputs = [
        declare("logits", floats, ["seeds", len(model.labels)]),
        *(declare(name, floats, memory) for name in ("next_hidden", "next_cell")),
    ]
    tensors = [numpy_helper.from_array(array, name) for name, array in constants.items()]
    graph = helper.make_graph(nodes, "seeds", inputs, outputs, tensors)
    exported = helper.make_model(graph, opset_imports=[helper.make_opsetid("", 17)], ir_version=9)
    notes = {"attributes": json.dumps(model.attributes), "labels": json.dumps(model.labels)}
    helper.set_model_props(exported, notes)
    return exported.SerializeToString()


def train_sampler(walks: Sequence[Walk], seed: int) -> bytes:
    return export_lstm(fit_lstm(walks, seed))
