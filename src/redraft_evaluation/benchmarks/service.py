"""The service's speed and memory: a gateway, Redis, SQLite and one process a worker, on this host.

Each function starts its own deployment and returns what it measured. They need Linux, the `serve`
extra and redis-server.
"""

import statistics
import sys
import tempfile
import time
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import closing, contextmanager
from functools import partial
from itertools import cycle, islice
from pathlib import Path
from timeit import timeit

import httpx2

from redraft.client import Client
from redraft.parallel import analyze_stream, usable_cores
from redraft.pipeline import shared_pipeline
from redraft_core.records import Failure, Outcome, Pair, Review, Tick
from redraft_core.stage import STAGE_NAMES, StageName
from redraft_evaluation.benchmarks.analysis import with_comments
from redraft_evaluation.benchmarks.service_processes import Deployment, running_redis, wait_until
from redraft_jobs.submission import CHUNK_PAIRS
from redraft_jobs.tenants import create_key
from redraft_proto.v1 import records_pb2

_NO_OP = (sys.executable, "-m", "redraft_evaluation.benchmarks.service_noop")

Figures = dict[str, float]


def repeated(pairs: Sequence[Pair], count: int) -> list[Pair]:
    """`count` pairs with ids of their own."""
    return [Pair(f"{n}-{p.id}", p.old, p.new) for n, p in enumerate(islice(cycle(pairs), count))]


def measure_batch(pairs: Sequence[Pair], count: int = 1000) -> Figures:
    """One batch through the service, and through `redraft batch`'s pool on the same cores.

    Neither side's start-up is counted. Memory is each process's peak.
    """
    batch = repeated(pairs, count)
    warm_up = repeated(pairs, 2 * CHUNK_PAIRS * usable_cores())
    outcomes = analyze_stream(warm_up + batch)
    _rate(islice(outcomes, len(warm_up)))
    in_process = _rate(outcomes)
    with _deployment() as deployment:
        processes = deployment.start_all()
        client = deployment.client("benchmark")
        _rate(client.analyze_stream(batch[:CHUNK_PAIRS]))
        before = {name: process.cpu_seconds for name, process in processes.items()}
        served = _rate(client.analyze_stream(batch))
        costs: Figures = {}
        for name, process in processes.items():
            costs[f"{name}_cpu_ms_a_pair"] = (process.cpu_seconds - before[name]) * 1000 / count
            costs[f"{name}_peak_mb"] = process.peak_bytes / 1e6
        deployment.ledger.scrub()
        stored = Path(str(deployment.ledger.engine.url.database)).stat().st_size
        costs["ledger_kb_a_pair"] = stored / 1000 / (count + CHUNK_PAIRS)
    return {
        "in_process_pairs_per_second": in_process,
        "service_pairs_per_second": served,
        "share_of_in_process": served / in_process,
        **costs,
    }


def measure_queue(pairs: Sequence[Pair], count: int = 5000) -> Figures:
    """The same path, submitting and reading included, with stages that do nothing."""
    with _deployment() as deployment:
        _start_no_ops(deployment)
        outcomes = deployment.client("benchmark").analyze_stream(repeated(pairs, count))
        return {"pairs_per_second": _rate(outcomes)}


def measure_latency(pairs: Sequence[Pair], count: int = 100, serve: bool = False) -> Figures:
    """One pair at a time: in process, then over REST and gRPC, idle and during a large batch.

    With `serve` the service is `redraft serve`, where one call covers all three stages.
    """
    sample, pipeline = repeated(pairs, count), shared_pipeline()
    with _deployment() as deployment:
        if serve:
            deployment.start_serve(usable_cores())
        else:
            deployment.start_all()
        client, rival = deployment.client("benchmark"), deployment.client("rival")
        with deployment.rpc("benchmark") as (stub, key):
            remote: dict[str, Callable[[Pair], object]] = {
                "rest": lambda pair: client.analyze(pair.old, pair.new),
                "grpc": lambda pair: stub.Analyze(
                    records_pb2.Pair(old=pair.old, new=pair.new), metadata=key
                ),
            }
            ways = {"in_process": lambda pair: pipeline([pair]), **remote}
            # A first pass, so that no way has warmer caches than another.
            _latencies({"in_process": ways["in_process"], "rest": ways["rest"]}, sample)
            figures = _latencies(ways, sample)
            large = rival.submit(repeated(pairs, 5000))["id"]
            figures |= _latencies({f"busy_{name}": way for name, way in remote.items()}, sample)
            if rival.batch(large)["status"] != "running":
                raise RuntimeError("The large batch was not running throughout.")
    for name in remote:
        ratio = figures[f"{name}_median_ms"] / figures["in_process_median_ms"]
        figures[f"{name}_times_in_process"] = ratio
    return figures


