"""The gateway's link to one worker, and what it has seen of that worker's health."""

import time
from collections.abc import Iterator
from contextlib import contextmanager

import grpc

from redraft_core.stage import StageName
from redraft_jobs.stage_server import MAX_STAGE_MESSAGE_BYTES, STAGE_TLS_NAME, service_name
from redraft_proto.v1.stages_pb2 import StageReply, StageRequest

# How long a worker that has failed a call gets one only if no other is there.
_SHUNNED_SECONDS = 10.0
_OPTIONS = [
    ("grpc.max_receive_message_length", MAX_STAGE_MESSAGE_BYTES),
    ("grpc.initial_reconnect_backoff_ms", 200),
    ("grpc.max_reconnect_backoff_ms", 1000),
    ("grpc.default_authority", STAGE_TLS_NAME),
    # Essays go straight to the worker, whatever http_proxy says.
    ("grpc.enable_http_proxy", 0),
]


class Link:
    def __init__(self, address: str, credentials: grpc.ChannelCredentials | None) -> None:
        target = ("ipv6:" if address.startswith("[") else "ipv4:") + address
        self.channel = (
            grpc.aio.secure_channel(target, credentials, _OPTIONS)
            if credentials
            else grpc.aio.insecure_channel(target, _OPTIONS)
        )
        self.calls = 0
        self._last_used = 0.0
        self._heard_at = 0.0
        self._shunned_until = 0.0

    @property
    def is_shunned(self) -> bool:
        return time.monotonic() < self._shunned_until

    @property
    def rank(self) -> tuple[bool, int, float]:
        """The least is the best to call."""
        return self.is_shunned, self.calls, self._last_used

    @property
    def silent_seconds(self) -> float:
        """How long it has had calls and answered none. A worker that is only busy answers some."""
        return time.monotonic() - self._heard_at

    def shun(self) -> None:
        self._shunned_until = time.monotonic() + _SHUNNED_SECONDS

    @contextmanager
    def in_use(self) -> Iterator[None]:
        self._last_used = time.monotonic()
        if not self.calls:
            self._heard_at = self._last_used
        self.calls += 1
        try:
            yield
        finally:
            self.calls -= 1

    async def run(
        self, stage: StageName, request: StageRequest, metadata: tuple[tuple[str, str], ...]
    ) -> StageReply:
        call = self.channel.unary_unary(
            f"/{service_name(stage)}/Run", StageRequest.SerializeToString, StageReply.FromString
        )
        try:
            reply = await call(request, metadata=metadata)
        except grpc.RpcError:
            self.shun()
            raise
        self._heard_at, self._shunned_until = time.monotonic(), 0.0
        return reply
