"""Distilling the fine-tuned encoder into a smaller and faster one."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import torch
from msgspec.structs import replace
from torch import Tensor, nn
from torch.nn import functional

from redraft_classifier.graph import write_graph
from redraft_classifier.network import EncoderNetwork, Layer
from redraft_classifier.packing import pack
from redraft_classifier.weights import EncoderWeights, dequantise
from redraft_training.purposes.encoder import measure_damping, warmth
from redraft_training.purposes.transfer import Sampler, TransferSet
from redraft_training.torch_tools import mixed_precision, training_device

STEPS = 16_000
_TEMPERATURE = 2.0


class Distillation(NamedTuple):
    layers: int
    steps: int = STEPS
    # The feed-forward width, as a share of the teacher's.
    inner_share: float = 0.5
    batch: int = 512
    rate: float = 1e-3
    # How much the pooled vector counts beside the logits.
    pooled_weight: float = 2.0
    seed: int = 0


def distil(teacher_graph: bytes, texts: TransferSet, schedule: Distillation) -> bytes:
    """The student learns the teacher's logits, and the pooled vector that they come from."""
    torch.manual_seed(schedule.seed)
    weights, device = dequantise(teacher_graph), training_device()
    teacher = EncoderNetwork.of(weights).to(device).requires_grad_(False)
    student = _pruned(weights, schedule).to(device).train()
    sampler = Sampler(texts, teacher.words.weight, schedule.seed)
    trained = [parameter for parameter in student.parameters() if parameter.requires_grad]
    optimizer = torch.optim.AdamW(trained, betas=(0.9, 0.98), fused=True)
    for step in range(schedule.steps):
        optimizer.param_groups[0]["lr"] = schedule.rate * warmth(step, schedule.steps)
        batch = pack(sampler.batch(schedule.batch))
        with mixed_precision(device):
            given, wanted = student(batch), teacher(batch)
        _loss(given, wanted, schedule.pooled_weight).backward()
        nn.utils.clip_grad_norm_(trained, 1.0, foreach=True)
        optimizer.step()
        optimizer.zero_grad()
    damping = measure_damping(student, sampler.batch(schedule.batch))
    return write_graph(student.weights()._replace(damping=damping), "int8")


def _pruned(teacher: EncoderWeights, schedule: Distillation) -> EncoderNetwork:
    """Some of the teacher's layers, evenly spaced, each with its strongest feed-forward units."""
    network, shape = EncoderNetwork.of(teacher), teacher.shape
    kept = np.arange(schedule.layers) * shape.layers // schedule.layers
    inner = round(schedule.inner_share * shape.inner)
    network.layers = nn.ModuleList(network.layers[k] for k in kept.tolist())
    network.shape = replace(shape, layers=schedule.layers, inner=inner)
    for layer in network.modules():
        if isinstance(layer, Layer):
            _keep_strongest(layer.intermediate, layer.output, inner)
    network.words.requires_grad_(False)
    return network


def _keep_strongest(into: nn.Linear, out_of: nn.Linear, count: int) -> None:
    units = (into.weight.norm(dim=1) * out_of.weight.norm(dim=0)).topk(count).indices
    into.weight, into.bias = nn.Parameter(into.weight[units]), nn.Parameter(into.bias[units])
    out_of.weight = nn.Parameter(out_of.weight[:, units])


def _loss(given: Sequence[Tensor], wanted: Sequence[Tensor], weight: float) -> Tensor:
    pooled, logits, wanted_pooled, wanted_logits = (rows.float() for rows in (*given, *wanted))
    softened = (logits / _TEMPERATURE).log_softmax(1), (wanted_logits / _TEMPERATURE).softmax(1)
    divergence = _TEMPERATURE**2 * functional.kl_div(*softened, reduction="batchmean")
    return divergence + weight * functional.mse_loss(pooled, wanted_pooled)
