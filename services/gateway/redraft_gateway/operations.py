"""What operators and their probes see: health, readiness, metrics and a log line a request."""

import time

import structlog
from fastapi import APIRouter, Request, Response
from prometheus_client import CONTENT_TYPE_LATEST, generate_latest
from pydantic import BaseModel
from starlette.datastructures import Headers, MutableHeaders
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from redraft_core.stage import STAGE_NAMES, StageName
from redraft_gateway.dependencies import Gateway
from redraft_gateway.metrics import Metrics
from redraft_gateway.openapi import refuses
from redraft_gateway.threads import in_thread
from redraft_jobs.batches import is_batch_id
from redraft_jobs.tracing import REQUEST_ID_HEADER, Trace, tracing

# As nginx counts a request whose caller hung up.
_ABANDONED = 499

router = APIRouter()
logger = structlog.get_logger(__name__)


class Health(BaseModel):
    status: str = "ok"


class Readiness(Health):
    workers: dict[StageName, int]
    grpc_port: int | None


@router.get("/healthz")
async def health() -> Health:
    """The process is up."""
    return Health()


@router.get("/readyz", responses=refuses(503))
async def readiness(request: Request, service: Gateway) -> Readiness:
    """The ledger can be read and written, so batches are accepted, with or without workers."""
    roster = await service.readiness.roster()
    workers = {stage: len(roster.serving(stage)) for stage in STAGE_NAMES}
    return Readiness(workers=workers, grpc_port=request.app.state.grpc_port)


@router.get("/metrics", response_class=Response, responses={200: {"content": {"text/plain": {}}}})
async def metrics(request: Request, service: Gateway) -> Response:
    """Prometheus metrics."""
    async with service.shares.scrapes.take(""):
        content = await in_thread(generate_latest, request.app.state.metrics.registry)
    return Response(content, media_type=CONTENT_TYPE_LATEST)


def observe(metrics: Metrics, call: str, status: str, began: float, batch_id: str = "") -> None:
    """`call` is a route's pattern and never its path, which may hold a student's id."""
    seconds = time.perf_counter() - began
    metrics.request_seconds.labels(call, status).observe(seconds)
    # Probes and polls would drown everything else.
    is_routine = status in ("200", "OK") and call.lower().startswith("get")
    log = logger.debug if is_routine else logger.info
    known = {"batch_id": batch_id} if is_batch_id(batch_id) else {}
    log("request", call=call, status=status, ms=round(seconds * 1000, 1), **known)


class TraceRequests:
    """Goes round the whole application, so that a 500 has the request's id too."""

    def __init__(self, app: ASGIApp) -> None:
        self._app = app

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        trace = Trace.of(Headers(scope=scope))

        async def send_with_id(message: Message) -> None:
            if message["type"] == "http.response.start":
                MutableHeaders(scope=message)[REQUEST_ID_HEADER] = str(trace.request_id)
            await send(message)

        with tracing(trace):
            try:
                await self._app(scope, receive, send_with_id)
            except Exception as raised:
                # The 500 is sent by now, and Uvicorn breaks off a reply that is left unfinished.
                logger.error("call_failed", exc_info=raised)


class ObserveRequests:
    def __init__(self, app: ASGIApp, metrics: Metrics) -> None:
        self._app = app
        self._metrics = metrics

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            return await self._app(scope, receive, send)
        began, status = time.perf_counter(), 500

        async def send_noting_status(message: Message) -> None:
            nonlocal status
            status = message.get("status", status)
            await send(message)

        try:
            return await self._app(scope, receive, send_noting_status)
        finally:
            if status == 500 and scope["state"]["gone"].done():
                status = _ABANDONED
            route = scope.get("route") if status != 405 else None
            call = f"{scope['method']} {route.path}" if route else "unrouted"
            batch_id = scope.get("path_params", {}).get("batch_id", "")
            observe(self._metrics, call, str(status), began, batch_id)
