"""Training the role network, and writing it as ONNX."""

import random
from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional

from redraft_classifier.argument.network import THESIS, Int8Words, RoleNetwork
from redraft_core.network_input.layout import DraftBatch, DraftInput, Layout, batch_of
from redraft_core.network_input.tagging import Tagger
from redraft_core.roles import ROLES, SUPPORT
from redraft_training.torch_tools import export_graph, training_device

_EVIDENCE, _REASONING = map(ROLES.index, SUPPORT)
# A column of the targets after the roles', for support that may be either.
ANY_SUPPORT = len(ROLES)
_SENTENCES_A_BATCH = 264
# Pieces common in most topics get a vector of their own. The rest are only projected.
_OWN_VECTORS = 800
# The chance that a piece is masked: any piece, and one that belongs to a topic.
_MASKING, _MASKING_IF_TOPICAL = 0.05, 0.7


class LabelledEssay(NamedTuple):
    """Each field but `topic` has an entry for each sentence. A row of `targets` sums to 1."""

    topic: str
    sentences: list[list[int]]
    paragraphs: list[int]
    targets: np.ndarray


class RoleSchedule(NamedTuple):
    epochs: int = 4
    width: int = 96
    rate: float = 2e-3
    dropout: float = 0.15
    seed: int = 0


class _TunedWords(nn.Module):
    """Words that training never meets must stay comparable with those that it does."""

    pretrained: Tensor
    slots: Tensor

    def __init__(self, pretrained: np.ndarray, common: np.ndarray, width: int) -> None:
        super().__init__()
        centred = torch.tensor(pretrained - pretrained.mean(0))
        self.register_buffer("pretrained", functional.layer_norm(centred, centred.shape[1:]))
        self.register_buffer("slots", torch.zeros(len(pretrained), dtype=torch.long))
        self.slots[common] = 1 + torch.arange(len(common))
        self.project = nn.Linear(pretrained.shape[1], width, bias=False)
        self.own = nn.Embedding(1 + len(common), width, padding_idx=0)
        self.own.weight.data *= 0.1

    def forward(self, ids: Tensor) -> Tensor:
        distinct, places = ids.unique(return_inverse=True)
        vectors = self.project(self.pretrained[distinct]) + self.own(self.slots[distinct])
        return functional.embedding(places, vectors)


def train_roles(
    essays: Sequence[LabelledEssay], tokenizer: bytes, words: np.ndarray, schedule: RoleSchedule
) -> bytes:
    """`words` is a pretrained vector for each of the tokenizer's pieces."""
    torch.manual_seed(schedule.seed)
    chance, rng = random.Random(schedule.seed), np.random.default_rng(schedule.seed)
    layout, device = Layout(Tagger(tokenizer)), training_device()
    rates = _rates_by_topic(essays, len(words))
    common = np.argsort(-np.quantile(rates, 0.25, 0), kind="stable")[:_OWN_VECTORS]
    masking = np.where(rates.max(0) > 8 * np.median(rates, 0) + 1e-4, _MASKING_IF_TOPICAL, _MASKING)
    tuned = _TunedWords(words, common, schedule.width)
    network = RoleNetwork(tuned, schedule.width, schedule.dropout).to(device).train()
    optimizer = torch.optim.AdamW(network.parameters(), weight_decay=0.1, fused=True)
    whole = [layout.draft(essay.sentences, essay.paragraphs) for essay in essays]
    for epoch in range(schedule.epochs):
        examples = [_vary(layout, *both, chance) for both in zip(essays, whole, strict=True)]
        batches = list(_batches(examples, chance))
        chance.shuffle(batches)
        for step, (batch, targets) in enumerate(batches):
            progress = (epoch + (step + 1) / (len(batches) + 1)) / schedule.epochs
            rate_share = min(progress / 0.05, (1 - progress) / 0.95)
            optimizer.param_groups[0]["lr"] = schedule.rate * rate_share
            batch.ids[rng.random(len(batch.ids)) < masking[batch.ids]] = layout.tagger.mask
            outputs = network(*(torch.from_numpy(array).to(device) for array in batch))
            _loss(outputs, torch.from_numpy(targets).to(device)).backward()
            nn.utils.clip_grad_norm_(network.parameters(), 1.0, foreach=True)
            optimizer.step()
            optimizer.zero_grad()
    return _write_graph(network.cpu().eval(), len(words), batch_of(whole[:1]))


