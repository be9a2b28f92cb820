"""The classifier stage on a GPU. Run as a module, it needs torch and no ONNX Runtime."""

import gc
import json
import random
import sys
from collections.abc import Callable, Iterable, Sequence
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from itertools import pairwise
from multiprocessing import get_context
from pathlib import Path
from threading import Barrier
from time import perf_counter

import numpy as np

from redraft.parallel import usable_cores
from redraft.pipeline import Pipeline
from redraft_aligner.stage import Aligner
from redraft_classifier.argument import runners
from redraft_classifier.devices import has_onnx_runtime
from redraft_classifier.encoded import Encoded, Encoder
from redraft_classifier.encoders import ENCODER_FILE, open_encoder
from redraft_classifier.gpu import GpuEncoder, through_torch
from redraft_classifier.packing import PackedSequences, pack
from redraft_classifier.stage import Classifier
from redraft_classifier.weights import dequantise
from redraft_core.bundle import Bundle
from redraft_core.handoff import Tagged
from redraft_core.network_input.layout import blank_draft
from redraft_core.purposes import PURPOSES
from redraft_core.records import Pair
from redraft_core.role_files import GRAPH_FILE, has_roles
from redraft_labeler.stage import Labeler
from redraft_training.corpora.gold import many_topics, read_gold

_LOADING_SECONDS = 120


class _Plain:
    """The usual way: each essay in a call of its own, with nothing overlapped."""

    batch_size = 1

    def __init__(self, run: Callable[[PackedSequences], Encoded]) -> None:
        self.run = run

    def __call__(self, essays: Iterable[list[Tagged]]) -> Encoded:
        return Encoded.concatenate([self.run(pack(essay)) for essay in essays])


def _stage(encoder: Encoder, runner: Callable[[bytes], runners.RoleRunner]) -> Classifier:
    """`runner` opens the graph of roles, if the bundle has one."""
    bundle = Bundle()
    return Classifier(
        bundle, encoder, runner(bundle.read(GRAPH_FILE)) if has_roles(bundle) else None
    )


def _on(device: str) -> Classifier:
    encoder = open_encoder(Bundle().read(ENCODER_FILE), device)
    return _stage(encoder, lambda graph: runners.open_runner(graph, device))


def _plain_stage(device: str) -> Classifier:
    encoder = _Plain(through_torch(dequantise(Bundle().read(ENCODER_FILE)), device))
    return _stage(encoder, lambda graph: runners.one_by_one(runners.through_torch(graph, device)))


def _labelled(pairs: Sequence[Pair]) -> list:
    return Pipeline([Aligner(Bundle()), Labeler(Bundle())])(pairs)


def _rate(make: Callable[[], Classifier], items: list, workers: int = 1, calls: int = 12) -> float:
    """Pairs a second through the whole stage, from so many processes that start together."""
    context = get_context("spawn")
    with context.Manager() as manager, ProcessPoolExecutor(workers, context) as pool:
        ready = manager.Barrier(workers, timeout=_LOADING_SECONDS)
        runs = [pool.submit(_work, make, items, calls, ready) for _ in range(workers)]
        pairs, seconds = zip(*(run.result() for run in runs), strict=True)
    return sum(pairs) / max(seconds)


def _work(
    make: Callable[[], Classifier], items: list, calls: int, ready: Barrier
) -> tuple[int, float]:
    stage, (first, *timed) = make(), _calls(items, 1 + calls)
    stage(first)
    # As a worker does once it has loaded.
    gc.freeze()
    ready.wait()
    began = perf_counter()
    for call in timed:
        stage(call)
    return sum(map(len, timed)), perf_counter() - began


def _calls(items: list, count: int) -> list[list]:
    """Of a GPU worker's size. Each is another mixture, so no plan for one serves the next."""
    chance, calls = random.Random(0), []
    for _ in range(count):
        drawn = chance.choices(items, k=GpuEncoder.batch_size)
        # A student's next step would share a draft's work with the one before.
        calls.append([b for a, b in pairwise(drawn) if a.pair.new != b.pair.old])
    return calls


def measure_host(pairs: Sequence[Pair], cores: int) -> dict[str, float]:
    """The most that this CPU could feed any GPU: from one worker, and from one on each core."""
    items = _labelled(pairs)
    return {
        "host_limit_pairs_per_second": _rate(_instant_stage, items),
        "with_a_worker_a_core": _rate(_instant_stage, items, cores),
    }


def _instant_stage() -> Classifier:
    """The stage with networks that take no time."""
    width = dequantise(Bundle().read(ENCODER_FILE)).shape.width
    rng = np.random.default_rng(0)
    outputs = rng.random((4096, width), np.float32), rng.random((4096, len(PURPOSES)), np.float32)
    instant = GpuEncoder(lambda batch: Encoded(*(rows[: len(batch.members)] for rows in outputs)))

    def instant_roles(graph: bytes) -> runners.RoleRunner:
        (sample,) = runners.open_runner(graph, "cpu")([blank_draft()])
        return runners.in_batches(
            lambda batch: [
                np.broadcast_to(row, (*batch.features.shape[:2], row.size)) for row in sample
            ]
        )

    return _stage(instant, instant_roles)


def _agreement(first: Classifier, second: Classifier, items: list) -> dict[str, float]:
    ours, theirs = (
        [r for result in stage(items) for r in result.revisions if r.purpose]
        for stage in (first, second)
    )
    gaps = [
        abs((a.confidence or 0) - (b.confidence or 0))
        for a, b in zip(ours, theirs, strict=True)
        if a.purpose == b.purpose
    ]
    return {"changes": len(ours), "same_purpose": len(gaps), "largest_confidence_gap": max(gaps)}


def measure_fp16(pairs: Sequence[Pair]) -> dict[str, float]:
    """The GPU's arithmetic run on the CPU, against the int8 graph."""
    graph = Bundle().read(ENCODER_FILE)
    half = GpuEncoder(through_torch(dequantise(graph), "cpu"), batch=64)
    return _agreement(Classifier(Bundle(), half), _on("cpu"), _labelled(pairs))


def measure_gpu(pairs: Sequence[Pair], device: str = "cuda:0") -> dict[str, float]:
    """Agreement is with the int8 graph or, without ONNX Runtime, with torch on the CPU."""
    items, ours = _labelled(pairs), partial(_on, device)
    rate, plain = _rate(ours, items), _rate(partial(_plain_stage, device), items, calls=2)
    cpu = _on("cpu") if has_onnx_runtime() else _plain_stage("cpu")
    return {
        "pairs_per_second": rate,
        "plain_eager_pairs_per_second": plain,
        "speed_up": rate / plain,
        **{f"with_{n}_workers": _rate(ours, items, n) for n in (2, 4, 8) if n <= usable_cores()},
        **_agreement(ours(), cpu, items),
    }


def main() -> None:
    gold = read_gold(Path(sys.argv[1]), "given") if sys.argv[1:] else many_topics()
    print(json.dumps(measure_gpu([Pair(p.id, p.old, p.new) for p in gold if p.fold % 2]), indent=2))
