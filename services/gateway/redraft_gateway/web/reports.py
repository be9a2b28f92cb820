"""A batch's reports, rendered from the ledger at each call, so that erasing reaches them too."""

import re
from collections.abc import AsyncIterator, Iterable, Iterator
from io import RawIOBase
from itertools import chain
from typing import Annotated, Any
from urllib.parse import quote
from zipfile import ZIP_DEFLATED, ZipFile

from fastapi import APIRouter, Query, Response
from fastapi.responses import StreamingResponse

from redraft_documents.reports.class_report import CLASS_CSV, CLASS_PAGE, ClassReport, position_of
from redraft_documents.reports.feedback import DEFAULT_RULES, load_rules
from redraft_documents.reports.portfolios import MOST_PAIRS, Portfolio
from redraft_documents.text import printable
from redraft_gateway.dependencies import Gateway, StreamingTenant
from redraft_gateway.openapi import refuses
from redraft_gateway.service import Service, in_turns, outcomes
from redraft_gateway.threads import in_thread, stop_if_abandoned
from redraft_gateway.web.page import HEADERS
from redraft_jobs.batches import Batch, read_results
from redraft_jobs.errors import NotFound
from redraft_jobs.portfolios import StoredPortfolio, read_portfolio, read_portfolios
from redraft_jobs.settings import MEBIBYTE

_ZIP = "application/zip"

router = APIRouter(
    prefix="/v1/batches/{batch_id}",
    responses=refuses(401, 404, 409, 422, 429, 503),
    default_response_class=Response,
)


def _report(service: Service, batch: Batch) -> ClassReport:
    own_rules = service.settings.data_dir / DEFAULT_RULES.name
    return ClassReport(load_rules(own_rules if own_rules.exists() else None), batch.title)


def _decoded(stored: StoredPortfolio) -> Portfolio:
    pairs = zip(stored.records, outcomes(stored.records.values()), strict=True)
    return Portfolio(dict(pairs), stored.erased)


def _portfolios(service: Service, batch: Batch) -> Iterator[Portfolio]:
    return map(_decoded, read_portfolios(service.ledger, batch.id, batch.counts.total, MOST_PAIRS))


def _file(service: Service, tenant: str, batch: Batch, path: str, teacher: bool) -> Iterable[str]:
    report = _report(service, batch)
    if path == CLASS_PAGE:
        return report.class_page(_portfolios(service, batch))
    if path == CLASS_CSV:
        pages = read_results(service.ledger, tenant, batch.id, 0, partial=False)
        return report.table(outcomes(chain.from_iterable(pages)))
    position = position_of(path)
    if position is None or position >= batch.counts.total:
        return ()
    stored = read_portfolio(service.ledger, batch.id, position, MOST_PAIRS)
    return report.student_page(_decoded(stored), position, teacher)


def _joined(pieces: Iterable[str]) -> bytes:
    kept = []
    for piece in pieces:
        stop_if_abandoned()
        kept.append(piece)
    return "".join(kept).encode()


@router.get("/report/{path:path}", responses={200: {"content": {"text/html": {}, "text/csv": {}}}})
async def get_report_file(
    service: Gateway,
    tenant: StreamingTenant,
    batch_id: str,
    path: str,
    teacher: Annotated[
        bool, Query(description="A student's page also has the teacher's warnings.")
    ] = False,
) -> Response:
    """`index.html`, `class.csv`, or a student's page that the first links to."""
    batch = await service.finished_batch(tenant, batch_id)
    turns = service.shares.reports if path in (CLASS_PAGE, CLASS_CSV) else service.shares.reads
    async with turns.take(tenant):
        content = await in_thread(lambda: _joined(_file(service, tenant, batch, path, teacher)))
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
    batch = await service.finished_batch(tenant, batch_id)
    files = _report(service, batch).files(_portfolios(service, batch), named=False)
    pieces = in_turns(service.shares.reports, tenant, _zipped(files))
    headers = HEADERS | {"Content-Disposition": _attachment(batch.title)}
    return StreamingResponse(pieces, headers=headers, media_type=_ZIP)


def _attachment(title: str) -> str:
    name = " ".join(re.sub(r'[\\/:*?"<>|]', " ", printable(title)).split())[:80].strip(". ")
    named = f"; filename*=UTF-8''{quote(name, safe='')}.zip" if name else ""
    return f'attachment; filename="report.zip"{named}'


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