def _rates_by_topic(essays: Sequence[LabelledEssay], vocabulary: int) -> np.ndarray:
    counts: dict[str, np.ndarray] = defaultdict(lambda: np.zeros(vocabulary))
    for essay in essays:
        np.add.at(counts[essay.topic], np.concatenate(essay.sentences), 1)
    return np.array([row / row.sum() for row in counts.values()])


def _vary(
    layout: Layout, essay: LabelledEssay, whole: DraftInput, chance: random.Random
) -> tuple[DraftInput, np.ndarray]:
    """Now and then, as a first draft might be: one block, a mere start, or with no thesis."""
    kept, paragraphs = np.arange(len(essay.sentences)), np.array(essay.paragraphs)
    match chance.choices(["whole", "block", "sketch", "no thesis"], [75, 10, 10, 5])[0]:
        case "whole":
            return whole, essay.targets
        case "block":
            paragraphs[:] = 0
        case "sketch":
            thesis = int(essay.targets[:, THESIS].argmax())
            others = chance.sample(kept.tolist(), min(chance.randint(1, 7), len(kept)))
            kept = np.unique([thesis, *others])
            paragraphs *= chance.random() < 0.5
        case "no thesis" if (others_only := essay.targets[:, THESIS] < 0.5).any():
            kept = kept[others_only]
    sentences = [essay.sentences[k] for k in kept]
    return layout.draft(sentences, paragraphs[kept].tolist()), essay.targets[kept]


def _batches(
    examples: list[tuple[DraftInput, np.ndarray]], chance: random.Random
) -> Iterator[tuple[DraftBatch, np.ndarray]]:
    by_length = defaultdict(list)
    for draft, targets in chance.sample(examples, len(examples)):
        by_length[len(targets)].append((draft, targets))
    for length, alike in by_length.items():
        size = max(2, _SENTENCES_A_BATCH // length)
        for start in range(0, len(alike), size):
            drafts, rows = zip(*alike[start : start + size], strict=True)
            yield batch_of(drafts), np.array(rows, np.float32)


def _loss(outputs: tuple[Tensor, ...], targets: Tensor) -> Tensor:
    logits, _, first_try, alone = outputs
    loss = _cross_entropy(logits, targets) + 0.3 * _cross_entropy(first_try, targets)
    loss += 0.2 * _cross_entropy(alone, targets) + 2 * _thesis_missed(logits, targets)
    return loss / _SENTENCES_A_BATCH


def _cross_entropy(logits: Tensor, targets: Tensor) -> Tensor:
    found = logits.log_softmax(2)
    support = found[:, :, [_EVIDENCE, _REASONING]].logsumexp(2, keepdim=True)
    return -(torch.cat([found, support], 2) * targets).sum()


def _thesis_missed(logits: Tensor, targets: Tensor) -> Tensor:
    """An essay's sentences also compete to be its thesis."""
    rest = logits.index_fill(2, torch.tensor(THESIS, device=logits.device), -1e4).logsumexp(2)
    chosen, is_thesis = (logits[:, :, THESIS] - rest).log_softmax(1), targets[:, :, THESIS] > 0.5
    return -chosen.masked_fill(~is_thesis, -1e4).logsumexp(1)[is_thesis.any(1)].sum()


@torch.no_grad()
def _write_graph(network: RoleNetwork, vocabulary: int, sample: DraftBatch) -> bytes:
    """Its inputs are the fields of `DraftBatch`; its outputs, `logits` and `pooled`."""
    network.words = Int8Words(network.words(torch.arange(vocabulary)))
    by_sentence = {0: "drafts", 1: "sentences"}
    axes = {name: {0: "pieces"} for name in ("ids", "tags", "before", "after")}
    axes |= {name: {0: "rows", 1: "longest"} for name in ("members", "real")}
    axes |= dict.fromkeys(["features", "logits", "pooled"], by_sentence)
    inputs = {name: torch.from_numpy(array) for name, array in sample._asdict().items()}
    return export_graph(network, inputs, ["logits", "pooled"], axes)
