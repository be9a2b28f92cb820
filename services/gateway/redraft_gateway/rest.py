"""The REST calls under /v1."""

import functools
from typing import Annotated, Any

import msgspec
from fastapi import APIRouter, Header, Path, Query, Request, Response
from fastapi.responses import StreamingResponse

from redraft_core.records import Failure, Result, Review
from redraft_gateway import bodies
from redraft_gateway.dependencies import Allowed, AllowedToStream, Gateway
from redraft_gateway.openapi import (
    JSON,
    JSON_LINES,
    AnalyzeRequest,
    BatchRequest,
    Erased,
    RenameRequest,
    SearchRequest,
    gives,
    refuses,
    takes,
)
from redraft_gateway.service import in_turns
from redraft_gateway.spools import spooled_body
from redraft_jobs.batches import DEFAULT_PAGE, MAX_PAGE, Batch, BatchFilter, BatchPage, Status
from redraft_jobs.names import MatchPage
from redraft_jobs.reviews import MAX_REVIEW_BYTES, VersionedReview

_MAX_SHORT_BODY_BYTES = 8192
# JSON allows these bare, but many readers would take them for the end of a line.
_LINE_ENDS = {end.encode(): b"\\u%04x" % ord(end) for end in "\x85\u2028\u2029"}

Position = Annotated[int, Path(ge=0, lt=1 << 32, description="The pair's place, counted from 0.")]

router = APIRouter(
    prefix="/v1", responses=refuses(401, 403, 422, 429, 503), default_response_class=Response
)


def _json(value: Any, status: int = 200, headers: dict[str, str] | None = None) -> Response:
    return Response(msgspec.json.encode(value), status, headers, JSON)


def _lines(records: list[bytes]) -> bytes:
    return b"\n".join([*map(_as_one_line, records), b""])


def _as_one_line(record: bytes) -> bytes:
    for bare, escaped in _LINE_ENDS.items():
        # Looking for one byte is many times faster than for several.
        if bare[-1] in record:
            record = record.replace(bare, escaped)
    return record


@router.post(
    "/analyze",
    openapi_extra=takes(AnalyzeRequest),
    responses=gives(Result) | refuses(408, 413, 500, 504),
)
async def analyze(request: Request, service: Gateway, caller: Allowed) -> Response:
    """One result, at once. Nothing is stored."""
    async with (
        service.shares.analyses.take(caller),
        spooled_body(request, caller, bodies.MAX_PAIR_BYTES) as body,
    ):
        return _json(await service.analyze(caller, bodies.parse_pair(body)))


@router.post(
    "/batches",
    status_code=202,
    openapi_extra=takes(BatchRequest),
    responses=gives(Batch, status=202) | refuses(408, 409, 413),
)
async def submit_batch(
    request: Request,
    service: Gateway,
    caller: Allowed,
    idempotency_key: Annotated[
        str | None, Header(description="A replay with the same body returns the same batch.")
    ] = None,
) -> Response:
    """Queues pairs. The batch is on disk before this answers."""
    async with (
        spooled_body(request, caller, service.settings.max_body_bytes) as body,
        service.room_for(caller, body.tell()),
    ):
        parse = functools.partial(bodies.parse_batch, body, service.settings)
        batch = await service.submit(caller, parse, idempotency_key)
    return _json(batch, 202, {"Location": f"/v1/batches/{batch.id}"})


@router.get("/batches", responses=gives(BatchPage))
async def list_batches(
    service: Gateway,
    caller: Allowed,
    limit: Annotated[int, Query(ge=1, le=MAX_PAGE)] = DEFAULT_PAGE,
    cursor: Annotated[str | None, Query(description="The last page's `next_cursor`.")] = None,
    reference: Annotated[str | None, Query(description="Only those sent with it.")] = None,
    status: Status | None = None,
    student_id: Annotated[str | None, Query(description="Only those with their pairs.")] = None,
) -> Response:
    """The caller's batches, newest first."""
    wanted = BatchFilter(reference, status, student_id)
    return _json(await service.batches(caller, wanted, limit, cursor))


@router.get("/batches/{batch_id}", responses=gives(Batch) | refuses(404))
async def get_batch(service: Gateway, caller: Allowed, batch_id: str) -> Response:
    """A batch's status and counts."""
    return _json(await service.batch(caller, batch_id))


