"""Who is signed in on the web page, and signing out."""

import msgspec
from fastapi import APIRouter, Response

from redraft_gateway.dependencies import Gateway, Key, Tenant
from redraft_gateway.openapi import JSON, Session, gives, refuses
from redraft_gateway.web.page import HEADERS

router = APIRouter(
    prefix="/v1/session", responses=refuses(401, 422, 429, 503), default_response_class=Response
)


@router.get("", responses=gives(Session))
async def get_session(service: Gateway, tenant: Tenant, key: Key) -> Response:
    """Whose key this is."""
    session = Session(tenant, "link" if service.links.tenant_of(key) else "key")
    return Response(msgspec.json.encode(session), headers=HEADERS, media_type=JSON)


@router.delete("", status_code=204)
async def end_session(service: Gateway, _: Tenant, key: Key) -> None:
    """Ends a link that `redraft serve` printed. An API key stays valid."""
    service.links.end(key)
