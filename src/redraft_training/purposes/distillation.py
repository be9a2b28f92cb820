"""Distilling the encoder's opinion into a perceptron."""

from collections.abc import Sequence

import torch
from torch import nn
from torch.nn import functional

from redraft_classifier.encoders import CpuEncoder
from redraft_core.handoff import Tagged
from redraft_core.net import Floats, Net
from redraft_training.fitting import on_raw_rows, standardised
from redraft_training.purposes.encoder import warmth

_HIDDEN = 128
_DROPOUT = 0.15
_STEPS = 2400
_BATCH = 256
_RATE = 3e-3
_TEMPERATURE = 2.0


def distil(graph: bytes, sequences: Sequence[Tagged], rows: Floats, seed: int) -> bytes:
    """A `Net` from each of `rows` to the logits that the encoder gives for its sequence."""
    torch.manual_seed(seed)
    logits = torch.tensor(CpuEncoder(graph)([[*sequences]]).logits)
    scaled, mean, spread = standardised(rows)
    inputs, targets = torch.tensor(scaled), (logits / _TEMPERATURE).softmax(1)
    first, last = nn.Linear(rows.shape[1], _HIDDEN), nn.Linear(_HIDDEN, logits.shape[1])
    student = nn.Sequential(nn.Dropout(_DROPOUT), first, nn.ReLU(), nn.Dropout(_DROPOUT), last)
    optimizer = torch.optim.AdamW(student.parameters(), weight_decay=0.05, fused=True)
    for step in range(_STEPS):
        optimizer.param_groups[0]["lr"] = _RATE * warmth(step, _STEPS)
        batch = torch.randperm(len(inputs))[:_BATCH]
        functional.cross_entropy(student(inputs[batch]) / _TEMPERATURE, targets[batch]).backward()
        optimizer.step()
        optimizer.zero_grad()
    return Net([on_raw_rows(*_arrays(first), mean, spread), _arrays(last)]).encode()


def _arrays(layer: nn.Linear) -> tuple[Floats, Floats]:
    return layer.weight.detach().numpy().T, layer.bias.detach().numpy()
