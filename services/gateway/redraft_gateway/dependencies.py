"""What a route asks for to act for a caller: `service: Gateway, caller: Allowed`."""

from collections.abc import AsyncIterator
from typing import Annotated

from fastapi import Depends, Request
from fastapi.security import HTTPAuthorizationCredentials, HTTPBearer

from redraft_core.errors import InputError
from redraft_gateway.service import TEACHER_HEADER, Service
from redraft_jobs.access import Caller

_bearer = HTTPBearer(auto_error=False, description="A key from `redraft keys create TENANT`.")


async def _service(request: Request) -> Service:
    return request.app.state.service


Gateway = Annotated[Service, Depends(_service)]


async def _key(
    bearer: Annotated[HTTPAuthorizationCredentials | None, Depends(_bearer)],
) -> str | None:
    return bearer.credentials if bearer else None


Key = Annotated[str | None, Depends(_key)]


async def _allowed(request: Request, service: Gateway, key: Key) -> AsyncIterator[Caller]:
    operation, teachers = request.scope["route"].name, request.headers.getlist(TEACHER_HEADER)
    async with service.call(operation, key, teachers) as caller:
        _refuse_unknown_parameters(request)
        yield caller


Allowed = Annotated[Caller, Depends(_allowed)]


async def _streaming(service: Gateway, caller: Allowed) -> AsyncIterator[Caller]:
    async with service.shares.streams.take(caller):
        yield caller


# For a long reply: the turn lasts until all of it is sent.
AllowedToStream = Annotated[Caller, Depends(_streaming)]


def _refuse_unknown_parameters(request: Request) -> None:
    known = [parameter.alias for parameter in request.scope["route"].dependant.query_params]
    if unknown := request.query_params.keys() - set(known):
        raise InputError(
            "invalid_request",
            f"Unknown query parameter `{min(unknown)[:100]}`. "
            f"This call takes {', '.join(known) or 'none'}.",
        )
