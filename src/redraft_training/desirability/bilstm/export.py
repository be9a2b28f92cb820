"""A trained model as the files that the classifier serves."""

import io
import warnings

import torch
from torch import Tensor, nn

from redraft_classifier.desirability import bilstm
from redraft_training.calibration import Calibration
from redraft_training.desirability.bilstm.regimes import TrainedModel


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
    graph = io.BytesIO()
    tokens = torch.ones(1, 8, dtype=torch.long)
    with warnings.catch_warnings(action="ignore"):
        torch.onnx.export(
            whole,
            (tokens, torch.zeros_like(tokens)),
            graph,  # type: ignore[arg-type]
            input_names=["ids", "types"],
            dynamic_axes={"ids": {1: "tokens"}, "types": {1: "tokens"}},
            dynamo=False,
        )
    whole.to(model.encoder.device)
    return {
        bilstm.GRAPH: graph.getvalue(),
        bilstm.TOKENIZER: model.encoder.tokenizer.to_str().encode(),
    }
