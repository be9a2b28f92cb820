"""The encoder on CUDA in fp16, in large batches that mix essays."""

from collections.abc import Callable, Iterable
from concurrent.futures import ThreadPoolExecutor
from importlib.util import find_spec

from redraft_classifier.encoders import Encoded
from redraft_classifier.packing import Packed, pack
from redraft_classifier.tagging import Tagged
from redraft_classifier.weights import Weights, dequantise
from redraft_core.errors import SetupError
from redraft_core.extras import needs_extra
from redraft_core.onnx_session import CUDA, open_session, runtime

Run = Callable[[Packed], Encoded]

_OUT_OF_MEMORY = ("out of memory", "failed to allocate", "alloc_failed")


class GpuEncoder:
    appetite = 512

    def __init__(self, run: Run, batch: int = 1024) -> None:
        self.run, self.batch = run, batch
        # One thread feeds the GPU while the caller's goes on tokenising.
        self._feeder = ThreadPoolExecutor(1, "gpu")

    def __call__(self, essays: Iterable[list[Tagged]]) -> Encoded:
        running, waiting = [], []
        for essay in essays:
            waiting += essay
            while len(waiting) >= (size := self.batch):
                running.append(self._feeder.submit(self._encode, waiting[:size]))
                waiting = waiting[size:]
        if waiting:
            running.append(self._feeder.submit(self._encode, waiting))
        return Encoded.join([batch.result() for batch in running])

    def _encode(self, sequences: list[Tagged]) -> Encoded:
        try:
            return self.run(pack(sequences))
        except Exception as error:
            # ONNX Runtime has no type for this: only its message tells.
            if not any(sign in str(error).lower() for sign in _OUT_OF_MEMORY):
                raise SetupError("gpu_failed", f"The GPU failed: {error}") from error
            if len(sequences) == 1:
                raise SetupError("gpu_failed", "The GPU has no memory free.") from error
        half = len(sequences) // 2
        self.batch = min(self.batch, half)
        return Encoded.join([self._encode(sequences[:half]), self._encode(sequences[half:])])


def has_onnx_runtime() -> bool:
    """A GPU machine that runs from a checkout may have torch alone."""
    return find_spec("onnxruntime") is not None


def open_gpu(graph: bytes, gpu: int) -> GpuEncoder:
    has_provider = has_onnx_runtime() and CUDA in runtime().get_available_providers()
    if not has_provider and not find_spec("torch"):
        raise SetupError(
            "no_gpu",
            "REDRAFT_DEVICE asks for CUDA, but neither onnxruntime-gpu nor torch is installed.",
        )
    with needs_extra("gpu"):
        weights = dequantise(graph)
    return GpuEncoder(
        through_onnx(weights, gpu) if has_provider else _through_cuda_torch(weights, gpu)
    )


def through_onnx(weights: Weights, gpu: int | None) -> Run:
    from redraft_classifier.graph import write_graph

    session = open_session(write_graph(weights, "fp16"), gpu)
    return lambda batch: Encoded(*session.run(None, batch._asdict()))


def _through_cuda_torch(weights: Weights, gpu: int) -> Run:
    import torch

    if not torch.version.cuda:
        cause = "the installed onnxruntime and torch are both built for CPUs only"
    elif gpu >= (found := torch.cuda.device_count()):
        cause = f"torch finds {found} GPUs; check the driver and CUDA_VISIBLE_DEVICES"
    else:
        return through_torch(weights, f"cuda:{gpu}")
    raise SetupError("no_gpu", f"REDRAFT_DEVICE asks for CUDA device {gpu}, but {cause}.")


def through_torch(weights: Weights, device: str) -> Run:
    import torch

    from redraft_classifier.network import Network

    network = Network.of(weights).half().to(device)

    @torch.inference_mode()
    def run(batch: Packed) -> Encoded:
        return Encoded(*(output.float().cpu().numpy() for output in network(batch)))

    return run
