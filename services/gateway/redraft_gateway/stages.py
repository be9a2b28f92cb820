"""One pair through the stages' gRPC servers, balanced over the replicas in the roster."""

import itertools
import threading
import time
from typing import Any, NamedTuple

import grpc

from redraft_core.errors import RedraftError
from redraft_core.records import Outcome, Pair, Result
from redraft_core.stage import STAGE_NAMES, StageName
from redraft_jobs.errors import DeadlineExceeded, Unavailable
from redraft_jobs.ledger import Ledger
from redraft_jobs.roster import Roster, read_roster
from redraft_jobs.settings import Settings
from redraft_jobs.stage_server import MAX_STAGE_MESSAGE_BYTES, STAGE_TLS_NAME
from redraft_jobs.tenants import stage_secret
from redraft_jobs.wire import Packed
from redraft_proto.v1 import stages_pb2, stages_pb2_grpc

# Long enough for a worker that is being restarted to load its model.
WAIT_FOR_WORKERS_SECONDS = 10
_ROSTER_SECONDS = 1.0
_OPTIONS = [
    ("grpc.lb_policy_name", "round_robin"),
    ("grpc.max_receive_message_length", MAX_STAGE_MESSAGE_BYTES),
    ("grpc.initial_reconnect_backoff_ms", 200),
    ("grpc.max_reconnect_backoff_ms", 1000),
    ("grpc.default_authority", STAGE_TLS_NAME),
    # Essays go straight to the worker, whatever http_proxy says.
    ("grpc.enable_http_proxy", 0),
]


class _Link(NamedTuple):
    target: str
    channel: grpc.Channel
    stub: Any


class StageClient:
    def __init__(self, ledger: Ledger, settings: Settings) -> None:
        self._ledger = ledger
        self._seconds = settings.analyze_seconds
        self._metadata = [("authorization", f"Bearer {stage_secret(ledger)}")]
        trusted = settings.stage_tls_cert
        self._credentials = trusted and grpc.ssl_channel_credentials(trusted.read_bytes())
        self._lock = threading.Lock()
        self._roster = Roster()
        self._roster_expires = 0.0
        self._links: dict[tuple[StageName, str], _Link] = {}
        self._turns = itertools.count()

    def analyze(self, pair: Pair, seconds: float | None = None) -> Outcome:
        """`seconds` is the caller's own deadline, if it has one."""
        allowed = min(self._seconds, seconds or self._seconds)
        deadline = time.monotonic() + allowed
        patience = time.monotonic() + min(WAIT_FOR_WORKERS_SECONDS, allowed / 2)
        while True:
            try:
                return self._through_stages(pair, deadline)
            except Unavailable as error:
                if error.code != "no_workers" or time.monotonic() > patience:
                    raise
                time.sleep(0.1)

    def _through_stages(self, pair: Pair, deadline: float) -> Outcome:
        edition, stubs = self._route()
        item = stages_pb2.StageItem(packed=Packed.of(pair).packed)
        done = 0
        while done < len(STAGE_NAMES):
            stage = STAGE_NAMES[done]
            request = stages_pb2.StageRequest(edition=edition, item=item, run_on=True)
            try:
                seconds = deadline - time.monotonic()
                reply = stubs[stage].Run(request, timeout=seconds, metadata=self._metadata)
            except grpc.RpcError as error:
                self._roster_expires = 0
                raise _explain(stage, error) from None
            item, done = reply.item, done + reply.stages_run
        return Packed(item.failed, item.packed).unpack(Result)

    def _route(self) -> tuple[str, dict[StageName, Any]]:
        """One edition for the whole pair, and a stub over its replicas for each stage."""
        with self._lock:
            if time.monotonic() > self._roster_expires or not self._roster.complete_editions:
                with self._ledger.read() as db:
                    self._roster = read_roster(db)
                self._roster_expires = time.monotonic() + _ROSTER_SECONDS
            editions = self._roster.complete_editions
            if not editions:
                absent = [stage for stage in STAGE_NAMES if not self._roster.serving(stage)]
                raise Unavailable(
                    "no_workers",
                    f"No worker is running for: {', '.join(absent)}."
                    if absent
                    else "The stages' workers hold different models or releases.",
                )
            edition = editions[next(self._turns) % len(editions)]
            return edition, {stage: self._stub(stage, edition) for stage in STAGE_NAMES}

    def _stub(self, stage: StageName, edition: str) -> Any:
        addresses = sorted({replica.address for replica in self._roster.serving(stage, edition)})
        target = ("ipv6:" if addresses[0].startswith("[") else "ipv4:") + ",".join(addresses)
        link = self._links.get((stage, edition))
        if link and link.target == target:
            return link.stub
        if link:
            # By then every call that still uses it has ended.
            closing = threading.Timer(self._seconds, link.channel.close)
            closing.daemon = True
            closing.start()
        channel = (
            grpc.secure_channel(target, self._credentials, _OPTIONS)
            if self._credentials
            else grpc.insecure_channel(target, _OPTIONS)
        )
        stub = getattr(stages_pb2_grpc, f"{stage.title()}Stub")(channel)
        self._links[stage, edition] = _Link(target, channel, stub)
        return stub

    def close(self) -> None:
        for link in self._links.values():
            link.channel.close()


def _explain(stage: StageName, error: Any) -> RedraftError:
    if error.code() == grpc.StatusCode.DEADLINE_EXCEEDED:
        return DeadlineExceeded("deadline_exceeded", f"The {stage} did not answer in time.")
    never_sent = (error.details() or "").startswith(("failed to connect", "connections to all"))
    if never_sent or error.code() == grpc.StatusCode.FAILED_PRECONDITION:
        return Unavailable("no_workers", f"No worker of the {stage} can be reached.")
    # Not sent again: a pair that kills its worker would kill every replica in turn.
    return Unavailable("worker_lost", f"The {stage}'s worker failed during this request.")
