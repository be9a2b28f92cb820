"""Training the LSTM that samples seed sequences, and writing one step of it as an ONNX graph."""

import json
import random
from collections.abc import Sequence

import numpy as np
import onnx
import torch
from torch import Tensor, nn
from torch.nn.utils.rnn import pad_sequence

from redraft_labeler.features import MEASURES
from redraft_labeler.seeds import UNITS, attribute_rows
from redraft_training.labeler.crf import Walk, common_attributes
from redraft_training.torch_tools import export_graph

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
    optimizer, rng = torch.optim.Adam(model.parameters(), 0.005), random.Random(seed)
    for _ in range(epochs):
        rng.shuffle(examples)
        for start in range(0, len(examples), 32):
            inputs, targets = zip(*examples[start : start + 32], strict=True)
            wanted = pad_sequence(list(targets), padding_value=_PADDING_LABEL)
            nn.functional.cross_entropy(model(inputs).flatten(0, 1), wanted.flatten()).backward()
            optimizer.step()
            optimizer.zero_grad()
    return model


class _OneStep(nn.Module):
    """The LSTM as the sampler calls it: a step of each seed, whose attributes are padded."""

    def __init__(self, model: SeedLstm) -> None:
        super().__init__()
        self.model = model

    def forward(
        self, attributes: Tensor, measures: Tensor, hidden: Tensor, cell: Tensor
    ) -> tuple[Tensor, Tensor, Tensor]:
        bags = self.model.embed.weight[attributes].sum(1)
        step = torch.cat([bags, measures], 1)[None]
        _, (hidden, cell) = self.model.lstm(step, (hidden, cell))
        return self.model.output(hidden[0]), hidden, cell


def export_lstm(model: SeedLstm) -> bytes:
    sample = {
        "attributes": torch.zeros(1, 1, dtype=torch.long),
        "measures": torch.zeros(1, len(MEASURES)),
        "hidden": torch.zeros(1, 1, UNITS),
        "cell": torch.zeros(1, 1, UNITS),
    }
    axes = {"attributes": {0: "seeds", 1: "most"}}
    axes |= {name: {0: "seeds"} for name in ("measures", "logits")}
    axes |= {name: {1: "seeds"} for name in ("hidden", "cell", "next_hidden", "next_cell")}
    graph = export_graph(_OneStep(model), sample, ["logits", "next_hidden", "next_cell"], axes)
    exported = onnx.load_from_string(graph)
    notes = {"attributes": json.dumps(model.attributes), "labels": json.dumps(model.labels)}
    onnx.helper.set_model_props(exported, notes)
    return exported.SerializeToString()


def train_sampler(walks: Sequence[Walk], seed: int) -> bytes:
    return export_lstm(fit_lstm(walks, seed))
