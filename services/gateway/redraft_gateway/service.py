"""Everything a caller can do, free of any transport.

Each call waits for the tenant's turn, stops when it is cancelled, and raises `RedraftError`s.
"""

import asyncio
import math
from collections.abc import AsyncIterator, Callable, Iterable, Iterator, Sequence
from contextlib import asynccontextmanager, nullcontext, suppress
from typing import Any, TypeVar
from urllib.parse import unquote

import structlog

from redraft_core.decoding import outcome_from_json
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
from redraft_jobs.access import Caller, authorize
from redraft_jobs.admission import admit
from redraft_jobs.batches import Batch, BatchFilter, BatchPage
from redraft_jobs.broker import open_broker
from redraft_jobs.demand import Demand
from redraft_jobs.ledger import STATEMENT_SECONDS, Ledger
from redraft_jobs.names import MatchPage
from redraft_jobs.outages import SLOW, outage
from redraft_jobs.reviews import VersionedReview
from redraft_jobs.settings import MEBIBYTE, Settings
from redraft_jobs.submission import CHUNK_PAIRS, Submission, submit_batch

SMALL_BODY_BYTES = MEBIBYTE
TEACHER_HEADER = "redraft-teacher"
# Workers that are woken keep going by themselves, so a large batch need not call for each chunk.
_MOST_ANNOUNCEMENTS = 16

T = TypeVar("T")

logger = structlog.get_logger(__name__)


