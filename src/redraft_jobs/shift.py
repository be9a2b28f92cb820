"""A worker's loop over the ledger: claim, run, commit."""

import math
import threading
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, contextmanager
from dataclasses import asdict
from itertools import islice

import structlog
import tenacity

from redraft_core.errors import SetupError
from redraft_core.stage import STAGE_NAMES, Stage, StageName
from redraft_jobs import claims
from redraft_jobs.broker import Broker
from redraft_jobs.chunk_tasks import ChunkReport
from redraft_jobs.claims import Claim
from redraft_jobs.errors import Unavailable
from redraft_jobs.gatherer import Gatherer
from redraft_jobs.ledger import Ledger
from redraft_jobs.periodic import surviving
from redraft_jobs.roster import Replica, Roster
from redraft_jobs.submission import CHUNK_PAIRS
from redraft_jobs.tracing import common_trace, tracing

logger = structlog.get_logger(__name__)


def chunks_a_call(stage: Stage) -> int:
    return math.ceil(stage.batch_size / CHUNK_PAIRS)


def claims_at_once(stages: Sequence[Stage]) -> int:
    """A GPU is kept busy by three: while one is read or committed, the others are in the stage.

    A CPU gains nothing from a second, which would only hold a chunk out of the fair order.
    """
    return 3 if any(stage.batch_size > 1 for stage in stages) else 1


class Shift:
    def __init__(
        self,
        ledger: Ledger,
        broker: Broker,
        posts: Sequence[tuple[Stage, Replica]],
        gatherer: Gatherer,
        lease_seconds: float,
    ) -> None:
        self.roster = Roster()
        self._ledger = ledger
        self._broker = broker
        # Later stages first: finishing a chunk comes before starting one.
        self._posts = sorted(posts, key=lambda post: -STAGE_NAMES.index(post[0].name))
        self._gatherer = gatherer
        self._lease_seconds = lease_seconds
        at_once = claims_at_once([stage for stage, _ in posts])
        # A claim gives up its place when it is nearly done, so that a caller which has finished
        # its part need not idle through the other's last pairs.
        self._places = threading.Semaphore(at_once)
        self._lanes = max(at_once, gatherer.callers)
        self._claiming = threading.Lock()
        self._held: set[Claim] = set()
        self._warm: set[StageName] = set()
        self._called = threading.Event()
        self._ending = threading.Event()
        self._patiently = tenacity.Retrying(
            retry=tenacity.retry_if_exception_type(Unavailable),
            stop=tenacity.stop_when_event_set(self._ending),
            wait=tenacity.wait_random(0.2, 1),
            reraise=True,
        )

    @property
    def held(self) -> list[Claim]:
        return list(self._held)

    @contextmanager
    def working(self, stop: Callable[[], None]) -> Iterator[None]:
        """Works until the block ends, then finishes the chunks in hand."""
        stages = [stage.name for stage, _ in self._posts]
        lanes = [threading.Thread(target=self._lane, name="lane") for _ in range(self._lanes)]
        with self._broker.consuming(stages, self._called.set, stop):
            for lane in lanes:
                lane.start()
            try:
                yield
            finally:
                self._ending.set()
                self._called.set()
                for lane in lanes:
                    lane.join()

    def _lane(self) -> None:
        while not self._ending.is_set():
            worked = False
            with ExitStack() as place, surviving("work"):
                place.enter_context(self._places)
                self._called.clear()
                worked = any(self._work(*post, place.close) for post in self._posts)
            if not worked and not self._ending.is_set():
                self._called.wait(self._broker.poll_seconds)

    def _work(self, stage: Stage, replica: Replica, make_room: Callable[[], None]) -> bool:
        with self._claiming:
            if self._ending.is_set() or any(claim.crashes for claim in self.held):
                return False
            most, alone = chunks_a_call(stage), not self._held
            taken = claims.claim(
                self._ledger, replica, self.roster, most, self._lease_seconds, alone
            )
            self._held.update(taken)
        if not taken:
            return False
        try:
            with ExitStack() as shown:
                reports = [shown.enter_context(self._broker.showing(claim)) for claim in taken]
                self._process(stage, taken, reports, make_room)
        except SetupError:
            for claim in taken:
                claims.release(self._ledger, claim)
            return False
        finally:
            # After any other failure the leases run out, and the chunks count as crashed.
            self._held.difference_update(taken)
        # A finished chunk makes room in the window for the aligner's next.
        following = claims.NEXT_STAGE.get(stage.name, STAGE_NAMES[0])
        if not claims.all_are_busy(self._ledger, self.roster, following):
            self._broker.announce(following, len(taken))
        return True

    def _process(
        self,
        stage: Stage,
        taken: list[Claim],
        reports: list[ChunkReport],
        make_room: Callable[[], None],
    ) -> None:
        inputs = [
            self._patiently(claims.read_items, self._ledger, claim, stage.takes) for claim in taken
        ]
        gathered = [item for items in inputs for item in items.values()]
        # A stage's first call also loads and compiles, which is no part of a pair's cost.
        is_timed = stage.name in self._warm and bool(gathered)
        with tracing(common_trace(claim.trace for claim in taken)):
            made, seconds = self._gatherer.run(stage, gathered, make_room)
        self._warm.add(stage.name)
        seconds_a_pair = seconds / len(gathered) if is_timed else 0
        remaining = iter(made)
        for claim, items, report in zip(taken, inputs, reports, strict=True):
            outputs = dict(zip(items, islice(remaining, len(items)), strict=True))
            work = claims.tally(items.values(), outputs.values(), seconds_a_pair * len(items))
            with tracing(claim.trace):
                report.kept = self._patiently(claims.commit, self._ledger, claim, outputs, work)
                report.pairs, report.failed = len(items), work.pairs_failed
                logger.info("chunk_done", **claim.described, **asdict(report))
