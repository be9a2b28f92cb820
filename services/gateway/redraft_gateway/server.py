"""The gateway process: REST, gRPC, webhooks and the retention period."""

import signal
import socket
from collections.abc import Iterator
from concurrent.futures import wait
from contextlib import ExitStack, closing, contextmanager
from ipaddress import ip_address

import structlog
import uvicorn

from redraft_core.errors import SetupError
from redraft_gateway.app import create_app
from redraft_gateway.connections import HttpServer
from redraft_gateway.operations import TraceRequests
from redraft_gateway.rpc import serving_gateway_rpc
from redraft_gateway.service import Service
from redraft_gateway.webhooks import WebhookSender
from redraft_jobs.access import Caller
from redraft_jobs.batches import DAY_SECONDS
from redraft_jobs.demand import NOTE_SECONDS
from redraft_jobs.event_loop import event_loop
from redraft_jobs.ledger import Ledger
from redraft_jobs.periodic import repeating, surviving
from redraft_jobs.retention import delete_expired
from redraft_jobs.rpc import GRACE_SECONDS, host_and_port
from redraft_jobs.settings import Settings
from redraft_jobs.tenants import add_tenant

logger = structlog.get_logger(__name__)


class GatewayServer:
    """Holds its ports from the start, and answers on them once it is run."""

    def __init__(self, settings: Settings, host: str, port: int, grpc_port: int) -> None:
        with ExitStack() as stack:
            self._listener = stack.enter_context(_bind(host, port))
            self.ledger = stack.enter_context(closing(Ledger.open(settings)))
            self.service = Service(self.ledger, settings)
            stack.callback(event_loop().call, self.service.close)
            app = self.app = create_app(self.service)
            serving = serving_gateway_rpc(self.service, app.state.metrics, host, grpc_port)
            self.grpc_port = app.state.grpc_port = stack.enter_context(
                event_loop().wrap_async_context_manager(serving)
            )
            self._resources = stack.pop_all()
        scheme = "https" if settings.tls_cert else "http"
        self.url = f"{scheme}://{host_and_port(host, self._listener.getsockname()[1])}"
        self.http = HttpServer(
            uvicorn.Config(
                TraceRequests(app),
                log_config=None,
                # Its lines hold paths, and so students' ids.
                access_log=False,
                server_header=False,
                ws="none",
                lifespan="off",
                timeout_keep_alive=75,
                timeout_graceful_shutdown=GRACE_SECONDS,
                ssl_certfile=settings.tls_cert,
                ssl_keyfile=settings.tls_key,
            ),
            self._listener,
        )

    @property
    def is_on_loopback(self) -> bool:
        return ip_address(self._listener.getsockname()[0]).is_loopback

    def sign_in_link(self, tenant: str) -> str:
        """The secret is in the fragment, which a browser sends in no request and no referrer."""
        add_tenant(self.ledger, tenant)
        return f"{self.url}/#token={self.service.links.issue(Caller(tenant))}"

    def run(self) -> None:
        """Answers until SIGTERM, SIGINT or `stop`, then finishes the requests in hand."""
        with self._housekeeping():
            logger.info("gateway_ready", url=self.url, grpc_port=self.grpc_port)
            serving = event_loop().start_task_soon(self.http.serve, [])
            # Python runs a handler only in this thread, which a signal to another does not wake.
            while not wait([serving], 0.2).done:
                pass
            serving.result()
        logger.info("gateway_stopped")

    def stop(self) -> None:
        self.http.should_exit = True

    @property
    def is_stopping(self) -> bool:
        return self.http.should_exit

    def stop_on_signals(self) -> None:
        for stopping in (signal.SIGTERM, signal.SIGINT):
            signal.signal(stopping, lambda *_: self.stop())

    def close(self) -> None:
        self._resources.close()

    @contextmanager
    def _housekeeping(self) -> Iterator[None]:
        days = self.service.settings.retention_days or 1

        def erase_expired_batches() -> None:
            delete_expired(self.ledger)

        # The last gateway may have died between an erasure and its scrub.
        with surviving("scrub"), self.ledger.erasing(to_make_room=False):
            pass
        with ExitStack() as stack:
            sender = stack.enter_context(closing(WebhookSender(self.ledger)))
            stack.enter_context(repeating(sender.send_due_webhooks, 0.5))
            stack.enter_context(repeating(erase_expired_batches, min(60, days * DAY_SECONDS)))
            stack.enter_context(repeating(self.service.demand.note_demand, NOTE_SECONDS))
            yield


def _bind(host: str, port: int) -> socket.socket:
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    try:
        return socket.create_server((host, port), family=family, backlog=2048)
    except OSError as error:
        cause = str(error.strerror).partition(" (")[0]
        raise SetupError(
            "cannot_listen",
            f"The gateway cannot listen on {host_and_port(host, port)}: {cause}. See --port.",
        ) from None
