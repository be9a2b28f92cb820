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


def on_gpu(
    gpu: int,
    through_onnx: Callable[[int], Callable[[Item], Output]],
    through_torch: Callable[[str], Callable[[Item], Output]],
    sample: Item,
) -> Callable[[Item], Output]:
    """A network on the first runtime that can run `sample` on the GPU.

    Opening it proves too little: on a GPU that a runtime has no kernels for, only running fails.
    """

    def with_onnx_runtime() -> Callable[[Item], Output]:
        _require_onnx_runtime_for_cuda()
        return through_onnx(gpu)

    def with_torch() -> Callable[[Item], Output]:
        return through_torch(torch_device(gpu))

    causes = []
    for name, start in (("ONNX Runtime", with_onnx_runtime), ("torch", with_torch)):
        try:
            run = start()
            run(sample)
        # The runtimes' errors have no other class in common.
        except Exception as error:
            causes.append(f"{name}: {str(error).rstrip('.')}.")
        else:
            return run
    raise SetupError(
        "no_gpu", f"REDRAFT_DEVICE asks for GPU {gpu}, but nothing runs on it. {' '.join(causes)}"
    )


def _require_onnx_runtime_for_cuda() -> None:
    if not (has_onnx_runtime() and CUDA in runtime().get_available_providers()):
        raise SetupError("no_gpu", "onnxruntime-gpu is not installed")


def torch_device(gpu: int) -> str:
    if not find_spec("torch"):
        raise SetupError("no_gpu", "it is not installed")
    import torch

    if not torch.version.cuda:
        raise SetupError("no_gpu", "it is built for CPUs only")
    if gpu >= (found := torch.cuda.device_count()):
        raise SetupError(
            "no_gpu", f"it finds {found} GPUs; check the driver and CUDA_VISIBLE_DEVICES"
        )
    return f"cuda:{gpu}"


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
