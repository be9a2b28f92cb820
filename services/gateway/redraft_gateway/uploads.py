"""The REST calls that take documents and LMS zips."""

import secrets
from collections.abc import AsyncIterator, Callable, Iterable, Iterator
from contextlib import asynccontextmanager
from functools import partial
from typing import Annotated, Any

import msgspec
from fastapi import APIRouter, Header, Query, Request, Response

from redraft_core.records import Failure, Pair
from redraft_documents.pairing.mapping import draft_columns
from redraft_documents.pairing.preview import Preview
from redraft_gateway.dependencies import Allowed, Gateway
from redraft_gateway.openapi import JSON, gives, refuses
from redraft_gateway.service import Service
from redraft_gateway.spools import spooled_body, temporary_file
from redraft_gateway.threads import in_thread
from redraft_gateway.uploads_reader import MOST_DRAFTS
from redraft_gateway.uploads_sandbox import Read, load_answer, read_upload
from redraft_jobs.access import Caller
from redraft_jobs.admission import MAX_REFERENCE_CHARACTERS
from redraft_jobs.batches import MAX_TITLE_CHARACTERS, Batch
from redraft_jobs.ledger import digest
from redraft_jobs.submission import Submission

_FILE = {"type": "string", "format": "binary"}
_DRAFT = {"type": "array", "items": _FILE, "description": "One zip, or any number of documents."}
_FIELDS = {
    **dict.fromkeys(draft_columns(MOST_DRAFTS), _DRAFT),
    "comments": {**_DRAFT, "description": "Zips or documents with the teacher's comments."},
    "mapping": {**_FILE, "description": "A CSV or xlsx table of which file is whose."},
    "pairs": {**_FILE, "description": "In place of drafts: a .jsonl, .csv or .xlsx of pairs."},
}
_FORM = {"multipart/form-data": {"schema": {"type": "object", "properties": _FIELDS}}}
_TAKES_FILES = {"requestBody": {"required": True, "content": _FORM}}


def _preview_schema() -> dict[str, Any]:
    """With its parts written out in place, as nothing else in the document uses them."""
    _, shapes = msgspec.json.schema_components([Preview], ref_template="{name}")
    for listing in shapes["Preview"]["properties"].values():
        listing["items"] = shapes[listing["items"]["$ref"]]
    return shapes["Preview"]


router = APIRouter(
    prefix="/v1",
    responses=refuses(401, 403, 408, 413, 422, 429, 503),
    default_response_class=Response,
)


@asynccontextmanager
async def _read(
    request: Request, service: Service, caller: Caller, salt: str = ""
) -> AsyncIterator[Callable[[], Read]]:
    """Has the files read, and yields what loads the outcome once there is room for it."""
    content_type, settings = request.headers.get("content-type", ""), service.settings
    async with (
        spooled_body(request, caller, settings.max_body_bytes) as body,
        service.shares.upload_readers.take(caller),
    ):
        with temporary_file() as output:
            size = await in_thread(read_upload, body, content_type, settings, salt, output)
            async with service.room_for(caller, size):
                yield partial(load_answer, output)


def _identified(items: Iterable[Pair | Failure], salt: str) -> Iterator[Pair | Failure]:
    """A row of a file of pairs may name no student. Reports still call it by its own id."""
    for position, item in enumerate(items):
        if not item.student_id:
            item.student_id = "u" + digest(f"{salt}/{position}")[:16]
            item.metadata = {"student": item.id} | (item.metadata or {})
        yield item


@router.post(
    "/uploads/preview",
    openapi_extra=_TAKES_FILES,
    responses={200: {"content": {JSON: {"schema": _preview_schema()}}}},
)
async def preview_upload(request: Request, service: Gateway, caller: Allowed) -> Response:
    """How these files pair by student, and which cannot be read. Nothing is stored."""
    async with _read(request, service, caller) as load:
        preview = await in_thread(lambda: msgspec.json.encode(load().preview))
    return Response(preview, media_type=JSON)


@router.post(
    "/uploads",
    status_code=202,
    openapi_extra=_TAKES_FILES,
    responses=gives(Batch, status=202) | refuses(409),
)
async def submit_upload(
    request: Request,
    service: Gateway,
    caller: Allowed,
    title: Annotated[
        str, Query(max_length=MAX_TITLE_CHARACTERS, description="Kept as `metadata.title`.")
    ] = "",
    reference: Annotated[
        str | None,
        Query(
            min_length=1,
            max_length=MAX_REFERENCE_CHARACTERS,
            description="Your own, to find the batch by.",
        ),
    ] = None,
    idempotency_key: Annotated[
        str | None, Header(description="A replay with the same files returns the same batch.")
    ] = None,
) -> Response:
    """Queues the pairs in these files. Their text is stored; the files are not."""
    # A replay must get the ids that it got before, or it would count as another body.
    salt = digest(f"{caller.tenant}/{caller.own(idempotency_key or secrets.token_hex())}")
    metadata = {"title": title} if title else None
    async with _read(request, service, caller, salt) as load:
        batch = await service.submit(
            caller,
            lambda: Submission(_identified(load().items, salt), metadata, reference),
            idempotency_key,
        )
    return Response(msgspec.json.encode(batch), 202, {"Location": f"/v1/batches/{batch.id}"}, JSON)