class Service:
    def __init__(self, ledger: Ledger, settings: Settings) -> None:
        self.ledger = ledger
        self.settings = settings
        self.shares = Shares(settings)
        self.links = SignInLinks()
        self.readiness = Readiness(ledger)
        self.demand = Demand(ledger, settings)
        self._broker = open_broker(settings)
        self._stages = StageClient(ledger, settings, self.demand)

    async def close(self) -> None:
        await self._stages.close()

    @asynccontextmanager
    async def call(
        self, operation: str, key: str | None, teacher_headers: Sequence[str]
    ) -> AsyncIterator[Caller]:
        """Every call begins here. Yields who it is done as, if it is allowed."""
        holder = self.links.holder_of(key) or await self._holder_of_key(key)
        caller = authorize(holder, operation, _teacher_in(teacher_headers))
        with self.shares.call(caller):
            yield caller

    async def _holder_of_key(self, key: str | None) -> Caller:
        try:
            # While the database hangs, calls would queue here for one timeout after another.
            async with asyncio.timeout(STATEMENT_SECONDS), self.shares.key_checks.take(key or ""):
                return await in_thread(tenants.authenticate, self.ledger, key)
        except TimeoutError:
            raise outage(SLOW) from None

    async def analyze(self, caller: Caller, pair: Pair, seconds: float | None = None) -> Result:
        """One result at once. The caller takes a turn of `analyses` before it reads `pair`."""
        outcome: Pair | Outcome = admit(pair)
        if isinstance(outcome, Pair):
            outcome = await self._stages.analyze(caller.tenant, outcome, seconds)
        if isinstance(outcome, Failure):
            kind = RedraftError if outcome.error.code == "internal_error" else InputError
            raise kind(outcome.error.code, outcome.error.message)
        return outcome

    @asynccontextmanager
    async def room_for(self, caller: Caller, size: int | None) -> AsyncIterator[None]:
        """Held while a submission of so many bytes, or of any size, is in memory."""
        is_small = size is not None and size <= SMALL_BODY_BYTES
        async with nullcontext() if is_small else self.shares.submissions.take(caller):
            yield

    async def submit(
        self, caller: Caller, parse: Callable[[], Submission], idempotency_key: str | None = None
    ) -> Batch:
        def store(ledger: Ledger, caller: Caller) -> Batch:
            batch_id = submit_batch(
                ledger, self.settings, caller, parse(), idempotency_key, stop_if_abandoned
            )
            batch = batches.get_batch(ledger, caller, batch_id)
            total = batch.counts.total
            chunks = math.ceil(total / CHUNK_PAIRS)
            self._broker.announce(STAGE_NAMES[0], min(chunks, _MOST_ANNOUNCEMENTS))
            logger.info("batch_accepted", batch_id=batch_id, tenant=caller.tenant, total=total)
            return batch

        return await self._in_turn(self.shares.writes, caller, store)

    async def batch(self, caller: Caller, batch_id: str) -> Batch:
        return await self._in_turn(self.shares.reads, caller, batches.get_batch, batch_id)

    async def finished_batch(self, caller: Caller, batch_id: str) -> Batch:
        return await self._in_turn(self.shares.reads, caller, batches.finished_batch, batch_id)

    async def batches(
        self, caller: Caller, wanted: BatchFilter, limit: int, cursor: str | None
    ) -> BatchPage:
        return await self._in_turn(
            self.shares.reads, caller, batches.list_batches, wanted, limit, cursor
        )

    async def find_pairs(self, caller: Caller, name: str, cursor: str | None) -> MatchPage:
        return await self._in_turn(
            self.shares.reports, caller, names.find_pairs, name, cursor, stop_if_abandoned
        )

    async def results(
        self, caller: Caller, batch_id: str, offset: int = 0, partial: bool = False
    ) -> Iterator[list[bytes]]:
        """Pages of JSON outcomes in input order. Taking a page blocks, so do that in a turn.

        With `partial`, those of an unfinished batch up to the first gap.
        """
        return await self._in_turn(
            self.shares.reads, caller, batches.read_results, batch_id, offset, partial
        )

    async def review(self, caller: Caller, batch_id: str, position: int) -> VersionedReview:
        return await self._in_turn(
            self.shares.reads, caller, reviews.get_review, batch_id, position
        )

    async def set_review(
        self, caller: Caller, batch_id: str, position: int, review: Review, seen: str | None
    ) -> VersionedReview:
        return await self._in_turn(
            self.shares.writes, caller, reviews.set_review, batch_id, position, review, seen
        )

    async def rename(self, caller: Caller, batch_id: str, title: str) -> Batch:
        await self._in_turn(self.shares.writes, caller, batches.rename_batch, batch_id, title)
        return await self.batch(caller, batch_id)

    async def cancel(self, caller: Caller, batch_id: str) -> Batch:
        await self._in_turn(self.shares.writes, caller, batches.cancel_batch, batch_id)
        return await self.batch(caller, batch_id)

    async def delete(self, caller: Caller, batch_id: str) -> int:
        """This and the next three return how many pairs they erased. Once begun, they finish."""
        return await self._in_turn(self.shares.writes, caller, erasure.delete_batch, batch_id)

    async def erase_pair(self, caller: Caller, batch_id: str, pair_id: str) -> int:
        return await self._in_turn(
            self.shares.writes, caller, erasure.erase_pair, batch_id, pair_id
        )

    async def erase_position(self, caller: Caller, batch_id: str, position: int) -> int:
        return await self._in_turn(
            self.shares.writes, caller, erasure.erase_position, batch_id, position
        )

    async def erase_student(self, caller: Caller, student_id: str) -> int:
        return await self._in_turn(self.shares.writes, caller, erasure.erase_student, student_id)

    async def _in_turn(self, turns: Turns, caller: Caller, work: Callable[..., T], *rest: Any) -> T:
        async with turns.take(caller):
            return await in_thread(work, self.ledger, caller, *rest)


def _teacher_in(headers: Sequence[str]) -> str | None:
    """A header in doubt is refused: passing over it would show the caller every teacher's work."""
    if not headers:
        return None
    with suppress(UnicodeError):
        if len(headers) == 1 and headers[0].isascii():
            return unquote(headers[0], errors="strict")
    raise InputError("bad_teacher", "Send Redraft-Teacher once, as percent-encoded UTF-8.")


async def in_turns(turns: Turns, caller: Caller, pieces: Iterator[T]) -> AsyncIterator[T]:
    """Makes each piece in a turn of its own, and holds none while the piece is sent."""
    while True:
        async with turns.take(caller):
            piece = await in_thread(lambda: next(pieces, None))
        if piece is None:
            return
        yield piece


def outcomes(records: Iterable[bytes]) -> Iterator[Outcome]:
    for record in records:
        stop_if_abandoned()
        yield outcome_from_json(record)
