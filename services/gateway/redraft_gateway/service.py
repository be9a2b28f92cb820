"""Everything a tenant can do, free of any transport. All calls block, and raise `RedraftError`s."""

import math
from collections.abc import Iterable, Iterator
from typing import Any

import msgspec
import structlog

from redraft_core.errors import InputError, RedraftError
from redraft_core.records import Failure, Outcome, Pair, Result
from redraft_core.stage import STAGE_NAMES
from redraft_gateway.stages import StageClient
from redraft_jobs import batches, erasure, tenants
from redraft_jobs.admission import admit
from redraft_jobs.batches import Batch, BatchPage
from redraft_jobs.broker import open_broker
from redraft_jobs.ledger import Ledger
from redraft_jobs.settings import Settings
from redraft_jobs.submission import CHUNK_PAIRS, submit_batch

# Workers that are woken keep going by themselves, so a large batch need not call for each chunk.
_MOST_ANNOUNCEMENTS = 16

logger = structlog.get_logger(__name__)


class Service:
    def __init__(self, ledger: Ledger, settings: Settings) -> None:
        self.ledger = ledger
        self.settings = settings
        self._broker = open_broker(settings)
        self._stages = StageClient(ledger, settings)

    def close(self) -> None:
        self._stages.close()

    def authenticate(self, key: str | None) -> str:
        """The key's tenant."""
        return tenants.authenticate(self.ledger, key)

    def analyze(self, pair: Pair, seconds: float | None = None) -> Result:
        """One result at once. Nothing is stored."""
        admitted = admit(pair)
        outcome = self._stages.analyze(pair, seconds) if isinstance(admitted, Pair) else admitted
        if isinstance(outcome, Failure):
            kind = RedraftError if outcome.error.code == "internal_error" else InputError
            raise kind(outcome.error.code, outcome.error.message)
        return outcome

    def submit(
        self,
        tenant: str,
        pairs: Iterable[Pair | Failure],
        metadata: dict[str, Any] | None = None,
        idempotency_key: str | None = None,
    ) -> Batch:
        """A `Failure`, such as a file that could not be read, keeps its place in the results."""
        batch_id = submit_batch(
            self.ledger, self.settings, tenant, pairs, metadata, idempotency_key
        )
        batch = self.batch(tenant, batch_id)
        chunks = math.ceil(batch.counts.total / CHUNK_PAIRS)
        self._broker.announce(STAGE_NAMES[0], min(chunks, _MOST_ANNOUNCEMENTS))
        logger.info("batch_accepted", batch_id=batch_id, tenant=tenant, total=batch.counts.total)
        return batch

    def batch(self, tenant: str, batch_id: str) -> Batch:
        return batches.get_batch(self.ledger, tenant, batch_id, self.settings.retention_days)

    def batches(
        self, tenant: str, limit: int = batches.DEFAULT_PAGE, cursor: str | None = None
    ) -> BatchPage:
        return batches.list_batches(
            self.ledger, tenant, limit, cursor, self.settings.retention_days
        )

    def result_lines(
        self, tenant: str, batch_id: str, offset: int = 0, partial: bool = False
    ) -> Iterator[bytes]:
        """The outcomes as JSON Lines, several lines a piece."""
        pages = batches.read_results(self.ledger, tenant, batch_id, offset, partial)
        return map(_lines, pages)

    def outcomes(
        self, tenant: str, batch_id: str, offset: int = 0, partial: bool = False
    ) -> Iterator[Outcome]:
        """In input order. With `partial`, those of an unfinished batch up to the first gap."""
        pages = batches.read_results(self.ledger, tenant, batch_id, offset, partial)
        return (_outcome(record) for page in pages for record in page)

    def cancel(self, tenant: str, batch_id: str) -> Batch:
        batches.cancel_batch(self.ledger, tenant, batch_id)
        return self.batch(tenant, batch_id)

    def delete(self, tenant: str, batch_id: str) -> int:
        """This and the next two return how many pairs they erased."""
        return erasure.delete_batch(self.ledger, tenant, batch_id)

    def erase_pair(self, tenant: str, batch_id: str, pair_id: str) -> int:
        return erasure.erase_pair(self.ledger, tenant, batch_id, pair_id)

    def erase_student(self, tenant: str, student_id: str) -> int:
        return erasure.erase_student(self.ledger, tenant, student_id)


def _lines(records: list[bytes]) -> bytes:
    lines = b"\n".join([*records, b""])
    # JSON allows these bare, but many readers would take them for the end of a line.
    for character in "\x85\u2028\u2029":
        lines = lines.replace(character.encode(), b"\\u%04x" % ord(character))
    return lines


def _outcome(record: bytes) -> Outcome:
    fields = msgspec.json.decode(record)
    return (
        msgspec.convert(fields, Failure) if "error" in fields else msgspec.convert(fields, Result)
    )
