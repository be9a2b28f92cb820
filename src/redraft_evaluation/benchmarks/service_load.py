"""What one caller's heavy or abandoned calls cost another tenant.

`python -m redraft.benchmarks.service_load [LOAD...]` starts a deployment for each load. It needs
Linux and the `serve` extra.
"""

import json
import signal
import socket
import statistics
import sys
import tempfile
import threading
import time
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, closing, contextmanager, suppress
from itertools import cycle, islice
from pathlib import Path

import grpc
import httpx2
import msgspec
from grpc_health.v1 import health_pb2, health_pb2_grpc

from redraft.pipeline import shared_pipeline
from redraft_core.records import Pair
from redraft_core.stage import STAGE_NAMES
from redraft_evaluation.benchmarks.service_processes import LOOPBACK, REDRAFT, Deployment
from redraft_jobs.logs import configure_logging
from redraft_jobs.outcomes import record_outcomes
from redraft_jobs.tables import chunks
from redraft_jobs.tenants import create_key
from redraft_proto.v1 import gateway_pb2, records_pb2
from redraft_training.corpora.gold import many_topics

_SMALL = {"id": "small", "old": "Buses are bad.", "new": "Buses are bad as they come late."}
_WATCH_SECONDS = 6


class Scene(ExitStack):
    """A gateway that may open 1,024 files, one worker for each stage, and the heavy caller."""

    def __init__(self) -> None:
        super().__init__()
        folder = Path(self.enter_context(tempfile.TemporaryDirectory(prefix="redraft-benchmark-")))
        self.deployment = deployment = self.enter_context(closing(Deployment(folder)))
        limited = ["sh", "-c", 'ulimit -n 1024 && exec "$@"', "sh", *REDRAFT]
        self.gateway = deployment.start("gateway", [*limited, "gateway", "--port", deployment.port])
        self.workers = {stage: deployment.start_worker(stage) for stage in STAGE_NAMES}
        self.grpc_port = deployment.wait_for(dict.fromkeys(STAGE_NAMES, 1))["grpc_port"]
        self.heavy, self.light = self._http("heavy"), self._http("light")
        self.threads = self.enter_context(ThreadPoolExecutor(64))
        self.long = _long_pair()

    def _http(self, tenant: str) -> httpx2.Client:
        key = {"authorization": f"Bearer {create_key(self.deployment.ledger, tenant)}"}
        url = self.deployment.url
        return self.enter_context(httpx2.Client(base_url=url, headers=key, timeout=120))

    def abandon(self, count: int, method: str, path: str, body: object = None) -> None:
        def call() -> None:
            with suppress(httpx2.TimeoutException):
                self.heavy.request(method, path, json=body, timeout=3)

        for _ in range(count):
            self.threads.submit(call)

    def channel(self) -> grpc.Channel:
        alone = [("grpc.use_local_subchannel_pool", 1)]
        return self.enter_context(grpc.insecure_channel(f"{LOOPBACK}:{self.grpc_port}", alone))


def _long_pair() -> Pair:
    old = new = ""
    for pair in cycle(many_topics()):
        if max(len(old), len(new)) > 200_000:
            break
        old, new = f"{old}{pair.old}\n\n", f"{new}{pair.new}\n\n"
    return Pair("long", old[:200_000], new[:200_000])


@contextmanager
def no_load(_: Scene) -> Iterator[None]:
    yield


@contextmanager
def silent_health_calls(scene: Scene) -> Iterator[None]:
    over = threading.Event()
    check = scene.channel().stream_unary("/grpc.health.v1.Health/Check")
    calls = [check.future(iter(over.wait, True)) for _ in range(64)]
    yield
    over.set()
    del calls


@contextmanager
def huge_health_messages(scene: Scene) -> Iterator[None]:
    request = health_pb2.HealthCheckRequest(service="x" * 192_000_000)
    calls = [health_pb2_grpc.HealthStub(scene.channel()).Check.future(request) for _ in range(4)]
    yield
    for call in calls:
        call.exception()


@contextmanager
def idle_sockets(scene: Scene) -> Iterator[None]:
    for port in (scene.deployment.port, scene.grpc_port):
        for _ in range(1100):
            scene.enter_context(socket.create_connection((LOOPBACK, port)))
    yield


