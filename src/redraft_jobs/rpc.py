"""What the gateway's and the stages' gRPC servers share: port, TLS, keys, health, reflection."""

from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import grpc
from grpc_health.v1 import health, health_pb2, health_pb2_grpc
from grpc_reflection.v1alpha import reflection

from redraft_core.errors import RedraftError, SetupError
from redraft_jobs.errors import Unauthenticated

CODE_TRAILER = "redraft-code"
GRACE_SECONDS = 20


def host_and_port(host: str, port: int) -> str:
    return f"[{host}]:{port}" if ":" in host else f"{host}:{port}"


def bearer_token(metadata: Any) -> str | None:
    scheme, _, token = dict(metadata or ()).get("authorization", "").partition(" ")
    return token if scheme.lower() == "bearer" else None


def refuse(context: Any, status: grpc.StatusCode, error: RedraftError) -> None:
    context.set_trailing_metadata(
        [*(context.trailing_metadata() or ()), (CODE_TRAILER, error.code)]
    )
    context.abort(status, error.message)


class _Guard(grpc.ServerInterceptor):
    """Checks the key before a message is read. Only health checks are open."""

    def __init__(self, check_key: Callable[[str | None], object]) -> None:
        self._check_key = check_key

    def intercept_service(self, continuation: Any, handler_call_details: Any) -> Any:
        if not handler_call_details.method.startswith(f"/{health.SERVICE_NAME}/"):
            try:
                self._check_key(bearer_token(handler_call_details.invocation_metadata))
            except RedraftError as error:
                return _refusing(error)
        return continuation(handler_call_details)


def _refusing(error: RedraftError) -> Any:
    bad_key = isinstance(error, Unauthenticated)
    status = grpc.StatusCode.UNAUTHENTICATED if bad_key else grpc.StatusCode.UNAVAILABLE
    return grpc.stream_stream_rpc_method_handler(lambda _, context: refuse(context, status, error))


@contextmanager
def serving_rpc(
    register: Callable[[grpc.Server], Sequence[str]],
    check_key: Callable[[str | None], object],
    host: str,
    port: int,
    tls: tuple[Path, Path] | None,
    max_message_bytes: int,
) -> Iterator[int]:
    """Yields the bound port. `register` adds the services and returns their names."""
    server = grpc.server(
        ThreadPoolExecutor(64, "grpc"),
        interceptors=[_Guard(check_key)],
        options=[
            # Otherwise a second server binds the same port and gets half of the calls.
            ("grpc.so_reuseport", 0),
            ("grpc.max_receive_message_length", max_message_bytes),
        ],
    )
    services = register(server)
    checks = health.HealthServicer()
    health_pb2_grpc.add_HealthServicer_to_server(checks, server)
    for service in services:
        checks.set(service, health_pb2.HealthCheckResponse.SERVING)
    reflection.enable_server_reflection(
        [*services, health.SERVICE_NAME, reflection.SERVICE_NAME], server
    )
    bound = _bind(server, host_and_port(host, port), tls)
    server.start()
    try:
        yield bound
    finally:
        checks.enter_graceful_shutdown()
        server.stop(GRACE_SECONDS).wait()


def _bind(server: grpc.Server, address: str, tls: tuple[Path, Path] | None) -> int:
    try:
        if not tls:
            return server.add_insecure_port(address)
        certificate, key = (path.read_bytes() for path in tls)
        return server.add_secure_port(address, grpc.ssl_server_credentials([(key, certificate)]))
    except (RuntimeError, OSError):
        cause = "the address is taken or not this host's" + (", or TLS is unusable" if tls else "")
        raise SetupError("cannot_listen", f"gRPC cannot listen on {address}: {cause}.") from None
