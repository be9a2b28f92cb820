"""Whether this gateway could accept a batch now. However many ask, one probe runs at a time."""

import asyncio
import time

from redraft_gateway.threads import in_thread
from redraft_jobs.errors import Unavailable
from redraft_jobs.ledger import Ledger
from redraft_jobs.outages import FULL, SLOW, outage
from redraft_jobs.roster import Roster, read_roster

PATIENCE_SECONDS = 3.0
# The write may queue behind others. Until it has waited long, the last one speaks for it.
_WRITE_WAIT_SECONDS = 0.2
_WRITE_GAP_SECONDS = 0.05


class Readiness:
    def __init__(self, ledger: Ledger) -> None:
        self._ledger = ledger
        self._reading: asyncio.Task[Roster] | None = None
        self._writing: asyncio.Task[None] | None = None
        self._write_began = 0.0
        self._write_fault: str | None = None

    async def roster(self) -> Roster:
        """Raises `Unavailable`, with the cause, unless the ledger can be read and written."""
        if not self._reading or self._reading.done():
            self._reading = asyncio.create_task(in_thread(self._read))
        reading = self._reading
        await asyncio.wait([reading], timeout=PATIENCE_SECONDS)
        if not reading.done():
            raise self._ledger.noted(outage(SLOW))
        roster = reading.result()
        await self._check_writing()
        return roster

    async def is_ready(self) -> bool:
        try:
            await self.roster()
        except Unavailable:
            return False
        return True

    async def _check_writing(self) -> None:
        is_due = self._write_fault or time.monotonic() > self._write_began + _WRITE_GAP_SECONDS
        if not self._writing or (self._writing.done() and is_due):
            self._write_began = time.monotonic()
            self._writing = asyncio.create_task(in_thread(self._write))
        writing, began = self._writing, self._write_began
        await asyncio.wait([writing], timeout=_WRITE_WAIT_SECONDS)
        if writing.done():
            writing.result()
        elif time.monotonic() > began + PATIENCE_SECONDS:
            raise self._ledger.noted(outage(SLOW))
        if self._write_fault:
            raise outage(self._write_fault)

    def _read(self) -> Roster:
        if self._ledger.file and self._ledger.file.is_nearly_full:
            raise self._ledger.noted(outage(FULL))
        with self._ledger.read() as db:
            return read_roster(db)

    def _write(self) -> None:
        try:
            self._ledger.check_writable()
            self._write_fault = None
        except Unavailable as error:
            self._write_fault = error.message
