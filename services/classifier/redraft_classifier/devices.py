"""The device that `REDRAFT_DEVICE` names, and work on a GPU in batches that fit its memory."""

import os
import re
from collections.abc import Callable, Iterable, Sequence
from concurrent.futures import ThreadPoolExecutor
from importlib.util import find_spec
from typing import Generic, TypeVar

from redraft_core.errors import SetupError
from redraft_core.onnx_session import CUDA, runtime

Item = TypeVar("Item")
Output = TypeVar("Output")

_OUT_OF_MEMORY = ("out of memory", "failed to allocate", "alloc_failed")


def chosen_gpu(device: str | None = None) -> int | None:
    """Its number, or None for the CPU."""
    name = (device or os.environ.get("REDRAFT_DEVICE") or "cpu").strip().lower()
    if name == "cpu":
        return None
    if gpu := re.fullmatch(r"cuda(?::(\d+))?", name):
        return int(gpu[1] or 0)
    raise SetupError("bad_setting", f"REDRAFT_DEVICE is {name!r}; it must be cpu, cuda or cuda:N.")


def has_onnx_runtime() -> bool:
    """A GPU machine that runs from a checkout may have torch alone."""
    return find_spec("onnxruntime") is not None


def onnx_runtime_has_cuda() -> bool:
    return has_onnx_runtime() and CUDA in runtime().get_available_providers()


def torch_device(gpu: int) -> str:
    """For where ONNX Runtime has no CUDA."""
    if not find_spec("torch"):
        raise SetupError(
            "no_gpu",
            "REDRAFT_DEVICE asks for CUDA, but neither onnxruntime-gpu nor torch is installed.",
        )
    import torch

    if not torch.version.cuda:
        cause = "the installed onnxruntime and torch are both built for CPUs only"
    elif gpu >= (found := torch.cuda.device_count()):
        cause = f"torch finds {found} GPUs; check the driver and CUDA_VISIBLE_DEVICES"
    else:
        return f"cuda:{gpu}"
    raise SetupError("no_gpu", f"REDRAFT_DEVICE asks for CUDA device {gpu}, but {cause}.")


class GpuBatches(Generic[Item, Output]):
    """Running out of memory halves `size` for good, and loses nothing."""

    def __init__(self, run: Callable[[Sequence[Item]], Output], size: int) -> None:
        self.run, self.size = run, size
        # One thread feeds the GPU while the caller's goes on preparing input.
        self._feeder = ThreadPoolExecutor(1, "gpu")

    def __call__(self, groups: Iterable[Sequence[Item]]) -> list[Output]:
        """An output for each batch. Batches keep the items' order, and may mix groups."""
        running, waiting = [], list[Item]()
        for group in groups:
            waiting += group
            while len(waiting) >= (size := self.size):
                running.append(self._feeder.submit(self._run, waiting[:size]))
                waiting = waiting[size:]
        if waiting:
            running.append(self._feeder.submit(self._run, waiting))
        return [output for batch in running for output in batch.result()]

    def _run(self, items: list[Item]) -> list[Output]:
        try:
            return [self.run(items)]
        except Exception as error:
            # ONNX Runtime has no type for this: only its message tells.
            if not any(sign in str(error).lower() for sign in _OUT_OF_MEMORY):
                raise SetupError("gpu_failed", f"The GPU failed: {error}") from error
            if len(items) == 1:
                raise SetupError("gpu_failed", "The GPU has no memory free.") from error
        half = len(items) // 2
        self.size = min(self.size, half)
        return self._run(items[:half]) + self._run(items[half:])
