"""What a route asks for to act for a tenant: `service: Gateway, tenant: Tenant`."""

from collections.abc import AsyncIterator
from typing import Annotated

from fastapi import Depends, Request
from fastapi.security import HTTPAuthorizationCredentials, HTTPBearer

from redraft_core.errors import InputError
from redraft_gateway.service import Service

_bearer = HTTPBearer(auto_error=False, description="A key from `redraft keys create TENANT`.")


async def _service(request: Request) -> Service:
    return request.app.state.service


Gateway = Annotated[Service, Depends(_service)]


async def _key(
    bearer: Annotated[HTTPAuthorizationCredentials | None, Depends(_bearer)],
) -> str | None:
    return bearer.credentials if bearer else None


Key = Annotated[str | None, Depends(_key)]


async def _tenant(request: Request, service: Gateway, key: Key) -> AsyncIterator[str]:
    async with service.call(key) as tenant:
        _refuse_unknown_parameters(request)
        yield tenant


Tenant = Annotated[str, Depends(_tenant)]


async def _streaming(service: Gateway, tenant: Tenant) -> AsyncIterator[str]:
    async with service.shares.streams.take(tenant):
        yield tenant


# For a long reply: the turn lasts until all of it is sent.
StreamingTenant = Annotated[str, Depends(_streaming)]


def _refuse_unknown_parameters(request: Request) -> None:
    known = [parameter.alias for parameter in request.scope["route"].dependant.query_params]
    if unknown := request.query_params.keys() - set(known):
        raise InputError(
            "invalid_request",
            f"Unknown query parameter `{min(unknown)[:100]}`. "
            f"This call takes {', '.join(known) or 'none'}.",
        )
