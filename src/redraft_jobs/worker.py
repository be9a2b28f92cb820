"""A worker process, written once for any stages: its gRPC port, its shift and its heartbeat."""

import gc
import ipaddress
import os
import signal
import socket
import threading
import time
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, closing, contextmanager
from dataclasses import replace

import structlog

from redraft_core.errors import SetupError
from redraft_core.stage import Stage
from redraft_jobs import claims, roster
from redraft_jobs.broker import open_broker
from redraft_jobs.errors import Unavailable
from redraft_jobs.event_loop import event_loop
from redraft_jobs.gatherer import Gatherer
from redraft_jobs.ledger import Ledger, ledger_url, sqlite_path
from redraft_jobs.periodic import repeating, surviving
from redraft_jobs.recovery import recover
from redraft_jobs.rpc import host_and_port
from redraft_jobs.settings import Settings
from redraft_jobs.shift import Shift, chunks_a_call, claims_at_once
from redraft_jobs.stage_server import serving_stages
from redraft_jobs.tenants import stage_secret

LOOPBACK = "127.0.0.1"

logger = structlog.get_logger(__name__)


class Worker:
    def __init__(self, stages: Sequence[Stage], settings: Settings) -> None:
        self.id = roster.new_worker_id()
        self.stop = threading.Event()
        self._stages = stages
        self._settings = settings
        self._fault: SetupError | None = None
        # The encoder runs outside the GIL. With two calls at once, one tokenises while the other
        # has the GPU; on a CPU they keep up with one aligner and one labeler, which one cannot.
        only_encodes = [stage.name for stage in stages] == ["classifier"]
        self.gatherer = Gatherer(
            2 if only_encodes or claims_at_once(stages) > 1 else 1, self._give_up
        )
        self._reaches_ledger_until = 0.0
        self._busy = {stage.name: (time.monotonic(), 0.0, 0.0) for stage in stages}

    def run(self, host: str = LOOPBACK, port: int = 0, advertise: str | None = None) -> None:
        """Works until SIGTERM or SIGINT, then finishes what it holds."""
        for stopping in (signal.SIGTERM, signal.SIGINT):
            signal.signal(stopping, lambda *_: self.stop.set())
        # What is loaded by now stays for good: collections that walk it only stall requests.
        gc.freeze()
        with self.running(host, port, advertise):
            # Python runs a handler only in this thread, which a signal to another does not wake.
            while not self.stop.wait(0.2):
                pass

    @contextmanager
    def running(
        self, host: str = LOOPBACK, port: int = 0, advertise: str | None = None
    ) -> Iterator[None]:
        settings = self._settings
        require_shared_ledger(settings)
        reachable_at = _reachable_address(advertise or host)
        with ExitStack() as stack:
            stack.enter_context(repeating(self._exit_if_hung, min(1, settings.stage_seconds)))
            self._ledger = stack.enter_context(closing(Ledger.open(settings)))
            secret = stage_secret(self._ledger)
            serving = serving_stages(
                self._stages, self.gatherer, self._is_ready, secret, host, port, settings
            )
            port = stack.enter_context(event_loop().wrap_async_context_manager(serving))
            address = host_and_port(reachable_at, port)
            self._replicas = [self._replica(stage, address) for stage in self._stages]
            posts = list(zip(self._stages, self._replicas, strict=True))
            broker = open_broker(settings)
            self._shift = Shift(self._ledger, broker, posts, self.gatherer, settings.lease_seconds)
            stack.callback(self._check_out)
            self._heartbeat()
            stack.enter_context(repeating(self._heartbeat, settings.lease_seconds / 8))
            stack.enter_context(self._shift.working(self.stop.set))
            names = [stage.name for stage in self._stages]
            logger.info("worker_ready", worker=self.id, stages=names, address=address)
            yield
        logger.info("worker_stopped", worker=self.id)
        if self._fault:
            raise self._fault

    def _replica(self, stage: Stage, address: str) -> roster.Replica:
        capacity = claims_at_once(self._stages) * chunks_a_call(stage)
        return roster.Replica(self.id, stage.name, roster.edition_of(stage), address, capacity)

    async def _is_ready(self) -> bool:
        return time.monotonic() < self._reaches_ledger_until

    def _give_up(self, fault: SetupError) -> None:
        """A lost GPU or a damaged model would fail every pair: leave them to other workers."""
        self._fault = fault
        self.stop.set()

    def _heartbeat(self) -> None:
        seconds = self._settings.lease_seconds
        measured = [self._measured(replica) for replica in self._replicas]
        try:
            with self._ledger.write() as db:
                roster.check_in(db, measured, seconds)
                claims.renew(db, self._shift.held, seconds)
                self._shift.roster = roster.read_roster(db)
        except Unavailable:
            self._reaches_ledger_until = 0
            raise
        self._reaches_ledger_until = time.monotonic() + seconds
        recover(self._ledger, self._shift.roster)

    def _measured(self, replica: roster.Replica) -> roster.Replica:
        """With the shares of its time since the last heartbeat."""
        stage, gatherer = replica.stage, self.gatherer
        then, *spent_then = self._busy[stage]
        now = time.monotonic()
        spent = gatherer.busy_seconds(stage), gatherer.request_seconds(stage)
        self._busy[stage] = (now, *spent)
        busy, on_requests = (
            min(1.0, max(0.0, after - before) / max(now - then, 1e-6))
            for before, after in zip(spent_then, spent, strict=True)
        )
        return replace(replica, utilization=busy, request_utilization=on_requests)

    def _exit_if_hung(self) -> None:
        # A thread cannot be stopped from outside, and its lease would be renewed for ever.
        if self.gatherer.longest_call_seconds() > self._settings.stage_seconds:
            logger.error("stage_hung", batch_ids=[claim.batch_id for claim in self._shift.held])
            os._exit(1)

    def _check_out(self) -> None:
        with surviving("check_out"), self._ledger.write() as db:
            roster.check_out(db, self.id)
        if self.stop.is_set():
            # A call that met the closing port would look like one that had crashed its worker.
            time.sleep(1.5 * roster.ROSTER_SECONDS)


def require_shared_ledger(settings: Settings) -> None:
    """A broker means other processes, and a ledger of its own would hold none of their work.

    On one machine they may share a SQLite ledger, by naming its folder.
    """
    if settings.broker_url and not settings.database_url:
        path = sqlite_path(ledger_url(settings))
        if "data_dir" not in settings.model_fields_set or not (path and path.exists()):
            raise SetupError(
                "bad_setting",
                "REDRAFT_BROKER_URL is set, but REDRAFT_DATABASE_URL is not. Give this worker the "
                "gateway's database, or on the same machine its REDRAFT_DATA_DIR.",
            )


def _reachable_address(host: str) -> str:
    """The IP address at which the gateway finds a worker that listens on `host`."""
    try:
        address = str(socket.getaddrinfo(host, None)[0][4][0])
        if ipaddress.ip_address(address).is_unspecified:
            return socket.gethostbyname(socket.gethostname())
    except OSError as error:
        raise SetupError(
            "cannot_listen", f"No address was found for {host} ({error}). Use --advertise."
        ) from None
    return address
