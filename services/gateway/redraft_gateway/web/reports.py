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

from redraft_documents.label_sheets.workbook import workbook_bytes
from redraft_documents.origin import is_erased
from redraft_documents.reports.class_report import (
    CLASS_CSV,
    CLASS_PAGE,
    CLASS_SLIPS,
    SLIPS,
    STUDENTS,
    ClassReport,
    position_of,
)
from redraft_documents.reports.feedback import DEFAULT_RULES, load_rules
from redraft_documents.reports.portfolios import MOST_PAIRS, Portfolio
from redraft_documents.reports.slip import slip_text
from redraft_documents.text import printable
from redraft_gateway.dependencies import AllowedToStream, Gateway
from redraft_gateway.openapi import refuses
from redraft_gateway.service import Service, in_turns, outcomes
from redraft_gateway.threads import in_thread, stop_if_abandoned
from redraft_gateway.web.page import HEADERS
from redraft_jobs.access import Caller
from redraft_jobs.batches import Batch, read_results
from redraft_jobs.errors import NotFound
from redraft_jobs.portfolios import StoredPortfolio, read_portfolio, read_portfolios
from redraft_jobs.settings import MEBIBYTE

_ZIP = "application/zip"
_LABEL_SHEET = "labels.xlsx"
_CLASS_FILES = (CLASS_PAGE, CLASS_CSV, CLASS_SLIPS, _LABEL_SHEET)
_TYPES = {
    "html": "text/html",
    "csv": "text/csv",
    "txt": "text/plain",
    "xlsx": "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet",
}

router = APIRouter(
    prefix="/v1/batches/{batch_id}",
    responses=refuses(401, 403, 404, 409, 422, 429, 503),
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


def _class_file(service: Service, caller: Caller, batch: Batch, path: str) -> bytes:
    report = _report(service, batch)
    if path in (CLASS_PAGE, CLASS_SLIPS):
        draw = report.class_page if path == CLASS_PAGE else report.slips
        return _joined(draw(_portfolios(service, batch)))
    pages = read_results(service.ledger, caller, batch.id, 0, partial=False)
    in_order = outcomes(chain.from_iterable(pages))
    if path == _LABEL_SHEET:
        return workbook_bytes(in_order, report.rules)
    return _joined(report.table(in_order))


def _students_file(service: Service, batch: Batch, path: str, teacher: bool) -> bytes:
    folder = SLIPS if path.startswith(SLIPS) else STUDENTS
    is_text = folder == SLIPS and path.endswith(".txt")
    position = position_of(path.removesuffix(".txt") + ".html" if is_text else path, folder)
    if position is None or position >= batch.counts.total:
        return b""
    report = _report(service, batch)
    portfolio = _decoded(read_portfolio(service.ledger, batch.id, position, MOST_PAIRS))
    if is_text:
        outcome = portfolio.pairs[position]
        return b"" if is_erased(outcome) else slip_text(outcome, report.rules).encode()
    if folder == SLIPS:
        return _joined(report.slip(portfolio, position))
    return _joined(report.student_page(portfolio, position, teacher))


def _joined(pieces: Iterable[str]) -> bytes:
    kept = []
    for piece in pieces:
        stop_if_abandoned()
        kept.append(piece)
    return "".join(kept).encode()


@router.get(
    "/report/{path:path}", responses={200: {"content": {kind: {} for kind in _TYPES.values()}}}
)
async def get_report_file(
    service: Gateway,
    caller: AllowedToStream,
    batch_id: str,
    path: str,
    teacher: Annotated[
        bool, Query(description="A student's page also has what is for the teacher alone.")
    ] = False,
) -> Response:
    """`index.html`, `class.csv`, `slips.html`, `labels.xlsx`, or a student's page or slip."""
    batch = await service.finished_batch(caller, batch_id)
    if path in _CLASS_FILES:
        async with service.shares.reports.take(caller):
            content = await in_thread(_class_file, service, caller, batch, path)
    else:
        async with service.shares.reads.take(caller):
            content = await in_thread(_students_file, service, batch, path, teacher)
    if not content:
        raise NotFound("page_not_found", "This report has no such file.")
    media_type = _TYPES[path.rpartition(".")[2]]
    return StreamingResponse(_in_pieces(content), headers=HEADERS, media_type=media_type)


async def _in_pieces(content: bytes) -> AsyncIterator[bytes]:
    """As a stream, a reply keeps its turn until the caller has taken it."""
    for start in range(0, len(content), MEBIBYTE):
        yield content[start : start + MEBIBYTE]


@router.get("/report.zip", responses={200: {"content": {_ZIP: {}}}})
async def get_report(service: Gateway, caller: AllowedToStream, batch_id: str) -> Response:
    """The whole report, to keep or to read offline."""
    batch = await service.finished_batch(caller, batch_id)
    files = _report(service, batch).files(_portfolios(service, batch), named=False)
    pieces = in_turns(service.shares.reports, caller, _zipped(files))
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
