"""A trained model as the files that the classifier serves."""

import torch
from torch import Tensor, nn

from redraft_classifier.desirability import bilstm
from redraft_training.calibration import Calibration
from redraft_training.desirability.bilstm.regimes import TrainedModel
from redraft_training.torch_tools import export_graph


class _Whole(nn.Module):
    """One unpadded sentence pair's tokens in, its calibrated log-odds out."""

    def __init__(self, model: TrainedModel, calibration: Calibration) -> None:
        super().__init__()
        self.encoder = model.encoder.model
        self.network = model.network
        self.task = model.task
        self.calibration = calibration

    def forward(self, ids: Tensor, types: Tensor) -> Tensor:
        states = self.encoder(input_ids=ids, token_type_ids=types).last_hidden_state.transpose(0, 1)
        logit = self.network.decide(self.network.read(states, states.flip(0)), self.task)
        return self.calibration.slope * logit + self.calibration.intercept


def export_files(model: TrainedModel, calibration: Calibration) -> dict[str, bytes]:
    whole = _Whole(model, calibration).eval().cpu()
    tokens = torch.ones(1, 8, dtype=torch.long)
    sample = {"ids": tokens, "types": torch.zeros_like(tokens)}
    graph = export_graph(whole, sample, ["log_odds"], {name: {1: "tokens"} for name in sample})
    whole.to(model.encoder.device)
    return {
        bilstm.GRAPH: graph,
        bilstm.TOKENIZER: model.encoder.tokenizer.to_str().encode(),
    }
