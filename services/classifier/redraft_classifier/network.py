"""The encoder in torch: for training, and for CUDA where ONNX Runtime has no GPU build."""

from collections.abc import Mapping

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional
from torch.nn.attention import SDPBackend, sdpa_kernel

from redraft_classifier.packing import PackedSequences
from redraft_classifier.weights import EPSILON, EncoderWeights, Shape
from redraft_core.network_input.tagging import LONGEST, TAG_COUNT
from redraft_core.purposes import PURPOSES

# Not cuDNN's, which plans anew for each shape, and every batch has another.
_ANY_SHAPE = [SDPBackend.EFFICIENT_ATTENTION, SDPBackend.MATH]


def _attention(query: Tensor, key: Tensor, value: Tensor, visible: Tensor) -> Tensor:
    if query.is_cuda:
        with sdpa_kernel(_ANY_SHAPE):
            return functional.scaled_dot_product_attention(query, key, value, visible)
    # On a CPU the fused kernel's backward pass takes longer than all the rest of a step.
    with torch.autocast("cpu", enabled=False):
        scores = query.float() @ key.float().mT * query.shape[-1] ** -0.5
        return (scores.masked_fill(~visible, -1e4).softmax(-1) @ value.float()).to(value.dtype)


class Layer(nn.Module):
    def __init__(self, shape: Shape) -> None:
        super().__init__()
        self.heads = shape.heads
        self.query_key_value = nn.Linear(shape.width, 3 * shape.width)
        self.attention_output = nn.Linear(shape.width, shape.width)
        self.attention_norm = nn.LayerNorm(shape.width, EPSILON)
        self.intermediate = nn.Linear(shape.width, shape.inner)
        self.output = nn.Linear(shape.inner, shape.width)
        self.output_norm = nn.LayerNorm(shape.width, EPSILON)

    def forward(self, states: Tensor, grid: Tensor, visible: Tensor, cells: Tensor) -> Tensor:
        padded = self.query_key_value(states).index_select(0, grid.flatten())
        query, key, value = padded.view(*grid.shape, 3, self.heads, -1).permute(2, 0, 3, 1, 4)
        attended = _attention(query, key, value, visible)
        attended = attended.transpose(1, 2).reshape(grid.numel(), -1).index_select(0, cells)
        states = self.attention_norm(states + self.attention_output(attended))
        inner = functional.gelu(self.intermediate(states), approximate="tanh")
        return self.output_norm(states + self.output(inner))


class EncoderNetwork(nn.Module):
    """BERT over packed sequences, with the edit tags in the place of its segment ids."""

    def __init__(self, shape: Shape) -> None:
        super().__init__()
        self.shape = shape
        self.words = nn.Embedding(shape.vocabulary, shape.width)
        self.tags = nn.Embedding(TAG_COUNT, shape.width)
        self.positions = nn.Embedding(LONGEST, shape.width)
        self.norm = nn.LayerNorm(shape.width, EPSILON)
        self.layers = nn.ModuleList(Layer(shape) for _ in range(shape.layers))
        self.purposes = nn.Linear(shape.width, len(PURPOSES))

    def forward(self, batch: PackedSequences) -> tuple[Tensor, Tensor]:
        """Each sequence's pooled vector and purpose logits."""
        device = self.norm.weight.device
        ids, tags, positions, cells, grid, owners, members, shares = (
            torch.from_numpy(array).to(device) for array in batch
        )
        states = self.norm(self.words(ids) + self.tags(tags) + self.positions(positions))
        visible = (owners[:, :, None] == owners[:, None, :])[:, None]
        for layer in self.layers:
            states = layer(states, grid, visible, cells)
        by_sequence = states.index_select(0, members.flatten()).view(*members.shape, -1)
        pooled = (shares.to(states.dtype)[:, None] @ by_sequence).squeeze(1)
        return pooled, self.purposes(pooled)

    def weights(self) -> EncoderWeights:
        arrays = {name: value.float().cpu().numpy() for name, value in self.state_dict().items()}
        return EncoderWeights(self.shape, arrays)

    @classmethod
    def of(cls, weights: EncoderWeights) -> "EncoderNetwork":
        network = cls(weights.shape)
        network.load_state_dict(_tensors(weights.arrays))
        return network.eval()


def _tensors(arrays: Mapping[str, np.ndarray]) -> dict[str, Tensor]:
    return {name: torch.tensor(array) for name, array in arrays.items()}