@router.get(
    "/batches/{batch_id}/results",
    responses=gives(Result, Failure, media_type=JSON_LINES) | refuses(404, 409),
)
async def get_results(
    service: Gateway,
    caller: AllowedToStream,
    batch_id: str,
    offset: Annotated[int, Query(ge=0, description="How many lines to skip.")] = 0,
    partial: Annotated[
        bool, Query(description="Of an unfinished batch, the lines up to the first not ready.")
    ] = False,
) -> Response:
    """One line for each pair, in input order. The schema is that of a line."""
    pages = await service.results(caller, batch_id, offset, partial)
    lines = in_turns(service.shares.reads, caller, map(_lines, pages))
    return StreamingResponse(lines, media_type=JSON_LINES)


def _tagged(stored: VersionedReview) -> Response:
    headers = {"ETag": f'"{stored.version}"', "Cache-Control": "no-store"}
    return _json(stored.review, headers=headers)


@router.get("/batches/{batch_id}/reviews/{position}", responses=gives(Review) | refuses(404, 409))
async def get_review(
    service: Gateway, caller: Allowed, batch_id: str, position: Position
) -> Response:
    """The teacher's corrections of one result, `{}` if there are none. `ETag` is their version."""
    return _tagged(await service.review(caller, batch_id, position))


@router.put(
    "/batches/{batch_id}/reviews/{position}",
    openapi_extra=takes(Review),
    responses=gives(Review) | refuses(404, 408, 409, 412, 413),
)
async def set_review(
    request: Request,
    service: Gateway,
    caller: Allowed,
    batch_id: str,
    position: Position,
    if_match: Annotated[
        str, Header(description="The `ETag` of the review to replace, if there is one, or `*`.")
    ] = "",
) -> Response:
    """Stores a whole review beside the model's record. `{}` removes it."""
    await service.batch(caller, batch_id)
    # A proxy that compresses replies marks their tags as weak.
    seen = if_match.removeprefix("W/").strip('"')
    async with spooled_body(request, caller, MAX_REVIEW_BYTES) as body:
        review = bodies.parse_review(body)
    return _tagged(await service.set_review(caller, batch_id, position, review, seen))


@router.patch(
    "/batches/{batch_id}",
    openapi_extra=takes(RenameRequest),
    responses=gives(Batch) | refuses(404, 408, 413),
)
async def rename_batch(
    request: Request, service: Gateway, caller: Allowed, batch_id: str
) -> Response:
    """Sets `metadata.title`, the name of the batch's report. An empty title removes it."""
    await service.batch(caller, batch_id)
    async with spooled_body(request, caller, _MAX_SHORT_BODY_BYTES) as body:
        return _json(await service.rename(caller, batch_id, bodies.parse_title(body)))


@router.post("/batches/{batch_id}/cancel", responses=gives(Batch) | refuses(404))
async def cancel_batch(service: Gateway, caller: Allowed, batch_id: str) -> Response:
    """Stops a batch. Finished pairs keep their results; the rest read as `cancelled`."""
    return _json(await service.cancel(caller, batch_id))


@router.delete("/batches/{batch_id}", responses=gives(Erased) | refuses(404))
async def delete_batch(service: Gateway, caller: Allowed, batch_id: str) -> Response:
    """Erases a batch with its essays and results."""
    return _json(Erased(await service.delete(caller, batch_id)))


@router.delete("/batches/{batch_id}/pairs/{pair_id:path}", responses=gives(Erased) | refuses(404))
async def erase_pair(service: Gateway, caller: Allowed, batch_id: str, pair_id: str) -> Response:
    """Erases the pairs with this id, which then read as errors with the code `erased`."""
    return _json(Erased(await service.erase_pair(caller, batch_id, pair_id)))


@router.delete("/batches/{batch_id}/positions/{position}", responses=gives(Erased) | refuses(404))
async def erase_position(
    service: Gateway, caller: Allowed, batch_id: str, position: Position
) -> Response:
    """Erases the one pair at this place, whoever else has its id."""
    return _json(Erased(await service.erase_position(caller, batch_id, position)))


@router.delete("/students/{student_id:path}", responses=gives(Erased) | refuses(404, 409))
async def erase_student(service: Gateway, caller: Allowed, student_id: str) -> Response:
    """Erases every pair that was sent with this `student_id`, in all the caller's batches."""
    return _json(Erased(await service.erase_student(caller, student_id)))


@router.post(
    "/pairs/search",
    openapi_extra=takes(SearchRequest),
    responses=gives(MatchPage) | refuses(408, 413),
)
async def find_pairs(request: Request, service: Gateway, caller: Allowed) -> Response:
    """A student's pairs by name, to choose which to erase. Proxies log addresses, hence POST."""
    async with spooled_body(request, caller, _MAX_SHORT_BODY_BYTES) as body:
        return _json(await service.find_pairs(caller, *bodies.parse_search(body)))
