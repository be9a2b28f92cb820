"""What training any torch network needs: a device, and a way out to ONNX."""

import io
import warnings
from collections.abc import Mapping, Sequence

import torch
from torch import Tensor, nn


def training_device() -> torch.device:
    return torch.device("cuda" if torch.cuda.is_available() else "cpu")


def mixed_precision(device: torch.device) -> torch.autocast:
    """bfloat16, where the device is built for it."""
    if device.type == "cuda":
        is_built_for_it = torch.cuda.is_bf16_supported(including_emulation=False)
    else:
        is_built_for_it = torch.cpu._is_avx512_bf16_supported()
    return torch.autocast(device.type, torch.bfloat16, enabled=is_built_for_it)


def export_graph(
    network: nn.Module,
    sample: Mapping[str, Tensor],
    outputs: Sequence[str],
    dynamic_axes: Mapping[str, Mapping[int, str]],
) -> bytes:
    """`sample` names the graph's inputs, in the order in which `network` takes them."""
    graph = io.BytesIO()
    with warnings.catch_warnings(action="ignore"):
        torch.onnx.export(
            network,
            tuple(sample.values()),
            graph,  # type: ignore[arg-type]
            input_names=list(sample),
            output_names=outputs,
            dynamic_axes=dynamic_axes,
            # Folding would lose the weights' names, by which torch reads them back.
            do_constant_folding=False,
            opset_version=17,
            dynamo=False,
        )
    return graph.getvalue()
