"""Which workers are alive, where they listen and which model they hold."""

import os
import secrets
import socket
from collections.abc import Iterable
from dataclasses import asdict, dataclass, fields
from importlib.metadata import version

import sqlalchemy as sa

from redraft_core.stage import STAGE_NAMES, Stage, StageName
from redraft_jobs.tables import Now, workers

RELEASE = version("redraft")
# How long a gateway goes by the roster that it has read.
ROSTER_SECONDS = 1.0


def edition_of(stage: Stage) -> str:
    """Stages fit together only if both their model and their code do."""
    return f"{stage.model} redraft/{RELEASE}"


@dataclass(frozen=True)
class Replica:
    """One stage in one worker."""

    id: str
    stage: StageName
    edition: str
    address: str
    capacity: int
    utilization: float = 0.0
    request_utilization: float = 0.0

    @property
    def pid(self) -> int:
        return int(self.id.split(":")[1])


def new_worker_id() -> str:
    return f"{socket.gethostname()}:{os.getpid()}:{secrets.token_hex(3)}"


@dataclass(frozen=True)
class Roster:
    replicas: tuple[Replica, ...] = ()

    def serving(self, stage: StageName, edition: str | None = None) -> list[Replica]:
        return [r for r in self.replicas if r.stage == stage and edition in (None, r.edition)]

    @property
    def complete_editions(self) -> list[str]:
        """The editions that have a worker for every stage."""
        editions = sorted({replica.edition for replica in self.replicas})
        return [e for e in editions if all(self.serving(stage, e) for stage in STAGE_NAMES)]

    def may_start(self, edition: str) -> bool:
        """An aligner holds back while its output would wait and another's would not."""
        complete = self.complete_editions
        return edition in complete or not complete

    @property
    def window(self) -> int:
        """How many chunks may be past the aligner: one in each worker's hands and one waiting."""
        return 2 + 2 * sum(r.capacity for r in self.replicas if r.stage != STAGE_NAMES[0])


def read_roster(db: sa.Connection) -> Roster:
    columns = [workers.c[field.name] for field in fields(Replica)]
    alive = sa.select(*columns).where(workers.c.alive_until > Now()).order_by(workers.c.id)
    return Roster(tuple(Replica(*row) for row in db.execute(alive)))


def check_in(db: sa.Connection, replicas: Iterable[Replica], seconds: float) -> None:
    for replica in replicas:
        mine = (workers.c.id == replica.id) & (workers.c.stage == replica.stage)
        row = {**asdict(replica), "alive_until": Now() + seconds}
        if not db.execute(workers.update().where(mine).values(row)).rowcount:
            db.execute(workers.insert().values(row))


def check_out(db: sa.Connection, worker_id: str) -> None:
    """Also forgets workers that died long ago."""
    gone = (workers.c.id == worker_id) | (workers.c.alive_until < Now() - 3600)
    db.execute(workers.delete().where(gone))
