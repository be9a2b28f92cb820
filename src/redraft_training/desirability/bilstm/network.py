"""The paper's network above the encoder: a BiLSTM, max pooling, and dense layers for each task."""

from collections.abc import Sequence

import torch
from torch import Tensor, nn
from torch.nn.utils.rnn import pad_sequence

DROPOUT = 0.2


class BiLstmNetwork(nn.Module):
    def __init__(self, width: int, units: int, tasks: int = 1) -> None:
        super().__init__()
        # One LSTM a direction, so that both meet the padding last and it changes nothing.
        # Packed sequences would do the same, but lose the CPU's fused kernel.
        self.rightward = nn.LSTM(width, units)
        self.leftward = nn.LSTM(width, units)
        self.heads = nn.ModuleList(
            nn.Sequential(
                nn.Linear(2 * units, units), nn.ReLU(), nn.Dropout(DROPOUT), nn.Linear(units, 1)
            )
            for _ in range(tasks)
        )

    def forward(self, sequences: Sequence[Tensor], task: int = 0) -> Tensor:
        """One logit for each sequence of hidden states."""
        states = pad_sequence(list(sequences))
        mirrored = pad_sequence([sequence.flip(0) for sequence in sequences])
        lengths = torch.tensor([len(sequence) for sequence in sequences])
        padding = torch.arange(len(states))[:, None, None] >= lengths[:, None]
        outputs = self.read(states, mirrored).masked_fill(padding.to(states.device), -torch.inf)
        return self.decide(outputs, task)

    def read(self, states: Tensor, mirrored: Tensor) -> Tensor:
        return torch.cat([self.rightward(states)[0], self.leftward(mirrored)[0]], dim=-1)

    def decide(self, outputs: Tensor, task: int) -> Tensor:
        return self.heads[task](outputs.max(dim=0).values)[:, 0].float()
