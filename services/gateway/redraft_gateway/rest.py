"""The REST calls under /v1."""

from collections import defaultdict
from typing import Annotated, Any

import anyio
import msgspec
from fastapi import APIRouter, Header, Query, Request, Response
from fastapi.responses import StreamingResponse

from redraft_core.records import Failure, Result
from redraft_gateway import bodies
from redraft_gateway.dependencies import Gateway, Tenant
from redraft_gateway.openapi import (
    JSON,
    JSON_LINES,
    AnalyzeRequest,
    BatchRequest,
    Erased,
    gives,
    refuses,
    takes,
)
from redraft_jobs.batches import DEFAULT_PAGE, MAX_PAGE, Batch, BatchPage

ANALYSES_AT_ONCE = 16
LARGE_BODIES_AT_ONCE = 2

router = APIRouter(prefix="/v1", responses=refuses(401, 422, 503), default_response_class=Response)


def _json(value: Any, status: int = 200, headers: dict[str, str] | None = None) -> Response:
    return Response(msgspec.json.encode(value), status, headers, JSON)


class Turnstiles:
    """Slow or heavy calls wait here, each kind apart, and leave the shared threads to the rest."""

    def __init__(self) -> None:
        self.large_bodies = anyio.CapacityLimiter(LARGE_BODIES_AT_ONCE)
        self.analyses: dict[str, anyio.CapacityLimiter] = defaultdict(
            lambda: anyio.CapacityLimiter(ANALYSES_AT_ONCE)
        )


@router.post(
    "/analyze",
    openapi_extra=takes(AnalyzeRequest),
    responses=gives(Result) | refuses(413, 500, 504),
)
async def analyze(request: Request, service: Gateway, tenant: Tenant) -> Response:
    """One result, at once. Nothing is stored."""
    async with bodies.spooled_body(request, bodies.MAX_PAIR_BYTES) as body:
        return await anyio.to_thread.run_sync(
            lambda: _json(service.analyze(bodies.parse_pair(body))),
            limiter=request.app.state.turnstiles.analyses[tenant],
        )


@router.post(
    "/batches",
    status_code=202,
    openapi_extra=takes(BatchRequest),
    responses=gives(Batch, status=202) | refuses(409, 413, 429),
)
async def submit_batch(
    request: Request,
    service: Gateway,
    tenant: Tenant,
    idempotency_key: Annotated[
        str | None, Header(description="A replay with the same body returns the same batch.")
    ] = None,
) -> Response:
    """Queues pairs. The batch is on disk before this answers."""
    async with bodies.spooled_body(request, service.settings.max_body_bytes) as body:
        is_large = body.tell() > bodies.SMALL_BODY_BYTES
        batch = await anyio.to_thread.run_sync(
            lambda: service.submit(
                tenant, *bodies.parse_batch(body, service.settings), idempotency_key
            ),
            limiter=request.app.state.turnstiles.large_bodies if is_large else None,
        )
    return _json(batch, 202, {"Location": f"/v1/batches/{batch.id}"})


@router.get("/batches", responses=gives(BatchPage))
def list_batches(
    service: Gateway,
    tenant: Tenant,
    limit: Annotated[int, Query(ge=1, le=MAX_PAGE)] = DEFAULT_PAGE,
    cursor: Annotated[str | None, Query(description="The last page's `next_cursor`.")] = None,
) -> Response:
    """The tenant's batches, newest first."""
    return _json(service.batches(tenant, limit, cursor))


@router.get("/batches/{batch_id}", responses=gives(Batch) | refuses(404))
def get_batch(service: Gateway, tenant: Tenant, batch_id: str) -> Response:
    """A batch's status and counts."""
    return _json(service.batch(tenant, batch_id))


@router.get(
    "/batches/{batch_id}/results",
    responses=gives(Result, Failure, media_type=JSON_LINES) | refuses(404, 409),
)
def get_results(
    service: Gateway,
    tenant: Tenant,
    batch_id: str,
    offset: Annotated[int, Query(ge=0, description="How many lines to skip.")] = 0,
    partial: Annotated[
        bool, Query(description="Of an unfinished batch, the lines up to the first not ready.")
    ] = False,
) -> Response:
    """One line for each pair, in input order. The schema is that of a line."""
    lines = service.result_lines(tenant, batch_id, offset, partial)
    return StreamingResponse(lines, media_type=JSON_LINES)


@router.post("/batches/{batch_id}/cancel", responses=gives(Batch) | refuses(404))
def cancel_batch(service: Gateway, tenant: Tenant, batch_id: str) -> Response:
    """Stops a batch. Finished pairs keep their results; the rest read as `cancelled`."""
    return _json(service.cancel(tenant, batch_id))


@router.delete("/batches/{batch_id}", responses=gives(Erased) | refuses(404))
def delete_batch(service: Gateway, tenant: Tenant, batch_id: str) -> Response:
    """Erases a batch with its essays and results."""
    return _json(Erased(service.delete(tenant, batch_id)))


@router.delete("/batches/{batch_id}/pairs/{pair_id:path}", responses=gives(Erased) | refuses(404))
def erase_pair(service: Gateway, tenant: Tenant, batch_id: str, pair_id: str) -> Response:
    """Erases a pair, which then reads as an error with the code `erased`."""
    return _json(Erased(service.erase_pair(tenant, batch_id, pair_id)))


@router.delete("/students/{student_id:path}", responses=gives(Erased) | refuses(404))
def erase_student(service: Gateway, tenant: Tenant, student_id: str) -> Response:
    """Erases every pair that was sent with this `student_id`, in all the tenant's batches."""
    return _json(Erased(service.erase_student(tenant, student_id)))