def measure_scaling(pairs: Sequence[Pair], seconds_a_pair: float = 0.02) -> Figures:
    """With a classifier that only sleeps: one worker against three, and a newcomer's wait."""
    batch = repeated(pairs, 30 * CHUNK_PAIRS)
    with _deployment() as deployment:
        _start_no_ops(deployment, classifier=seconds_a_pair)
        client, rival = deployment.client("benchmark"), deployment.client("rival")
        one = _rate(client.analyze_stream(batch))

        large = rival.submit(repeated(pairs, 5000))["id"]
        wait_until(lambda: rival.batch(large)["counts"]["succeeded"], "the large batch")
        wait = max(1 / _rate(client.analyze_stream(batch[:1])) for _ in range(8))
        rival.cancel(large)

        for _ in range(2):
            deployment.start("classifier", [*_NO_OP, "classifier", seconds_a_pair])
        deployment.wait_for({"classifier": 3})
        three = _rate(client.analyze_stream(batch * 3))
    return {
        "one_classifier_pairs_per_second": one,
        "three_classifiers_pairs_per_second": three,
        "speed_up": three / one,
        "longest_wait_behind_5000_pairs_in_chunks": wait / (CHUNK_PAIRS / one),
    }


def measure_review(pairs: Sequence[Pair], sizes: tuple[int, int] = (30, 1000)) -> Figures:
    """What the web page asks of `redraft serve`, for a small class and a large one."""
    figures: Figures = {}
    with _deployment() as deployment:
        deployment.start_serve(usable_cores())
        client = deployment.client("benchmark")
        key = {"authorization": f"Bearer {create_key(deployment.ledger, 'benchmark')}"}
        with httpx2.Client(
            base_url=f"{deployment.url}/v1/batches/", headers=key, timeout=120
        ) as http:
            for size in sizes:
                batch = client.submit([*map(with_comments, repeated(pairs, size))])["id"]
                client.wait(batch)
                timed = _page_calls(client, http, batch)
                figures |= {f"{name}_of_{size}_ms": spent for name, spent in timed.items()}
    return figures


def _page_calls(client: Client, http: httpx2.Client, batch: str) -> Figures:
    def fetch(path: str) -> None:
        http.get(f"{batch}/report/{path}", params={"teacher": True}).raise_for_status()

    def click(position: int) -> None:
        client.set_review(batch, position, Review(ticks=[Tick(0, True)]))
        fetch(f"students/{position + 1:03}.html")

    def median(call: Callable[[int], None], times: int) -> float:
        return 1000 * statistics.median(timeit(partial(call, k), number=1) for k in range(times))

    return {
        "review_click": median(click, 20),
        "class_page": median(lambda _: fetch("index.html"), 3),
        "slips": median(lambda _: fetch("slips.html"), 3),
    }


@contextmanager
def _deployment() -> Iterator[Deployment]:
    with (
        tempfile.TemporaryDirectory(prefix="redraft-benchmark-") as folder,
        running_redis(Path(folder)) as (_, broker_url),
        closing(Deployment(Path(folder), broker_url=broker_url)) as deployment,
    ):
        yield deployment


def _start_no_ops(deployment: Deployment, classifier: float = 0) -> None:
    seconds: dict[StageName, float] = {"classifier": classifier}
    deployment.start_gateway()
    for stage in STAGE_NAMES:
        deployment.start(stage, [*_NO_OP, stage, seconds.get(stage, 0)])
    deployment.wait_for(dict.fromkeys(STAGE_NAMES, 1))


def _rate(outcomes: Iterable[Outcome]) -> float:
    began, count = time.perf_counter(), 0
    for outcome in outcomes:
        if isinstance(outcome, Failure):
            raise RuntimeError(f"Pair {outcome.id} failed: {outcome.error.message}")
        count += 1
    return count / (time.perf_counter() - began)


def _latencies(ways: dict[str, Callable[[Pair], object]], pairs: Sequence[Pair]) -> Figures:
    """The ways take turns on each pair, so that a slow spell of the machine hits them alike."""
    spent: dict[str, list[float]] = {name: [] for name in ways}
    for pair in pairs:
        for name, way in ways.items():
            began = time.perf_counter()
            way(pair)
            spent[name].append((time.perf_counter() - began) * 1000)
    figures = {}
    for name, times in spent.items():
        figures[f"{name}_median_ms"] = statistics.median(times)
        figures[f"{name}_p99_ms"] = statistics.quantiles(times, n=100, method="inclusive")[-1]
    return figures
