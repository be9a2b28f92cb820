"""A batch's reports, rendered from the ledger at each call, so that erasing reaches them too."""

from collections.abc import Iterable, Iterator
from io import RawIOBase
from typing import Any
from zipfile import ZIP_DEFLATED, ZipFile

from fastapi import APIRouter, Response
from fastapi.responses import StreamingResponse

from redraft_documents.reports.class_report import CLASS_CSV, report_files
from redraft_documents.reports.feedback import DEFAULT_RULES, load_rules
from redraft_gateway.dependencies import Gateway, Tenant
from redraft_gateway.openapi import refuses
from redraft_gateway.service import Service
from redraft_gateway.web.page import HEADERS
from redraft_jobs.errors import NotFound

_ZIP = "application/zip"

router = APIRouter(
    prefix="/v1/batches/{batch_id}",
    responses=refuses(401, 404, 409, 422, 503),
    default_response_class=Response,
)


def _files(service: Service, tenant: str, batch_id: str) -> Iterator[tuple[str, Iterable[str]]]:
    own_rules = service.settings.data_dir / DEFAULT_RULES.name
    rules = load_rules(own_rules if own_rules.exists() else None)
    return report_files(service.outcomes(tenant, batch_id), rules)


@router.get("/report/{path:path}", responses={200: {"content": {"text/html": {}, "text/csv": {}}}})
def get_report_file(service: Gateway, tenant: Tenant, batch_id: str, path: str) -> Response:
    """`index.html`, `class.csv`, or a student's page that the first links to."""
    for name, pieces in _files(service, tenant, batch_id):
        if name == path:
            media_type = "text/csv" if name == CLASS_CSV else "text/html"
            return Response("".join(pieces), headers=HEADERS, media_type=media_type)
    raise NotFound("page_not_found", "This report has no such file.")


@router.get("/report.zip", responses={200: {"content": {_ZIP: {}}}})
def get_report(service: Gateway, tenant: Tenant, batch_id: str) -> Response:
    """The whole report, to keep or to read offline."""
    headers = HEADERS | {"Content-Disposition": 'attachment; filename="report.zip"'}
    files = _files(service, tenant, batch_id)
    return StreamingResponse(_zipped(files), headers=headers, media_type=_ZIP)


class _Outbox(RawIOBase):
    """Holds what a zip has written until it is sent."""

    def __init__(self) -> None:
        self._waiting = bytearray()

    def write(self, content: Any) -> int:
        self._waiting += content
        return len(content)

    def take(self) -> bytes:
        waiting, self._waiting = self._waiting, bytearray()
        return bytes(waiting)


def _zipped(files: Iterable[tuple[str, Iterable[str]]]) -> Iterator[bytes]:
    outbox = _Outbox()
    with ZipFile(outbox, "w", ZIP_DEFLATED) as archive:
        for name, pieces in files:
            archive.writestr(name, "".join(pieces))
            yield outbox.take()
    yield outbox.take()
