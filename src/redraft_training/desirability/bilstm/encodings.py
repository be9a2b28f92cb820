"""The frozen encoder, which reads each sentence pair once."""

from collections.abc import Sequence

import torch
from tokenizers import Tokenizer
from torch.nn.utils.rnn import pad_sequence
from transformers import AutoModel, AutoTokenizer

from redraft_core.errors import SetupError
from redraft_training.desirability.bilstm.augmentation import Texts

MAX_TOKENS = 128
BATCH = 32


class FrozenEncoder:
    def __init__(self, name: str, device: torch.device, bfloat16: bool = False) -> None:
        try:
            self.model = AutoModel.from_pretrained(name).eval().requires_grad_(False).to(device)
            self.tokenizer: Tokenizer = AutoTokenizer.from_pretrained(name).backend_tokenizer
        except (OSError, ValueError) as error:
            raise SetupError(
                "bad_model", f"The encoder {name} cannot be loaded: {error}"
            ) from error
        self.tokenizer.no_padding()
        self.tokenizer.enable_truncation(MAX_TOKENS)
        self.width: int = self.model.config.hidden_size
        self.name = name
        self.device = device
        self.bfloat16 = bfloat16
        self._states: dict[Texts, torch.Tensor] = {}

    def precision(self) -> torch.autocast:
        return torch.autocast(self.device.type, torch.bfloat16, enabled=self.bfloat16)

    def __call__(self, pairs: Sequence[Texts]) -> list[torch.Tensor]:
        """Each pair's hidden states, tokens by width."""
        unseen = sorted(set(pairs) - self._states.keys(), key=lambda p: (len(p[0] + p[1]), p))
        with torch.no_grad(), self.precision():
            for start in range(0, len(unseen), BATCH):
                self._encode(unseen[start : start + BATCH])
        return [self._states[pair] for pair in pairs]

    def _encode(self, pairs: list[Texts]) -> None:
        encodings = [self.tokenizer.encode(*pair) for pair in pairs]

        def padded(field: str) -> torch.Tensor:
            rows = [torch.tensor(getattr(encoding, field)) for encoding in encodings]
            return pad_sequence(rows, batch_first=True).to(self.device)

        states = self.model(
            input_ids=padded("ids"),
            token_type_ids=padded("type_ids"),
            attention_mask=padded("attention_mask"),
        ).last_hidden_state.to(torch.bfloat16 if self.bfloat16 else torch.float32)
        for pair, encoding, row in zip(pairs, encodings, states, strict=True):
            self._states[pair] = row[: len(encoding)].clone()
