"""How each kind of error reads over HTTP (RFC 9457) and over gRPC."""

from collections.abc import Mapping
from http import HTTPStatus
from typing import NamedTuple

import msgspec
from fastapi import FastAPI, Request, Response
from fastapi.exceptions import RequestValidationError
from grpc import StatusCode
from starlette.exceptions import HTTPException
from starlette.requests import ClientDisconnect

from redraft_core.errors import InputError, RedraftError
from redraft_jobs import errors

PROBLEM_JSON = "application/problem+json"


class Problem(msgspec.Struct):
    """RFC 9457. Programs read `code`, which is stable; people read `detail`."""

    type: str
    title: str
    status: int
    code: str
    detail: str


class Status(NamedTuple):
    http: int
    grpc: StatusCode
    headers: Mapping[str, str] = {}


_STATUSES: dict[type[RedraftError], Status] = {
    errors.Unauthenticated: Status(401, StatusCode.UNAUTHENTICATED, {"WWW-Authenticate": "Bearer"}),
    errors.Forbidden: Status(403, StatusCode.PERMISSION_DENIED),
    errors.NotFound: Status(404, StatusCode.NOT_FOUND),
    errors.TooSlow: Status(408, StatusCode.DEADLINE_EXCEEDED),
    errors.Conflict: Status(409, StatusCode.FAILED_PRECONDITION),
    errors.Outdated: Status(412, StatusCode.ABORTED),
    errors.TooLarge: Status(413, StatusCode.INVALID_ARGUMENT),
    InputError: Status(422, StatusCode.INVALID_ARGUMENT),
    errors.OverQuota: Status(429, StatusCode.RESOURCE_EXHAUSTED, {"Retry-After": "10"}),
    errors.Unavailable: Status(503, StatusCode.UNAVAILABLE, {"Retry-After": "1"}),
    errors.DeadlineExceeded: Status(504, StatusCode.DEADLINE_EXCEEDED),
    RedraftError: Status(500, StatusCode.INTERNAL),
}
INTERNAL = RedraftError("internal_error", "The service failed. Its log has the details.")


def status_of(error: RedraftError) -> Status:
    return next(status for kind, status in _STATUSES.items() if isinstance(error, kind))


def _problem(status: int, code: str, detail: str, headers: Mapping[str, str] | None) -> Response:
    problem = Problem("about:blank", HTTPStatus(status).phrase, status, code, detail)
    return Response(msgspec.json.encode(problem), status, headers, PROBLEM_JSON)


def _refusal(error: RedraftError) -> Response:
    status = status_of(error)
    return _problem(status.http, error.code, error.message, status.headers)


def answer_errors_as_problems(app: FastAPI) -> None:
    @app.exception_handler(RedraftError)
    async def refused(_: Request, error: RedraftError) -> Response:
        return _refusal(error)

    @app.exception_handler(RequestValidationError)
    async def invalid(_: Request, error: RequestValidationError) -> Response:
        # FastAPI's own reply would echo the input.
        first = error.errors()[0]
        return _refusal(InputError("invalid_request", f"{first['loc'][-1]}: {first['msg']}."))

    @app.exception_handler(HTTPException)
    async def unrouted(_: Request, error: HTTPException) -> Response:
        code = HTTPStatus(error.status_code).name.lower()
        return _problem(error.status_code, code, error.detail, error.headers)

    @app.exception_handler(ClientDisconnect)
    async def abandoned(_: Request, __: ClientDisconnect) -> Response:
        return _problem(400, "incomplete_body", "The body ended early.", None)

    @app.exception_handler(Exception)
    async def failed(_: Request, __: Exception) -> Response:
        return _refusal(INTERNAL)
