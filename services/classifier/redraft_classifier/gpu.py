"""The encoder on CUDA in fp16, in large batches that mix essays."""

from collections.abc import Callable, Iterable
from functools import partial

from redraft_classifier.devices import GpuBatches, on_gpu
from redraft_classifier.encoded import Encoded
from redraft_classifier.packing import PackedSequences, pack
from redraft_classifier.weights import EncoderWeights, dequantise
from redraft_core.extras import needs_extra
from redraft_core.handoff import Tagged
from redraft_core.network_input.tagging import WHOLE
from redraft_core.onnx_session import open_session

RunEncoder = Callable[[PackedSequences], Encoded]


class GpuEncoder:
    batch_size = 512

    def __init__(self, run: RunEncoder, batch: int = 1024) -> None:
        self.batches = GpuBatches[Tagged, Encoded](lambda sequences: run(pack(sequences)), batch)

    def __call__(self, essays: Iterable[list[Tagged]]) -> Encoded:
        return Encoded.concatenate(self.batches(essays))


def open_gpu(graph: bytes, gpu: int) -> GpuEncoder:
    with needs_extra("gpu"):
        weights = dequantise(graph)
    sample = pack([Tagged([0, 0], [WHOLE, WHOLE])])
    return GpuEncoder(
        on_gpu(gpu, partial(through_onnx, weights), partial(through_torch, weights), sample)
    )


def through_onnx(weights: EncoderWeights, gpu: int | None) -> RunEncoder:
    from redraft_classifier.graph import write_graph

    session = open_session(write_graph(weights, "fp16"), gpu)
    return lambda batch: Encoded(*session.run(None, batch._asdict()))


def through_torch(weights: EncoderWeights, device: str) -> RunEncoder:
    import torch

    from redraft_classifier.network import EncoderNetwork

    network = EncoderNetwork.of(weights).half().to(device)

    @torch.inference_mode()
    def run(batch: PackedSequences) -> Encoded:
        return Encoded(*(output.float().cpu().numpy() for output in network(batch)))

    return run
