"""Serving the paper's model, which brings its own encoder and runs on the CPU."""

import numpy as np
from tokenizers import Tokenizer

from redraft_classifier.desirability.subject import RevisionInDrafts
from redraft_core.net import Floats
from redraft_core.onnx_session import open_session

GRAPH = "desirability-bilstm.onnx"
TOKENIZER = "desirability-tokenizer.json"


class BiLstm:
    def __init__(self, graph: bytes, tokenizer: bytes) -> None:
        self.session = open_session(graph)
        self.tokenizer = Tokenizer.from_buffer(tokenizer)

    def needs_pooled(self, subject: RevisionInDrafts) -> bool:
        return False

    def log_odds(self, subject: RevisionInDrafts, pooled: Floats) -> float:
        encoding = self.tokenizer.encode(*subject.texts)
        inputs = {
            "ids": np.array([encoding.ids], np.int64),
            "types": np.array([encoding.type_ids], np.int64),
        }
        return float(self.session.run(None, inputs)[0].item())
