"""Everything a tenant can do, free of any transport.

Each call waits for the tenant's turn, stops when it is cancelled, and raises `RedraftError`s.
"""

import asyncio
import math
from collections.abc import AsyncIterator, Callable, Iterable, Iterator
from contextlib import asynccontextmanager, nullcontext
from typing import Any, TypeVar

import msgspec
import structlog

from redraft_core.errors import InputError, RedraftError
from redraft_core.records import Failure, Outcome, Pair, Result, Review
from redraft_core.stage import STAGE_NAMES
from redraft_gateway.readiness import Readiness
from redraft_gateway.shares import Shares
from redraft_gateway.sign_in_links import SignInLinks
from redraft_gateway.stages import StageClient
from redraft_gateway.threads import in_thread, stop_if_abandoned
from redraft_gateway.turns import Turns
from redraft_jobs import batches, erasure, names, reviews, tenants
from redraft_jobs.admission import admit
from redraft_jobs.batches import Batch, BatchPage
from redraft_jobs.broker import open_broker
from redraft_jobs.ledger import STATEMENT_SECONDS, Ledger
from redraft_jobs.names import MatchPage
from redraft_jobs.outages import SLOW, outage
from redraft_jobs.reviews import VersionedReview
from redraft_jobs.settings import MEBIBYTE, Settings
from redraft_jobs.submission import CHUNK_PAIRS, submit_batch

SMALL_BODY_BYTES = MEBIBYTE
# Workers that are woken keep going by themselves, so a large batch need not call for each chunk.
_MOST_ANNOUNCEMENTS = 16

T = TypeVar("T")
# A batch's pairs and its metadata.
Contents = tuple[Iterable[Pair | Failure], dict[str, Any] | None]

logger = structlog.get_logger(__name__)


