"""What the gateway's and the stages' gRPC servers share: port, TLS, limits, health, reflection.

Every handler is registered as taking a stream, which is the same on the wire. So gRPC reads no
message until the handler asks for it, after the key and the caller's turn.
"""

import asyncio
from collections.abc import AsyncIterator, Awaitable, Callable, Mapping
from contextlib import AbstractAsyncContextManager, asynccontextmanager
from functools import partial
from pathlib import Path
from typing import Any

import grpc
from grpc_health.v1 import health, health_pb2
from grpc_reflection.v1alpha import reflection, reflection_pb2_grpc

from redraft_core.errors import InputError, RedraftError, SetupError
from redraft_jobs.errors import TooSlow
from redraft_jobs.open_files import open_file_limit

CODE_TRAILER = "redraft-code"
GRACE_SECONDS = 20
MOST_WATCHERS = 256
WATCH_SECONDS = 1.0

_OPTIONS = [
    # Otherwise a second server binds the same port and gets half of the calls.
    ("grpc.so_reuseport", 0),
    # Otherwise the window grows, and with it how much of an unread message a caller may send.
    ("grpc.http2.bdp_probe", 0),
    ("grpc.max_concurrent_streams", 256),
    ("grpc.server_handshake_timeout_ms", 10_000),
    ("grpc.max_connection_idle_ms", 300_000),
]

Methods = Mapping[str, grpc.RpcMethodHandler]
# Holds for the length of a call, or aborts it.
Guard = Callable[[Any], AbstractAsyncContextManager[object]]


def host_and_port(host: str, port: int) -> str:
    return f"[{host}]:{port}" if ":" in host else f"{host}:{port}"


def bearer_token(context: Any) -> str | None:
    metadata = dict(context.invocation_metadata() or ())
    scheme, _, token = metadata.get("authorization", "").partition(" ")
    return token if scheme.lower() == "bearer" else None


async def refuse(
    context: Any, status: grpc.StatusCode, error: RedraftError, *trailers: tuple[str, str]
) -> None:
    await context.abort(status, error.message, (*trailers, (CODE_TRAILER, error.code)))


def after_reply(chore: Callable[..., object], *arguments: Any, **named: Any) -> None:
    """For a handler that is about to return: its caller need not wait for a line of the log."""
    asyncio.get_running_loop().call_soon(partial(chore, *arguments, **named))


async def receive(context: Any, seconds: float) -> bytes:
    """The call's one message."""
    try:
        async with asyncio.timeout(seconds):
            message = await context.read()
    except TimeoutError:
        cause = f"The message did not arrive within {seconds:g} seconds."
        raise TooSlow("request_timeout", cause) from None
    if message is grpc.aio.EOF:
        raise InputError("invalid_request", "The call has no message.")
    return message


class _Health:
    """Needs no key, so it never reads its message: gRPC would first take in all of it.

    Every service's name therefore gets the process's own status.
    """

    def __init__(self, is_ready: Callable[[], Awaitable[bool]]) -> None:
        self._is_ready = is_ready
        self._watchers = 0
        self.is_stopping = False
        self.methods = {
            "Check": grpc.stream_unary_rpc_method_handler(self._check),
            "Watch": grpc.stream_stream_rpc_method_handler(self._watch),
        }

    async def _check(self, _requests: Any = None, _context: Any = None) -> bytes:
        status = "SERVING" if not self.is_stopping and await self._is_ready() else "NOT_SERVING"
        return health_pb2.HealthCheckResponse(status=status).SerializeToString()

    async def _watch(self, _requests: Any, context: Any) -> None:
        if self._watchers >= MOST_WATCHERS:
            await context.abort(grpc.StatusCode.RESOURCE_EXHAUSTED, "Too many watch; use Check.")
        self._watchers += 1
        try:
            told, is_last = None, False
            while not is_last:
                is_last = self.is_stopping
                if (status := await self._check()) != told:
                    await context.write(told := status)
                await asyncio.sleep(0 if is_last else WATCH_SECONDS)
        finally:
            self._watchers -= 1


class _Reflection(reflection.aio.ReflectionServicer):
    def __init__(self, names: list[str], guard: Guard) -> None:
        super().__init__(names)
        self._guard = guard

    async def ServerReflectionInfo(self, request_iterator: Any, context: Any) -> None:
        async with self._guard(context):
            async for reply in super().ServerReflectionInfo(request_iterator, context):
                await context.write(reply)


@asynccontextmanager
async def serving_rpc(
    services: Mapping[str, Methods],
    guard_reflection: Guard,
    is_ready: Callable[[], Awaitable[bool]],
    host: str,
    port: int,
    tls: tuple[Path, Path] | None,
    max_message_bytes: int,
) -> AsyncIterator[int]:
    """Yields the bound port."""
    limits = [
        ("grpc.max_receive_message_length", max_message_bytes),
        ("grpc.max_allowed_incoming_connections", open_file_limit() // 4),
    ]
    checks = _Health(is_ready)
    offered = {**services, health.SERVICE_NAME: checks.methods}
    server = grpc.aio.server(
        handlers=[grpc.method_handlers_generic_handler(*service) for service in offered.items()],
        options=_OPTIONS + limits,
    )
    reflection_pb2_grpc.add_ServerReflectionServicer_to_server(
        _Reflection([*offered, reflection.SERVICE_NAME], guard_reflection), server
    )
    bound = _bind(server, host_and_port(host, port), tls)
    await server.start()
    try:
        yield bound
    finally:
        checks.is_stopping = True
        await server.stop(GRACE_SECONDS)


def _bind(server: grpc.aio.Server, address: str, tls: tuple[Path, Path] | None) -> int:
    try:
        if not tls:
            return server.add_insecure_port(address)
        certificate, key = (path.read_bytes() for path in tls)
        return server.add_secure_port(address, grpc.ssl_server_credentials([(key, certificate)]))
    except (RuntimeError, OSError):
        cause = "the address is taken or not this host's" + (", or TLS is unusable" if tls else "")
        raise SetupError("cannot_listen", f"gRPC cannot listen on {address}: {cause}.") from None
