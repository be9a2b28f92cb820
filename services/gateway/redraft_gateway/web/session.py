"""Who is signed in on the web page, and signing out."""

from typing import Literal

import msgspec
from fastapi import APIRouter, Response

from redraft_gateway.dependencies import Allowed, Gateway, Key
from redraft_gateway.openapi import JSON, Session, gives, refuses
from redraft_gateway.web.page import HEADERS

router = APIRouter(
    prefix="/v1/session",
    responses=refuses(401, 403, 422, 429, 503),
    default_response_class=Response,
)


@router.get("", responses=gives(Session))
async def get_session(service: Gateway, caller: Allowed, key: Key) -> Response:
    """Whose key this is, and what it may do."""
    by: Literal["key", "link"] = "link" if service.links.holder_of(key) else "key"
    session = Session(caller.tenant, caller.teacher, caller.scopes, by)
    return Response(msgspec.json.encode(session), headers=HEADERS, media_type=JSON)


@router.delete("", status_code=204)
async def end_session(service: Gateway, _: Allowed, key: Key) -> None:
    """Ends a link that `redraft serve` printed. An API key stays valid."""
    service.links.end(key)
