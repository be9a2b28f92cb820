"""The role network on the device that `REDRAFT_DEVICE` names."""

from collections.abc import Callable, Sequence
from functools import partial
from itertools import groupby
from typing import NamedTuple

from redraft_classifier.devices import (
    GpuBatches,
    chosen_gpu,
    on_gpu,
)
from redraft_core.extras import needs_extra
from redraft_core.net import Floats
from redraft_core.network_input.layout import DraftBatch, DraftInput, batch_of, blank_draft
from redraft_core.onnx_session import open_session


class DraftOutput(NamedTuple):
    """One draft, with a row for each sentence."""

    logits: Floats
    pooled: Floats


RunRoles = Callable[[DraftBatch], Sequence[Floats]]
RoleRunner = Callable[[Sequence[DraftInput]], list[DraftOutput]]


def open_runner(graph: bytes, device: str | None = None) -> RoleRunner:
    gpu = chosen_gpu(device)
    if gpu is None:
        return one_by_one(through_onnx(graph, None))
    sample = batch_of([blank_draft()])
    return in_batches(
        on_gpu(gpu, partial(through_onnx, graph), partial(through_torch, graph), sample)
    )


def one_by_one(run: RunRoles) -> RoleRunner:
    """So that no other essay can change a rounding."""
    return lambda drafts: [read for draft in drafts for read in _read(run, [draft])]


def in_batches(run: RunRoles, size: int = 256) -> RoleRunner:
    def read_alike(drafts: Sequence[DraftInput]) -> list[DraftOutput]:
        alike = groupby(drafts, lambda draft: len(draft.lengths))
        return [read for _, group in alike for read in _read(run, [*group])]

    batches = GpuBatches(read_alike, size)

    def read_all(drafts: Sequence[DraftInput]) -> list[DraftOutput]:
        order = sorted(range(len(drafts)), key=lambda k: len(drafts[k].lengths))
        reads = (read for batch in batches([[drafts[k] for k in order]]) for read in batch)
        by_place = dict(zip(order, reads, strict=True))
        return [by_place[k] for k in range(len(drafts))]

    return read_all


def _read(run: RunRoles, drafts: Sequence[DraftInput]) -> list[DraftOutput]:
    return [DraftOutput(*rows) for rows in zip(*run(batch_of(drafts)), strict=True)]


def through_onnx(graph: bytes, gpu: int | None) -> RunRoles:
    session = open_session(graph, gpu)
    return lambda batch: session.run(None, batch._asdict())


def through_torch(graph: bytes, device: str) -> RunRoles:
    import torch

    from redraft_classifier.argument.network import RoleNetwork

    with needs_extra("gpu"):
        import onnx

    constants = onnx.load_from_string(graph).graph.initializer
    network = RoleNetwork.of({c.name: onnx.numpy_helper.to_array(c) for c in constants}).to(device)

    @torch.inference_mode()
    def run(batch: DraftBatch) -> list[Floats]:
        outputs = network(*(torch.from_numpy(array).to(device) for array in batch))
        return [output.cpu().numpy() for output in outputs]

    return run
