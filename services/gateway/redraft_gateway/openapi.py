"""The OpenAPI document's schemas, made from the very structs that the routes encode."""

from datetime import datetime
from http import HTTPStatus
from typing import Annotated, Any, Literal

import msgspec
from fastapi import FastAPI

from redraft_core.records import Comment, Failure, Pair, Result, Review
from redraft_gateway.problems import PROBLEM_JSON, Problem
from redraft_jobs.access import NEEDS, Scope
from redraft_jobs.admission import MAX_REFERENCE_CHARACTERS
from redraft_jobs.batches import MAX_TITLE_CHARACTERS, Batch, BatchPage
from redraft_jobs.names import MatchPage

JSON = "application/json"
JSON_LINES = "application/x-ndjson"
_REFERENCE = "#/components/schemas/{name}"
_FOR_TEACHER = {
    "name": "Redraft-Teacher",
    "in": "header",
    "description": "With a tenant's own key: act as this teacher. Percent-encoded UTF-8.",
    "schema": {"type": "string"},
}


class AnalyzeRequest(msgspec.Struct, forbid_unknown_fields=True):
    old: str
    new: str
    id: str | None = None
    student_id: str | None = None
    metadata: dict[str, Any] | None = None
    comments: list[Comment] = []


class BatchRequest(msgspec.Struct, forbid_unknown_fields=True):
    pairs: Annotated[list[Pair], msgspec.Meta(min_length=1)]
    metadata: dict[str, Any] | None = None
    reference: (
        Annotated[str, msgspec.Meta(min_length=1, max_length=MAX_REFERENCE_CHARACTERS)] | None
    ) = None


class SearchRequest(msgspec.Struct, forbid_unknown_fields=True):
    name: str
    cursor: str | None = None


class RenameRequest(msgspec.Struct, forbid_unknown_fields=True):
    title: Annotated[str, msgspec.Meta(max_length=MAX_TITLE_CHARACTERS)]


class Session(msgspec.Struct):
    tenant: str
    teacher: str | None
    scopes: tuple[Scope, ...]
    signed_in_by: Literal["key", "link"]


class Erased(msgspec.Struct):
    """How many pairs this call erased."""

    erased: int


class EventData(msgspec.Struct, omit_defaults=True):
    batch_id: str
    reference: str | None = None


class Event(msgspec.Struct):
    """A webhook's body."""

    type: Literal["batch.completed", "batch.cancelled"]
    timestamp: datetime
    data: EventData


_SHAPES = (
    *(AnalyzeRequest, BatchRequest, RenameRequest, Review, SearchRequest),
    *(Result, Failure, Batch, BatchPage, MatchPage, Erased, Event, Problem, Session),
)


def _schema(*shapes: type) -> dict[str, Any]:
    schemas = [{"$ref": _REFERENCE.format(name=shape.__name__)} for shape in shapes]
    return {"oneOf": schemas} if shapes[1:] else schemas[0]


def _content(media_type: str, *shapes: type) -> dict[str, Any]:
    return {"content": {media_type: {"schema": _schema(*shapes)}}}


def takes(shape: type) -> dict[str, Any]:
    return {"requestBody": {"required": True, **_content(JSON, shape)}}


def gives(*shapes: type, status: int = 200, media_type: str = JSON) -> dict[int | str, Any]:
    return {status: _content(media_type, *shapes)}


def refuses(*statuses: int) -> dict[int | str, Any]:
    return {
        status: {"description": HTTPStatus(status).phrase, **_content(PROBLEM_JSON, Problem)}
        for status in statuses
    }


def complete_document(app: FastAPI) -> None:
    """Adds what FastAPI cannot see: the structs' schemas, what access takes, and the webhook."""
    generate = app.openapi

    def document() -> dict[str, Any]:
        if app.openapi_schema:
            return app.openapi_schema
        generated = generate()
        for operations in generated["paths"].values():
            for operation in operations.values():
                for schemes in operation.get("security", ()):
                    schemes.update(dict.fromkeys(schemes, NEEDS[operation["operationId"]]))
                    operation.setdefault("parameters", []).append(_FOR_TEACHER)
        _, schemas = msgspec.json.schema_components(_SHAPES, ref_template=_REFERENCE)
        for shape in (Pair, Comment):
            schemas[shape.__name__]["additionalProperties"] = False
        # msgspec has no unions of structs without a tag.
        schemas[BatchRequest.__name__]["properties"]["pairs"]["items"] = _schema(Pair, Failure)
        generated["components"].setdefault("schemas", {}).update(schemas)
        delivery = {
            "summary": "A batch has ended. Signed as Standard Webhooks specifies.",
            "responses": {
                "2XX": {"description": "Received; 410 ends all webhooks; others are retried."}
            },
            **takes(Event),
        }
        generated["webhooks"] = {"batch-ended": {"post": delivery}}
        return generated

    app.openapi = document  # type: ignore[method-assign]
