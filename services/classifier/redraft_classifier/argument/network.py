"""The role network in torch: for training, and for CUDA where ONNX Runtime has no GPU build."""

from collections.abc import Mapping

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional

from redraft_core.network_input.layout import FEATURES, LONGEST_SENTENCE, RECURRENCE_TAGS
from redraft_core.roles import ROLES

THESIS = ROLES.index("thesis")
_POOLING_HEADS = 4
_RELATION_WIDTH = 64


class Int8Words(nn.Module):
    rows: Tensor
    scales: Tensor

    def __init__(self, table: Tensor) -> None:
        super().__init__()
        scales = table.abs().amax(1, keepdim=True).clamp(min=1e-8) / 127
        self.register_buffer("rows", (table / scales).round().to(torch.int8))
        self.register_buffer("scales", scales)

    def forward(self, ids: Tensor) -> Tensor:
        return self.rows[ids].float() * self.scales[ids]


class _Convolution(nn.Module):
    """Over each piece and those `reach` places away in its sentence."""

    def __init__(self, width: int, reach: int) -> None:
        super().__init__()
        self.reach = reach
        self.norm = nn.LayerNorm(width)
        self.mix = nn.Linear(3 * width, width)

    def forward(self, states: Tensor, before: Tensor, after: Tensor) -> Tensor:
        reach = self.reach
        padded = functional.pad(self.norm(states), (0, 0, reach, reach))
        left = padded[: -2 * reach] * (before >= reach)[:, None]
        right = padded[2 * reach :] * (after >= reach)[:, None]
        return states + self.mix(torch.cat([left, padded[reach:-reach], right], 1)).relu()


class _Pass(nn.Module):
    """A BiLSTM over the sentences, and the roles as it leaves them."""

    def __init__(self, width: int, dropout: float) -> None:
        super().__init__()
        self.dropout = nn.Dropout(dropout)
        self.norm = nn.LayerNorm(width)
        self.lstm = nn.LSTM(width, width // 2, bidirectional=True, batch_first=True)
        self.roles = nn.Linear(width, len(ROLES))

    def forward(self, states: Tensor) -> tuple[Tensor, Tensor]:
        states = states + self.lstm(self.dropout(self.norm(states)))[0]
        return states, self.roles(self.dropout(states))


class RoleNetwork(nn.Module):
    """Reads each sentence, then the essay twice: the second time beside its likely thesis."""

    def __init__(self, words: nn.Module, width: int, dropout: float = 0.0) -> None:
        super().__init__()
        self.words = words
        self.tags = nn.Embedding(RECURRENCE_TAGS, width)
        self.positions = nn.Embedding(LONGEST_SENTENCE, width)
        for table in (self.tags, self.positions):
            nn.init.normal_(table.weight, std=0.1)
        self.convolutions = nn.ModuleList(_Convolution(width, reach) for reach in (1, 2))
        self.attention = nn.Linear(width, _POOLING_HEADS)
        self.pooled_norm = nn.Sequential(nn.LayerNorm(3 * width), nn.Dropout(dropout))
        self.sentence = nn.Linear(3 * width, 2 * width)
        self.place = nn.Linear(FEATURES, 2 * width)
        self.roles_alone = nn.Linear(2 * width, len(ROLES))
        self.stance = nn.Linear(3 * width, _RELATION_WIDTH)
        self.relation = nn.Linear(2 * _RELATION_WIDTH, 2 * width)
        self.first = _Pass(2 * width, dropout)
        self.second = _Pass(2 * width, dropout)

    def forward(
        self,
        ids: Tensor,
        tags: Tensor,
        before: Tensor,
        after: Tensor,
        members: Tensor,
        real: Tensor,
        features: Tensor,
    ) -> tuple[Tensor, ...]:
        """A `DraftBatch` to logits and sentence vectors; in training, also two earlier tries."""
        pieces = self.words(ids) + self.tags(tags) + self.positions(before)
        for convolution in self.convolutions:
            pieces = convolution(pieces, before, after)
        pooled = self._pool(pieces, members, real).reshape(features.shape[0], features.shape[1], -1)
        alone = self.sentence(pooled) + self.place(features)
        states, first_logits = self.first(alone)
        stance = self.stance(pooled).tanh()
        likely_thesis = first_logits.log_softmax(2)[:, :, THESIS].detach().softmax(1)
        thesis, whole = likely_thesis[:, None] @ stance, stance.mean(1, keepdim=True)
        relation = self.relation(torch.cat([stance * thesis, stance * whole], 2))
        _, logits = self.second(states + relation)
        tries = (first_logits, self.roles_alone(alone.relu())) if self.training else ()
        return logits, pooled, *tries

    def _pool(self, pieces: Tensor, members: Tensor, real: Tensor) -> Tensor:
        """By attention, by the mean and by the largest values."""
        by_sentence = functional.embedding(members, pieces)
        scores = functional.embedding(members, self.attention(pieces)).transpose(1, 2)
        attention = (scores + 1e4 * (real[:, None] - 1)).softmax(2)
        shares = torch.cat([attention, (real / real.sum(1, keepdim=True))[:, None]], 1)
        means = shares @ by_sentence
        # Each head keeps its own slice of the channels.
        width = self.attention.in_features // _POOLING_HEADS
        attended = [means[:, k, k * width : (k + 1) * width] for k in range(_POOLING_HEADS)]
        return self.pooled_norm(torch.cat([*attended, means[:, -1], by_sentence.max(1)[0]], 1))

    @classmethod
    def of(cls, arrays: Mapping[str, np.ndarray]) -> "RoleNetwork":
        """From its graph's constants, which lack what only training reads."""
        vocabulary, width = arrays["words.rows"].shape
        network = cls(Int8Words(torch.zeros(vocabulary, width)), width)
        state = network.state_dict()
        network.load_state_dict(state | {k: torch.tensor(arrays[k]) for k in state.keys() & arrays})
        return network.eval()
