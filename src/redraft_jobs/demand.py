"""How many workers each stage needs: the figure that an autoscaler follows."""

import math
import threading
from collections.abc import Mapping
from dataclasses import dataclass

import sqlalchemy as sa

from redraft_core.stage import STAGE_NAMES, StageName
from redraft_jobs.ledger import Ledger, insert_new
from redraft_jobs.roster import read_roster
from redraft_jobs.settings import Settings
from redraft_jobs.tables import Now, chunks, demand
from redraft_jobs.totals import read_totals

NOTE_SECONDS = 1.0
# A stage may have twice the workers that can be kept busy. With no such room, stages that are
# equally slow would each wait for the others to grow.
HEADROOM = 2


@dataclass(frozen=True)
class Load:
    """One stage's. `pairs` and `chunks` have still to pass it, wherever they are now."""

    pairs: int = 0
    chunks: int = 0
    seconds_a_pair: float | None = None
    workers: int = 0
    # In workers: three that are half busy make 1.5.
    busy: float = 0
    busy_with_requests: float = 0

    @property
    def pace(self) -> float:
        """The most pairs a second that it lets through. A first worker is taken to be coming."""
        if not self.pairs:
            return math.inf
        # Until it is measured it may be the slowest, so the other stages wait to see.
        return max(1, self.workers) / self.seconds_a_pair if self.seconds_a_pair else 0


def workers_needed(loads: Mapping[StageName, Load], drain_seconds: float) -> dict[StageName, int]:
    needed = {}
    for stage, load in loads.items():
        slowest_other = min(other.pace for name, other in loads.items() if name != stage)
        pace = min(load.pairs / drain_seconds, HEADROOM * slowest_other)
        for_backlog = min(pace * (load.seconds_a_pair or 0), load.chunks)
        workers = math.ceil(for_backlog + HEADROOM * load.busy_with_requests)
        needed[stage] = max(workers, 1 if load.pairs or load.busy else 0)
    return needed


def read_loads(db: sa.Connection) -> dict[StageName, Load]:
    by_stage = sa.select(chunks.c.stage, sa.func.sum(chunks.c.size), sa.func.count())
    queues = db.execute(by_stage.group_by(chunks.c.stage)).all()
    roster, totals = read_roster(db), read_totals(db)
    loads = {}
    for at, stage in enumerate(STAGE_NAMES):
        ahead = [sizes for name, *sizes in queues if name in STAGE_NAMES[: at + 1]]
        replicas = roster.serving(stage)
        loads[stage] = Load(
            pairs=sum(pairs for pairs, _ in ahead),
            chunks=sum(count for _, count in ahead),
            seconds_a_pair=totals[stage].seconds_a_pair,
            workers=len(replicas),
            busy=sum(replica.utilization for replica in replicas),
            busy_with_requests=sum(replica.request_utilization for replica in replicas),
        )
    return loads


class Demand:
    """Each need is noted in the ledger, and the figure is the greatest of the recent ones.

    So it rises at once, holds while the backlog that raised it drains, and is the same in every
    gateway.
    """

    def __init__(self, ledger: Ledger, settings: Settings) -> None:
        self._ledger = ledger
        self._settings = settings
        self._asked = threading.Event()

    def ask_for_workers(self) -> None:
        """For a single request that found a stage empty: it leaves no chunk to be counted."""
        self._asked.set()

    def note_demand(self) -> None:
        with self._ledger.read() as db:
            needed = workers_needed(read_loads(db), self._settings.drain_seconds)
        if self._asked.is_set():
            self._asked.clear()
            needed = {stage: max(1, workers) for stage, workers in needed.items()}
        if rows := [{"stage": stage, "workers": n} for stage, n in needed.items() if n]:
            with self._ledger.write() as db:
                for row in rows:
                    again = demand.update().filter_by(**row).values(needed_at=Now())
                    if not db.execute(again).rowcount:
                        db.execute(insert_new(db, demand).values(**row, needed_at=Now()))

    def read(self, db: sa.Connection) -> dict[StageName, int]:
        is_recent = demand.c.needed_at > Now() - self._settings.scale_down_seconds
        peaks = sa.select(demand.c.stage, sa.func.max(demand.c.workers)).where(is_recent)
        found = dict(db.execute(peaks.group_by(demand.c.stage)).all())
        return {stage: found.get(stage, 0) for stage in STAGE_NAMES}
