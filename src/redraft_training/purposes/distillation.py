"""Distilling the fine-tuned encoder into a shallower and faster one."""

import random
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import torch
from msgspec.structs import replace
from torch import Tensor, nn
from torch.nn import functional

from redraft_classifier.encoders import CpuEncoder
from redraft_classifier.graph import write_graph
from redraft_classifier.network import EncoderNetwork
from redraft_classifier.packing import pack
from redraft_classifier.weights import dequantise
from redraft_core.handoff import Tagged
from redraft_training.purposes.encoder import batches_of_like_length, measure_damping, warmth
from redraft_training.torch_tools import training_device

_TEMPERATURE = 2.0


class Distillation(NamedTuple):
    layers: int
    epochs: int = 2
    rate: float = 6e-4
    batch: int = 32
    # The share of word pieces that others replace, afresh in each epoch. The teacher reads the
    # same, so the student learns from text on no topic at all.
    swapping: float = 0.15
    seed: int = 0


def distil(teacher_graph: bytes, sequences: Sequence[Tagged], schedule: Distillation) -> bytes:
    """The student learns the teacher's logits, and the pooled vector that they come from."""
    torch.manual_seed(schedule.seed)
    chance, device = random.Random(schedule.seed), training_device()
    teacher, student = CpuEncoder(teacher_graph), _thinned(teacher_graph, schedule.layers)
    student.to(device).train()
    trained = [parameter for parameter in student.parameters() if parameter.requires_grad]
    optimizer = torch.optim.AdamW(trained, fused=True)
    pieces = [piece for sequence in sequences for piece in sequence.ids[1:]]
    sizes = [len(sequence.ids) for sequence in sequences]
    batches = batches_of_like_length(sizes, schedule.batch, schedule.epochs, schedule.seed)
    for step, batch in enumerate(batches):
        optimizer.param_groups[0]["lr"] = schedule.rate * warmth(step, len(batches))
        varied = [_varied(sequences[k], pieces, schedule.swapping, chance) for k in batch]
        wanted = (torch.from_numpy(rows).to(device) for rows in teacher([varied]))
        _loss(*student(pack(varied)), *wanted).backward()
        nn.utils.clip_grad_norm_(trained, 1.0, foreach=True)
        optimizer.step()
        optimizer.zero_grad()
    sample = [sequences[k] for batch in batches[-12:] for k in batch]
    return write_graph(student.weights()._replace(damping=measure_damping(student, sample)), "int8")


def _thinned(teacher_graph: bytes, layers: int) -> EncoderNetwork:
    """The teacher with only some of its layers, evenly spaced."""
    network = EncoderNetwork.of(dequantise(teacher_graph))
    kept = np.arange(layers) * len(network.layers) // layers
    network.layers = nn.ModuleList(network.layers[k] for k in kept.tolist())
    network.shape = replace(network.shape, layers=layers)
    network.words.requires_grad_(False)
    return network


def _varied(sequence: Tagged, pieces: list[int], share: float, chance: random.Random) -> Tagged:
    """Half of the sequences stay as they are."""
    share *= 2 * (chance.random() < 0.5)
    start, *rest = sequence.ids
    swapped = [chance.choice(pieces) if chance.random() < share else piece for piece in rest]
    return Tagged([start, *swapped], sequence.tags)


def _loss(pooled: Tensor, logits: Tensor, wanted_pooled: Tensor, wanted_logits: Tensor) -> Tensor:
    softened = (logits / _TEMPERATURE).log_softmax(1), (wanted_logits / _TEMPERATURE).softmax(1)
    divergence = _TEMPERATURE**2 * functional.kl_div(*softened, reduction="batchmean")
    return divergence + 2 * functional.mse_loss(pooled, wanted_pooled)
