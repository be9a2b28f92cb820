"""A worker's loop over the ledger: claim, run, commit."""

import math
import threading
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from itertools import islice
from typing import Any

import structlog
import tenacity

from redraft_core.errors import SetupError
from redraft_core.stage import STAGE_NAMES, Stage
from redraft_jobs import claims
from redraft_jobs.broker import Broker
from redraft_jobs.claims import Claim
from redraft_jobs.errors import Unavailable
from redraft_jobs.ledger import Ledger
from redraft_jobs.periodic import surviving
from redraft_jobs.roster import Replica, Roster
from redraft_jobs.submission import CHUNK_PAIRS

logger = structlog.get_logger(__name__)


def chunks_a_call(stage: Stage) -> int:
    return math.ceil(stage.batch_size / CHUNK_PAIRS)


def lanes_for(stages: Sequence[Stage]) -> int:
    """A GPU is kept busy by three lanes: while one reads or commits, the others are in the stage.

    A CPU gains nothing from a second lane, which would only hold a chunk out of the fair order.
    """
    return 3 if any(stage.batch_size > 1 for stage in stages) else 1


class Shift:
    def __init__(
        self,
        ledger: Ledger,
        broker: Broker,
        posts: Sequence[tuple[Stage, Replica]],
        run: Callable[[Stage, Sequence[Any]], list[Any]],
        lease_seconds: float,
    ) -> None:
        self.roster = Roster()
        self._ledger = ledger
        self._broker = broker
        # Later stages first: finishing a chunk comes before starting one.
        self._posts = sorted(posts, key=lambda post: -STAGE_NAMES.index(post[0].name))
        self._run = run
        self._lease_seconds = lease_seconds
        self._lanes = lanes_for([stage for stage, _ in posts])
        self._claiming = threading.Lock()
        self._held: set[Claim] = set()
        self._called = threading.Event()
        self._round_ended = threading.Event()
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
    def working(self) -> Iterator[None]:
        """Works until the block ends, then finishes the chunks in hand."""
        lanes = [threading.Thread(target=self._lane, name="lane") for _ in range(self._lanes)]
        for lane in lanes:
            lane.start()
        try:
            self._broker.consume([stage.name for stage, _ in self._posts], self._answer_call)
            yield
        finally:
            self._ending.set()
            self._called.set()
            for lane in lanes:
                lane.join()

    def _answer_call(self) -> None:
        """Lasts as long as the chunk, which leaves the next task to a worker that is free."""
        self._round_ended.clear()
        self._called.set()
        if self._lanes == 1:
            self._round_ended.wait()

    def _lane(self) -> None:
        while not self._ending.is_set():
            self._called.clear()
            worked = False
            with surviving("work"):
                worked = any(self._work(*post) for post in self._posts)
            self._round_ended.set()
            if not worked and not self._ending.is_set():
                self._called.wait(self._broker.poll_seconds)

    def _work(self, stage: Stage, replica: Replica) -> bool:
        with self._claiming:
            if any(claim.crashes for claim in self.held):
                return False
            most, alone = chunks_a_call(stage), not self._held
            taken = claims.claim(
                self._ledger, replica, self.roster, most, self._lease_seconds, alone
            )
            self._held.update(taken)
        try:
            self._process(stage, taken)
        except SetupError:
            for claim in taken:
                claims.release(self._ledger, claim)
            return False
        finally:
            # After any other failure the leases run out, and the chunks count as crashed.
            self._held.difference_update(taken)
        return bool(taken)

    def _process(self, stage: Stage, taken: list[Claim]) -> None:
        inputs = [
            self._patiently(claims.read_items, self._ledger, claim, stage.takes) for claim in taken
        ]
        outputs = iter(self._run(stage, [item for items in inputs for item in items.values()]))
        for claim, items in zip(taken, inputs, strict=True):
            made = dict(zip(items, islice(outputs, len(items)), strict=True))
            kept = self._patiently(claims.commit, self._ledger, claim, made)
            logger.debug("chunk_done", batch_id=claim.batch_id, stage=stage.name, kept=kept)
            # A finished chunk makes room in the window for the aligner's next.
            self._broker.announce(claims.NEXT_STAGE.get(stage.name, STAGE_NAMES[0]))
