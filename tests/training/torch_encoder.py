"""The encoder in fp32 torch, to hold the other runtimes against."""

import torch

from redraft_classifier.network import EncoderNetwork
from redraft_classifier.packing import pack


@torch.inference_mode()
def predict(weights, sequences):
    """Pooled vectors and logits."""
    network = EncoderNetwork.of(weights)
    outputs = [network(pack(sequences[k : k + 32])) for k in range(0, len(sequences), 32)]
    return [torch.cat(parts).numpy() for parts in zip(*outputs, strict=True)]