@contextmanager
def abandoned_analyses(scene: Scene) -> Iterator[None]:
    scene.abandon(14, "POST", "/v1/analyze", msgspec.to_builtins(scene.long))
    yield


@contextmanager
def abandoned_reports(scene: Scene) -> Iterator[None]:
    """The 10,000 results are 20 real ones, repeated."""
    results = shared_pipeline()([Pair(p.id, p.old, p.new) for p in many_topics()[:20]])
    scene.workers["aligner"].stop()
    batch_id = scene.heavy.post("/v1/batches", json={"pairs": [_SMALL] * 10_000}).json()["id"]
    with scene.deployment.ledger.write() as db:
        db.execute(chunks.delete())
        record_outcomes(db, batch_id, dict(enumerate(islice(cycle(results), 10_000))))
    scene.deployment.start_worker("aligner")
    scene.deployment.wait_for({"aligner": 1})
    _small_calls(scene)["analyze"]()
    scene.abandon(40, "GET", f"/v1/batches/{batch_id}/report/index.html")
    yield


@contextmanager
def large_submissions(scene: Scene) -> Iterator[None]:
    pair = records_pb2.Pair(id="long", old=scene.long.old, new=scene.long.new)
    request = gateway_pb2.SubmitBatchRequest(pairs=[pair] * 250).SerializeToString()
    key = [("authorization", scene.heavy.headers["authorization"])]
    submit = "/redraft.v1.Redraft/SubmitBatch"
    calls = [scene.channel().unary_unary(submit).future(request, metadata=key) for _ in range(10)]
    yield
    for call in calls:
        call.result()


@contextmanager
def frozen_classifier(scene: Scene) -> Iterator[None]:
    scene.deployment.start_worker("classifier")
    scene.deployment.wait_for({"classifier": 2})
    # Until the gateway has read the roster again and called both.
    time.sleep(1)
    for _ in range(4):
        _small_calls(scene)["analyze"]()
    scene.workers["classifier"].child.send_signal(signal.SIGSTOP)
    yield


LOADS = {
    load.__name__: load
    for load in (
        *(no_load, silent_health_calls, huge_health_messages, idle_sockets),
        *(abandoned_analyses, abandoned_reports, large_submissions, frozen_classifier),
    )
}


def _small_calls(scene: Scene) -> dict[str, Callable[[], httpx2.Response]]:
    # A connection for each call, as a newcomer needs.
    new = {"connection": "close"}
    return {
        "analyze": lambda: scene.light.post("/v1/analyze", json=_SMALL, headers=new),
        "submit": lambda: scene.light.post("/v1/batches", json={"pairs": [_SMALL]}, headers=new),
        "readyz": lambda: scene.light.get("/readyz", headers=new),
    }


def _seconds(call: Callable[[], httpx2.Response]) -> float:
    began = time.perf_counter()
    call().raise_for_status()
    return time.perf_counter() - began


def measure_load(name: str) -> dict[str, float]:
    """Each small call's slowest time under the load, as a share of one long pair's time alone."""
    with Scene() as scene:
        long = msgspec.to_builtins(scene.long)
        alone = [_seconds(lambda: scene.heavy.post("/v1/analyze", json=long)) for _ in range(3)]
        figures = {"long_pair_seconds": statistics.median(alone)}
        with LOADS[name](scene):
            ends = time.monotonic() + _WATCH_SECONDS

            def slowest(call: Callable[[], httpx2.Response]) -> float:
                times = [_seconds(call)]
                while time.monotonic() < ends:
                    time.sleep(0.1)
                    times.append(_seconds(call))
                return max(times) / figures["long_pair_seconds"]

            calls = _small_calls(scene)
            figures |= zip(calls, scene.threads.map(slowest, calls.values()), strict=True)
        return figures | {"gateway_peak_mb": scene.gateway.peak_bytes / 1e6}


def main() -> None:
    configure_logging("warning")
    for chosen in sys.argv[1:] or LOADS:
        rounded = {key: round(value, 2) for key, value in measure_load(chosen).items()}
        print(json.dumps({"load": chosen, **rounded}), flush=True)