class Service:
    def __init__(self, ledger: Ledger, settings: Settings) -> None:
        self.ledger = ledger
        self.settings = settings
        self.shares = Shares(settings)
        self.links = SignInLinks()
        self.readiness = Readiness(ledger)
        self._broker = open_broker(settings)
        self._stages = StageClient(ledger, settings)

    async def close(self) -> None:
        await self._stages.close()

    @asynccontextmanager
    async def call(self, key: str | None) -> AsyncIterator[str]:
        """Every call begins here. Yields the key's tenant."""
        tenant = self.links.tenant_of(key) or await self._tenant_of_key(key)
        with self.shares.call(tenant):
            yield tenant

    async def _tenant_of_key(self, key: str | None) -> str:
        try:
            # While the database hangs, calls would queue here for one timeout after another.
            async with asyncio.timeout(STATEMENT_SECONDS), self.shares.key_checks.take(key or ""):
                return await in_thread(tenants.authenticate, self.ledger, key)
        except TimeoutError:
            raise outage(SLOW) from None

    async def analyze(self, tenant: str, pair: Pair, seconds: float | None = None) -> Result:
        """One result at once. The caller takes a turn of `analyses` before it reads `pair`."""
        outcome: Pair | Outcome = admit(pair)
        if isinstance(outcome, Pair):
            outcome = await self._stages.analyze(tenant, outcome, seconds)
        if isinstance(outcome, Failure):
            kind = RedraftError if outcome.error.code == "internal_error" else InputError
            raise kind(outcome.error.code, outcome.error.message)
        return outcome

    @asynccontextmanager
    async def room_for(self, tenant: str, size: int | None) -> AsyncIterator[None]:
        """Held while a submission of so many bytes, or of any size, is in memory."""
        is_small = size is not None and size <= SMALL_BODY_BYTES
        async with nullcontext() if is_small else self.shares.submissions.take(tenant):
            yield

    async def submit(
        self, tenant: str, parse: Callable[[], Contents], idempotency_key: str | None = None
    ) -> Batch:
        """A `Failure`, such as a file that could not be read, keeps its place in the results."""

        def store(ledger: Ledger, tenant: str) -> Batch:
            batch_id = submit_batch(
                ledger, self.settings, tenant, *parse(), idempotency_key, stop_if_abandoned
            )
            batch = batches.get_batch(ledger, tenant, batch_id)
            total = batch.counts.total
            chunks = math.ceil(total / CHUNK_PAIRS)
            self._broker.announce(STAGE_NAMES[0], min(chunks, _MOST_ANNOUNCEMENTS))
            logger.info("batch_accepted", batch_id=batch_id, tenant=tenant, total=total)
            return batch

        return await self._in_turn(self.shares.writes, tenant, store)

    async def batch(self, tenant: str, batch_id: str) -> Batch:
        return await self._in_turn(self.shares.reads, tenant, batches.get_batch, batch_id)

    async def finished_batch(self, tenant: str, batch_id: str) -> Batch:
        return await self._in_turn(self.shares.reads, tenant, batches.finished_batch, batch_id)

    async def batches(self, tenant: str, limit: int, cursor: str | None) -> BatchPage:
        return await self._in_turn(self.shares.reads, tenant, batches.list_batches, limit, cursor)

    async def find_pairs(self, tenant: str, name: str, cursor: str | None) -> MatchPage:
        return await self._in_turn(
            self.shares.reports, tenant, names.find_pairs, name, cursor, stop_if_abandoned
        )

    async def results(
        self, tenant: str, batch_id: str, offset: int = 0, partial: bool = False
    ) -> Iterator[list[bytes]]:
        """Pages of JSON outcomes in input order. Taking a page blocks, so do that in a turn.

        With `partial`, those of an unfinished batch up to the first gap.
        """
        return await self._in_turn(
            self.shares.reads, tenant, batches.read_results, batch_id, offset, partial
        )

    async def review(self, tenant: str, batch_id: str, position: int) -> VersionedReview:
        return await self._in_turn(
            self.shares.reads, tenant, reviews.get_review, batch_id, position
        )

    async def set_review(
        self, tenant: str, batch_id: str, position: int, review: Review, seen: str | None
    ) -> VersionedReview:
        return await self._in_turn(
            self.shares.writes, tenant, reviews.set_review, batch_id, position, review, seen
        )

    async def rename(self, tenant: str, batch_id: str, title: str) -> Batch:
        await self._in_turn(self.shares.writes, tenant, batches.rename_batch, batch_id, title)
        return await self.batch(tenant, batch_id)

    async def cancel(self, tenant: str, batch_id: str) -> Batch:
        await self._in_turn(self.shares.writes, tenant, batches.cancel_batch, batch_id)
        return await self.batch(tenant, batch_id)

    async def delete(self, tenant: str, batch_id: str) -> int:
        """This and the next three return how many pairs they erased. Once begun, they finish."""
        return await self._in_turn(self.shares.writes, tenant, erasure.delete_batch, batch_id)

    async def erase_pair(self, tenant: str, batch_id: str, pair_id: str) -> int:
        return await self._in_turn(
            self.shares.writes, tenant, erasure.erase_pair, batch_id, pair_id
        )

    async def erase_position(self, tenant: str, batch_id: str, position: int) -> int:
        return await self._in_turn(
            self.shares.writes, tenant, erasure.erase_position, batch_id, position
        )

    async def erase_student(self, tenant: str, student_id: str) -> int:
        return await self._in_turn(self.shares.writes, tenant, erasure.erase_student, student_id)

    async def _in_turn(self, turns: Turns, tenant: str, work: Callable[..., T], *rest: Any) -> T:
        async with turns.take(tenant):
            return await in_thread(work, self.ledger, tenant, *rest)


async def in_turns(turns: Turns, tenant: str, pieces: Iterator[T]) -> AsyncIterator[T]:
    """Makes each piece in a turn of its own, and holds none while the piece is sent."""
    while True:
        async with turns.take(tenant):
            piece = await in_thread(lambda: next(pieces, None))
        if piece is None:
            return
        yield piece


def outcomes(records: Iterable[bytes]) -> Iterator[Outcome]:
    for record in records:
        stop_if_abandoned()
        fields = msgspec.json.decode(record)
        kind: Any = Failure if "error" in fields else Result
        yield msgspec.convert(fields, kind)
