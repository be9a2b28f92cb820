"""What a route asks for to act for a tenant: `service: Gateway, tenant: Tenant`."""

from typing import Annotated

from fastapi import Depends, Request
from fastapi.security import HTTPAuthorizationCredentials, HTTPBearer

from redraft_gateway.service import Service

_bearer = HTTPBearer(auto_error=False, description="A key from `redraft keys create TENANT`.")


async def _service(request: Request) -> Service:
    return request.app.state.service


Gateway = Annotated[Service, Depends(_service)]


def _tenant(
    service: Gateway, bearer: Annotated[HTTPAuthorizationCredentials | None, Depends(_bearer)]
) -> str:
    return service.authenticate(bearer.credentials if bearer else None)


Tenant = Annotated[str, Depends(_tenant)]
