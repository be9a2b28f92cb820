"""The encoder on CUDA in fp16, in large batches that mix essays."""

from collections.abc import Callable, Iterable

from redraft_classifier.devices import GpuBatches, onnx_runtime_has_cuda, torch_device
from redraft_classifier.encoded import Encoded
from redraft_classifier.packing import PackedSequences, pack
from redraft_classifier.weights import EncoderWeights, dequantise
from redraft_core.extras import needs_extra
from redraft_core.handoff import Tagged
from redraft_core.onnx_session import open_session

RunEncoder = Callable[[PackedSequences], Encoded]


class GpuEncoder:
    batch_size = 512

    def __init__(self, run: RunEncoder, batch: int = 1024) -> None:
        self.batches = GpuBatches[Tagged, Encoded](lambda sequences: run(pack(sequences)), batch)

    def __call__(self, essays: Iterable[list[Tagged]]) -> Encoded:
        return Encoded.concatenate(self.batches(essays))


def open_gpu(graph: bytes, gpu: int) -> GpuEncoder:
    device = None if onnx_runtime_has_cuda() else torch_device(gpu)
    with needs_extra("gpu"):
        weights = dequantise(graph)
    return GpuEncoder(through_torch(weights, device) if device else through_onnx(weights, gpu))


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
