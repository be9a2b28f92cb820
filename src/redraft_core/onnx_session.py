"""Opening an ONNX graph with safe settings. No other module imports ONNX Runtime."""

import os
import sys
from contextlib import redirect_stdout
from types import ModuleType
from typing import Any

from redraft_core.errors import SetupError

CPU = "CPUExecutionProvider"
CUDA = "CUDAExecutionProvider"


def runtime() -> ModuleType:
    # The switch is read once, at import.
    os.environ["ORT_DISABLE_TELEMETRY"] = "1"
    import onnxruntime

    onnxruntime.disable_telemetry_events()
    return onnxruntime


def open_session(graph: bytes, gpu: int | None = None) -> Any:
    """A one-thread session: more cores are used by more processes."""
    ort = runtime()
    options = ort.SessionOptions()
    options.intra_op_num_threads = options.inter_op_num_threads = 1
    options.add_session_config_entry("session.intra_op.allow_spinning", "0")
    # Shapes differ with every essay, so a plan for each would only pile up.
    options.enable_mem_pattern = False
    # Our graphs are written as they should run; the fusions would slow them.
    options.graph_optimization_level = ort.GraphOptimizationLevel.ORT_ENABLE_BASIC
    options.log_severity_level = 3
    if gpu is None:
        session = ort.InferenceSession(graph, options, providers=[CPU])
    else:
        session = _cuda_session(ort, graph, options, gpu)
    session.disable_fallback()
    return session


def _cuda_session(ort: ModuleType, graph: bytes, options: Any, gpu: int) -> Any:
    # It prints its troubles where a command's results go.
    with redirect_stdout(sys.stderr):
        # Otherwise it overlooks the CUDA and cuDNN that pip installed.
        ort.preload_dlls()
        session = ort.InferenceSession(graph, options, providers=[(CUDA, {"device_id": gpu})])
    if CUDA not in session.get_providers():
        raise SetupError("no_gpu", "the driver, CUDA or cuDNN is missing")
    return session
