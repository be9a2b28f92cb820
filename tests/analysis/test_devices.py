"""Choosing a runtime for a GPU. CUDA is mocked: the graphs run on the CPU under its name."""

import numpy as np
import pytest

from redraft_classifier import devices
from redraft_classifier.argument.runners import open_runner
from redraft_classifier.encoders import ENCODER_FILE, open_encoder
from redraft_core.bundle import Bundle
from redraft_core.errors import SetupError
from redraft_core.handoff import Tagged
from redraft_core.network_input.layout import blank_draft
from redraft_core.onnx_session import CPU, CUDA, runtime
from redraft_core.role_files import GRAPH_FILE

SENTENCE = Tagged([101, 7793, 2024, 2919], [3, 3, 3, 3])


class GpuBuild:
    """onnxruntime-gpu, which runs on the CPU unless its libraries were loaded before a session."""

    def __init__(self):
        self.has_libraries = self.has_kernels = True
        self.is_preloaded, self.runs = False, 0
        self.on_cpu = runtime().InferenceSession

    def preload_dlls(self):
        self.is_preloaded = self.has_libraries
        if not self.has_libraries:
            print("Failed to load libcublas.so.13")

    def open(self, graph, options, providers):
        session = self.on_cpu(graph, options, providers=[CPU])
        if providers != [CPU] and self.is_preloaded:
            run = session.run
            session.get_providers = lambda: [CUDA, CPU]
            session.run = lambda *given: self.run(run, *given)
        return session

    def run(self, run, *given):
        if not self.has_kernels:
            raise RuntimeError("no kernel image is available for execution on the device")
        self.runs += 1
        return run(*given)


@pytest.fixture
def gpu_build(monkeypatch):
    ort, build = runtime(), GpuBuild()
    monkeypatch.setattr(ort, "get_available_providers", lambda: [CUDA, CPU])
    monkeypatch.setattr(ort, "preload_dlls", build.preload_dlls)
    monkeypatch.setattr(ort, "InferenceSession", build.open)
    return build


def roles_on(device):
    return open_runner(Bundle().read(GRAPH_FILE), device)([blank_draft()])[0].logits


def purposes_on(device):
    return open_encoder(Bundle().read(ENCODER_FILE), device)([[SENTENCE]]).logits


def test_libraries_that_pip_installed_are_loaded_before_cuda_is_asked_for(gpu_build):
    assert np.allclose(roles_on("cuda"), roles_on("cpu"))
    assert gpu_build.runs == 2


@pytest.mark.parametrize(
    ("lacking", "network"),
    [("has_libraries", roles_on), ("has_kernels", roles_on), ("has_libraries", purposes_on)],
)
def test_torch_takes_over_where_onnx_runtime_cannot_run(
    gpu_build, monkeypatch, capsys, lacking, network
):
    setattr(gpu_build, lacking, False)
    asked = []
    monkeypatch.setattr(devices, "torch_device", lambda gpu: asked.append(gpu) or "cpu")
    assert np.allclose(network("cuda:1"), network("cpu"), atol=0.3)
    assert (asked, gpu_build.runs, capsys.readouterr().out) == ([1], 0, "")


def test_where_neither_runs_the_error_gives_both_causes(gpu_build):
    gpu_build.has_kernels = False
    with pytest.raises(SetupError, match=r"ONNX Runtime: no kernel image.* torch: it (is|finds)"):
        roles_on("cuda:99")


@pytest.mark.parametrize(("device", "cause"), [("cuda:99", "GPU 99"), ("tpu", "cpu, cuda")])
def test_an_unusable_device_is_an_error_never_a_quiet_cpu_run(monkeypatch, device, cause):
    monkeypatch.setenv("REDRAFT_DEVICE", device)
    with pytest.raises(SetupError, match=cause):
        open_encoder(Bundle().read(ENCODER_FILE))
