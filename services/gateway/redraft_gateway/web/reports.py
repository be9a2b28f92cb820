"""A batch's reports, rendered from the ledger at each call, so that erasing reaches them too."""

from collections.abc import AsyncIterator, Iterable, Iterator
from io import RawIOBase
from itertools import chain
from typing import Any
from zipfile import ZIP_DEFLATED, ZipFile

from fastapi import APIRouter, Response
from fastapi.responses import StreamingResponse

from redraft_core.records import Outcome
from redraft_documents.reports import class_report
from redraft_documents.reports.class_report import CLASS_CSV, CLASS_PAGE
from redraft_documents.reports.feedback import DEFAULT_RULES, Rule, load_rules
from redraft_gateway.dependencies import Gateway, StreamingTenant
from redraft_gateway.openapi import refuses
from redraft_gateway.service import Service, in_turns, outcomes
from redraft_gateway.threads import in_thread, stop_if_abandoned
from redraft_gateway.web.page import HEADERS
from redraft_jobs.errors import NotFound
from redraft_jobs.settings import MEBIBYTE

_ZIP = "application/zip"

router = APIRouter(
    prefix="/v1/batches/{batch_id}",
    responses=refuses(401, 404, 409, 422, 429, 503),
    default_response_class=Response,
)


def _rules(service: Service) -> tuple[Rule, ...]:
    own_rules = service.settings.data_dir / DEFAULT_RULES.name
    return load_rules(own_rules if own_rules.exists() else None)


async def _outcomes(
    service: Service, tenant: str, batch_id: str, first: int = 0, most: int | None = None
) -> Iterator[Outcome]:
    return outcomes(chain.from_iterable(await service.results(tenant, batch_id, first, most=most)))


def _joined(pieces: Iterable[str]) -> bytes:
    kept = []
    for piece in pieces:
        stop_if_abandoned()
        kept.append(piece)
    return "".join(kept).encode()


@router.get("/report/{path:path}", responses={200: {"content": {"text/html": {}, "text/csv": {}}}})
async def get_report_file(
    service: Gateway, tenant: StreamingTenant, batch_id: str, path: str
) -> Response:
    """`index.html`, `class.csv`, or a student's page that the first links to."""
    whole = {CLASS_PAGE: class_report.class_page, CLASS_CSV: class_report.class_table}
    if path in whole:
        turns, render = service.shares.reports, whole[path]
        shown = await _outcomes(service, tenant, batch_id)
    else:
        turns, render = service.shares.reads, class_report.first_students_page
        first = class_report.position_of(path)
        most = 0 if first is None else class_report.MOST_PAIRS_ON_A_PAGE
        shown = await _outcomes(service, tenant, batch_id, first or 0, most)
    async with turns.take(tenant):
        content = await in_thread(lambda: _joined(render(shown, _rules(service))))
    if not content:
        raise NotFound("page_not_found", "This report has no such file.")
    media_type = "text/csv" if path == CLASS_CSV else "text/html"
    return StreamingResponse(_in_pieces(content), headers=HEADERS, media_type=media_type)


async def _in_pieces(content: bytes) -> AsyncIterator[bytes]:
    """As a stream, a reply keeps its turn until the caller has taken it."""
    for start in range(0, len(content), MEBIBYTE):
        yield content[start : start + MEBIBYTE]


@router.get("/report.zip", responses={200: {"content": {_ZIP: {}}}})
async def get_report(service: Gateway, tenant: StreamingTenant, batch_id: str) -> Response:
    """The whole report, to keep or to read offline."""
    headers = HEADERS | {"Content-Disposition": 'attachment; filename="report.zip"'}
    shown = await _outcomes(service, tenant, batch_id)
    files = class_report.report_files(shown, _rules(service), named=False)
    pieces = in_turns(service.shares.reports, tenant, _zipped(files))
    return StreamingResponse(pieces, headers=headers, media_type=_ZIP)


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
            archive.writestr(name, _joined(pieces))
            yield outbox.take()
    yield outbox.take()
