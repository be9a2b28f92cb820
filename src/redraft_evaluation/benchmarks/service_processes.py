"""A deployment as real processes on loopback, for the benchmarks and the tests."""

import os
import shutil
import socket
import subprocess
import sys
import time
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import ExitStack, closing, contextmanager
from pathlib import Path
from typing import Any, TypeVar

import grpc
import httpx2

from redraft.client import Client
from redraft_core.errors import SetupError
from redraft_core.stage import STAGE_NAMES, StageName
from redraft_jobs.ledger import Ledger
from redraft_jobs.settings import Settings, variable
from redraft_jobs.tenants import create_key
from redraft_proto.v1.gateway_pb2_grpc import RedraftStub

REDRAFT = (sys.executable, "-m", "redraft")
LOOPBACK = "127.0.0.1"

T = TypeVar("T")


def free_port() -> int:
    with socket.create_server((LOOPBACK, 0)) as probe:
        return probe.getsockname()[1]


def is_listening(port: int) -> bool:
    with socket.socket() as probe:
        return probe.connect_ex((LOOPBACK, port)) == 0


def wait_until(check: Callable[[], T | None], what: str, seconds: float = 120) -> T:
    deadline = time.monotonic() + seconds
    while not (outcome := check()):
        if time.monotonic() > deadline:
            raise TimeoutError(f"Waited {seconds} s for {what}.")
        time.sleep(0.05)
    return outcome


class Process:
    """A program that can be killed and started again. All of its runs share one log."""

    def __init__(self, command: Sequence[object], log: Path, **options: Any) -> None:
        self.log = log
        self._command = [str(part) for part in command]
        self._options = options
        self.start()

    def start(self) -> None:
        with self.log.open("ab") as log:
            self.child = subprocess.Popen(self._command, stdout=log, stderr=log, **self._options)

    @property
    def is_running(self) -> bool:
        return self.child.poll() is None

    @property
    def peak_bytes(self) -> int:
        """The most memory that it has had resident, as Linux reports it."""
        status = Path(f"/proc/{self.child.pid}/status").read_text()
        return int(status.partition("VmHWM:")[2].split()[0]) * 1024

    @property
    def cpu_seconds(self) -> float:
        fields = Path(f"/proc/{self.child.pid}/stat").read_text().rpartition(")")[2].split()
        return (int(fields[11]) + int(fields[12])) / os.sysconf("SC_CLK_TCK")

    def stop(self) -> None:
        self.child.terminate()
        self.child.wait(60)

    def kill(self) -> None:
        self.child.kill()
        self.child.wait()

    close = kill


@contextmanager
def running_redis(folder: Path) -> Iterator[tuple[Process, str]]:
    """A Redis of our own that saves nothing, and its URL."""
    if not (program := shutil.which("redis-server")):
        raise SetupError("no_redis", "This needs redis-server on the PATH.")
    port = free_port()
    command = [program, "--bind", LOOPBACK, "--port", port, "--save", "", "--dir", folder]
    with closing(Process(command, folder / "redis.log")) as redis:
        wait_until(lambda: is_listening(port), "Redis")
        yield redis, f"redis://{LOOPBACK}:{port}/0"


class Deployment:
    """`settings` are fields of `Settings`. Data, logs and temporary files all go in `folder`."""

    def __init__(self, folder: Path, **settings: Any) -> None:
        self.folder = folder
        self.port = free_port()
        self.url = f"http://{LOOPBACK}:{self.port}"
        self.processes: list[Process] = []
        # A benchmark must never put its pairs in a real deployment's ledger.
        settings = {"data_dir": folder, "database_url": None, "broker_url": None, **settings}
        self.environment = {
            **os.environ,
            **{variable(name): str(value or "") for name, value in settings.items()},
            "TMPDIR": str(folder),
        }
        self._resources = ExitStack()
        self.ledger = self._resources.enter_context(closing(Ledger.open(Settings(**settings))))

    def start(self, name: str, command: Sequence[object]) -> Process:
        log = self.folder / f"{name}-{len(self.processes)}.log"
        process = self._resources.enter_context(
            closing(Process(command, log, env=self.environment))
        )
        self.processes.append(process)
        return process

    def start_gateway(self) -> Process:
        return self.start("gateway", [*REDRAFT, "gateway", "--port", self.port])

    def start_worker(self, stage: StageName) -> Process:
        return self.start(stage, [*REDRAFT, "worker", stage])

    def start_all(self) -> dict[str, Process]:
        """The gateway and one worker for each stage, ready."""
        started = {"gateway": self.start_gateway()}
        started.update({stage: self.start_worker(stage) for stage in STAGE_NAMES})
        self.wait_for(dict.fromkeys(STAGE_NAMES, 1))
        return started

    def start_serve(self, workers: int) -> Process:
        """`redraft serve`, ready."""
        serve = self.start("serve", [*REDRAFT, "serve", "--port", self.port, "--workers", workers])
        self._resources.callback(serve.stop)
        self.wait_for(dict.fromkeys(STAGE_NAMES, workers))
        return serve

    def wait_for(self, workers: Mapping[StageName, int]) -> dict[str, Any]:
        """The gateway's readiness, once it sees exactly these numbers of workers."""

        def readiness() -> dict[str, Any] | None:
            for process in self.processes:
                if process.child.poll() and process.child.returncode > 0:
                    raise SetupError("no_service", process.log.read_text()[-3000:])
            if not is_listening(self.port):
                return None
            ready = http.get(f"{self.url}/readyz").json()
            return ready if workers.items() <= ready.get("workers", {}).items() else None

        with httpx2.Client(timeout=120) as http:
            return wait_until(readiness, f"the workers {dict(workers)}")

    def client(self, tenant: str) -> Client:
        return self._resources.enter_context(Client(self.url, create_key(self.ledger, tenant)))

    @contextmanager
    def rpc(self, tenant: str) -> Iterator[tuple[RedraftStub, list[tuple[str, str]]]]:
        """The gateway's gRPC stub, and the metadata to call it with."""
        metadata = [("authorization", f"Bearer {create_key(self.ledger, tenant)}")]
        with grpc.insecure_channel(f"{LOOPBACK}:{self.wait_for({})['grpc_port']}") as channel:
            yield RedraftStub(channel), metadata

    def close(self) -> None:
        self._resources.close()
