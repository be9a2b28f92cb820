"""One pair through the stages' gRPC servers, each time by the least busy worker that answers."""

import asyncio
import itertools
import time
from contextlib import ExitStack
from dataclasses import dataclass
from typing import Any

import grpc

from redraft_core.records import Outcome, Pair, Result
from redraft_core.stage import STAGE_NAMES, StageName
from redraft_gateway.links import Link
from redraft_gateway.threads import in_thread
from redraft_jobs.demand import Demand
from redraft_jobs.errors import DeadlineExceeded, Unavailable
from redraft_jobs.ledger import Ledger
from redraft_jobs.roster import ROSTER_SECONDS, Roster, read_roster
from redraft_jobs.settings import Settings
from redraft_jobs.tenants import stage_secret
from redraft_jobs.tracing import current_trace
from redraft_jobs.wire import Packed
from redraft_proto.v1.stages_pb2 import StageItem, StageReply, StageRequest

# Long enough for a worker that is being restarted to load its model.
WAIT_FOR_WORKERS_SECONDS = 10
# A worker that is silent for this long, and for longer with a long pair, may be frozen.
SILENCE_SECONDS = 0.5
_SILENCE_SECONDS_A_CHARACTER = 1e-5


@dataclass
class _Errand:
    tenant: str
    pair: Pair
    stage: StageName = STAGE_NAMES[0]

    @property
    def patience(self) -> float:
        characters = len(self.pair.old) + len(self.pair.new)
        return SILENCE_SECONDS + characters * _SILENCE_SECONDS_A_CHARACTER


class StageClient:
    def __init__(self, ledger: Ledger, settings: Settings, demand: Demand) -> None:
        self._ledger = ledger
        self._demand = demand
        self._seconds = settings.analyze_seconds
        self._metadata = (("authorization", f"Bearer {stage_secret(ledger)}"),)
        trusted = settings.stage_tls_cert
        self._credentials = grpc.ssl_channel_credentials(trusted.read_bytes()) if trusted else None
        self._refreshing = asyncio.Lock()
        self._roster = Roster()
        self._roster_expires = 0.0
        self._links: dict[str, Link] = {}
        self._turns = itertools.count()

    async def analyze(self, tenant: str, pair: Pair, seconds: float | None = None) -> Outcome:
        """`seconds` is the caller's own deadline, if it has one."""
        allowed = min(self._seconds, seconds or self._seconds)
        patience = time.monotonic() + min(WAIT_FOR_WORKERS_SECONDS, allowed / 2)
        errand = _Errand(tenant, pair)
        try:
            async with asyncio.timeout(allowed):
                while True:
                    try:
                        return await self._through_stages(errand)
                    except Unavailable as error:
                        self._roster_expires = 0
                        if error.code != "no_workers" or time.monotonic() > patience:
                            raise
                        await asyncio.sleep(0.1)
        except TimeoutError:
            late = f"The {errand.stage} did not answer in time."
            raise DeadlineExceeded("deadline_exceeded", late) from None

    async def close(self) -> None:
        for link in self._links.values():
            await link.channel.close()

    async def _through_stages(self, errand: _Errand) -> Outcome:
        edition = await self._choose_edition()
        item = StageItem(packed=Packed.of(errand.pair).packed)
        done = 0
        while done < len(STAGE_NAMES):
            errand.stage = STAGE_NAMES[done]
            request = StageRequest(edition=edition, item=item, run_on=True, tenant=errand.tenant)
            reply = await self._ask(errand, request)
            item, done = reply.item, done + reply.stages_run
        return Packed(item.failed, item.packed).unpack(Result)

    async def _ask(self, errand: _Errand, request: StageRequest) -> StageReply:
        """If a worker stays silent a second is asked too, and the first answer counts.

        No third is, and none after a worker dies: a pair that ends its worker would end them all.
        """
        untried = [r.address for r in self._roster.serving(errand.stage, request.edition)]
        calls: dict[asyncio.Task[StageReply], Link] = {}
        metadata = self._metadata + current_trace().headers
        with ExitStack() as until_answered:
            while calls or untried:
                silent = [each for each in calls.values() if each.silent_seconds > errand.patience]
                for link in silent:
                    link.shun()
                if untried and len(calls) == len(silent) < 2:
                    address = min(untried, key=lambda each: self._link(each).rank)
                    untried.remove(address)
                    link = self._link(address)
                    until_answered.enter_context(link.in_use())
                    call = asyncio.create_task(link.run(errand.stage, request, metadata))
                    until_answered.callback(_drop, call)
                    calls[call] = link
                ended, _ = await asyncio.wait(
                    calls, timeout=SILENCE_SECONDS / 4, return_when=asyncio.FIRST_COMPLETED
                )
                for call in ended:
                    del calls[call]
                    try:
                        return call.result()
                    except grpc.RpcError as error:
                        self._roster_expires = 0
                        if not (calls or _was_never_run(error)):
                            lost = f"The {errand.stage}'s worker failed during this request."
                            raise Unavailable("worker_lost", lost) from None
        raise Unavailable("no_workers", f"No worker of the {errand.stage} can be reached.")

    async def _choose_edition(self) -> str:
        """One for the whole pair."""
        async with self._refreshing:
            if time.monotonic() > self._roster_expires or not self._roster.complete_editions:
                self._roster = await in_thread(self._read_roster)
                self._roster_expires = time.monotonic() + ROSTER_SECONDS
                for address in self._links.keys() - {r.address for r in self._roster.replicas}:
                    if not self._links[address].calls:
                        await self._links.pop(address).channel.close()
        if editions := self._roster.complete_editions:
            return editions[next(self._turns) % len(editions)]
        self._demand.ask_for_workers()
        absent = [stage for stage in STAGE_NAMES if not self._roster.serving(stage)]
        raise Unavailable(
            "no_workers",
            f"No worker is running for: {', '.join(absent)}."
            if absent
            else "The stages' workers hold different models or releases.",
        )

    def _read_roster(self) -> Roster:
        with self._ledger.read() as db:
            return read_roster(db)

    def _link(self, address: str) -> Link:
        if address not in self._links:
            self._links[address] = Link(address, self._credentials)
        return self._links[address]


def _drop(call: asyncio.Task[StageReply]) -> None:
    if not call.cancel() and not call.cancelled():
        call.exception()


def _was_never_run(error: Any) -> bool:
    never_sent = (error.details() or "").startswith(("failed to connect", "connections to all"))
    return never_sent or error.code() == grpc.StatusCode.FAILED_PRECONDITION
