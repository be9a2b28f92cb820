"""Fine-tuning the encoder."""

import random
from collections.abc import Sequence
from functools import partial
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional

from redraft_classifier.graph import write_graph
from redraft_classifier.network import EncoderNetwork
from redraft_classifier.packing import pack
from redraft_classifier.weights import EncoderWeights
from redraft_core.handoff import Tagged
from redraft_core.purposes import PURPOSES, Purpose
from redraft_training.torch_tools import mixed_precision, training_device

# Of an example's weight, what goes to a second labeller's purpose where it has one.
_SECOND_SHARE = 0.4


class Example(NamedTuple):
    """Any of `purposes` is right. `source` numbers the corpus, for each labeller has a bias."""

    tagged: Tagged
    purposes: Sequence[Purpose]
    source: int = 0
    weight: float = 1.0
    second_purpose: Purpose | None = None


class Schedule(NamedTuple):
    epochs: int = 3
    rate: float = 1.5e-4
    batch: int = 32
    # The share of word pieces masked at each step, so that no topic word can be leant on.
    masking: float = 0.1
    seed: int = 0


def train_encoder(
    start: EncoderWeights, examples: Sequence[Example], schedule: Schedule, mask_id: int
) -> bytes:
    """The fine-tuned encoder, as a bundle stores it."""
    return write_graph(fine_tune(start, examples, schedule, mask_id), "int8")


def fine_tune(
    start: EncoderWeights, examples: Sequence[Example], schedule: Schedule, mask_id: int
) -> EncoderWeights:
    torch.manual_seed(schedule.seed)
    rng, device = np.random.default_rng(schedule.seed), training_device()
    network = EncoderNetwork.of(start).to(device).train()
    # Words that training never meets must stay comparable with those that it does.
    network.words.requires_grad_(False)
    # A row for each corpus, and a last one for the second labeller.
    biases = nn.Parameter(
        torch.zeros(2 + max(e.source for e in examples), len(PURPOSES), device=device)
    )
    fresh = [*network.purposes.parameters(), *network.tags.parameters(), biases]
    rest = [p for p in network.parameters() if p.requires_grad and not any(p is q for q in fresh)]
    optimizer = torch.optim.AdamW([{"params": rest}, {"params": fresh}], fused=True)
    lengths = [len(example.tagged.ids) for example in examples]
    places = batches_of_like_length(lengths, schedule.batch, schedule.epochs, schedule.seed)
    batches = [[examples[k] for k in batch] for batch in places]
    for step, batch in enumerate(batches):
        for group, boost in zip(optimizer.param_groups, (1, 8), strict=True):
            group["lr"] = boost * schedule.rate * warmth(step, len(batches))
        packed = pack([example.tagged for example in batch])
        is_masked = rng.random(len(packed.ids)) < schedule.masking
        packed.ids[is_masked & (packed.positions > 0)] = mask_id
        with mixed_precision(device):
            pooled, _ = network(packed)
        logits = network.purposes(functional.dropout(pooled.float(), 0.1))
        _loss(logits, biases, batch).backward()
        nn.utils.clip_grad_norm_(rest, 1.0, foreach=True)
        optimizer.step()
        optimizer.zero_grad()
    sample = [example.tagged for batch in batches[-12:] for example in batch]
    return network.weights()._replace(damping=measure_damping(network, sample))


def _loss(logits: Tensor, biases: Tensor, batch: Sequence[Example]) -> Tensor:
    """The first corpus has no bias, so the network itself learns to label as that one does."""
    tensor = partial(torch.tensor, device=logits.device)

    def cross_entropy(bias: Tensor, right: Sequence[Sequence[Purpose]]) -> Tensor:
        wrong = tensor([[purpose not in purposes for purpose in PURPOSES] for purposes in right])
        return -(logits + bias).log_softmax(1).masked_fill(wrong, -torch.inf).logsumexp(1)

    sources = tensor([example.source for example in batch])
    has_bias = (sources > 0)[:, None]
    first = cross_entropy(biases[sources] * has_bias, [e.purposes for e in batch])
    second = cross_entropy(
        biases[-1], [[e.second_purpose] if e.second_purpose else PURPOSES for e in batch]
    )
    shares = _SECOND_SHARE * tensor([example.second_purpose is not None for example in batch])
    return (torch.lerp(first, second, shares) * tensor([e.weight for e in batch])).mean()


@torch.inference_mode()
def measure_damping(network: EncoderNetwork, sample: Sequence[Tagged]) -> dict[str, np.ndarray]:
    """Evens out the channels of each layer's input, short of making its weights too uneven."""
    peaks: dict[str, Tensor] = {}

    def watch(name: str, _layer: nn.Module, inputs: tuple[Tensor]) -> None:
        peaks[name] = inputs[0].abs().amax(0)

    hooks = [
        layer.register_forward_pre_hook(partial(watch, name))
        for name, layer in network.named_modules()
        if name.endswith((".query_key_value", ".intermediate", ".output"))
    ]
    network(pack(sample))
    for hook in hooks:
        hook.remove()
    return {
        name: (peak / peak.median()).clamp(min=1).pow(-0.75).cpu().numpy()
        for name, peak in peaks.items()
    }


def warmth(step: int, steps: int) -> float:
    """The share of the learning rate: it rises for a tenth of the steps, and then falls."""
    progress = (step + 1) / (steps + 1)
    return min(progress / 0.1, (1 - progress) / 0.9)


def batches_of_like_length(
    lengths: list[int], size: int, epochs: int, seed: int
) -> list[list[int]]:
    """Shuffled, as places in `lengths`."""
    rng, batches = random.Random(seed), []
    for _ in range(epochs):
        ordered = sorted(range(len(lengths)), key=lambda k: lengths[k] * rng.uniform(0.6, 1.4))
        epoch = [ordered[start : start + size] for start in range(0, len(ordered), size)]
        rng.shuffle(epoch)
        batches += epoch
    return batches
