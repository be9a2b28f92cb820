"""The order in which chunks are served: tenants alternate, and within a tenant its teachers do."""

from collections import Counter

import sqlalchemy as sa

from redraft_core.stage import STAGE_NAMES
from redraft_jobs.batches import UNFINISHED
from redraft_jobs.tables import batches, chunks, tenants

_GIVE_TURN = chunks.update().where(chunks.c.id == sa.bindparam("chunk"))


def first_turn(db: sa.Connection, tenant: str) -> int:
    """Fair queueing: a tenant starts behind its own chunks, or else at the front of everyone's.

    Each further chunk takes the next turn, so busy tenants alternate.
    """
    own_last = db.scalar(sa.select(sa.func.max(chunks.c.turn)).where(chunks.c.tenant == tenant))
    if own_last is not None:
        return own_last + 1
    fronts = (
        db.scalar(sa.select(sa.func.min(chunks.c.turn)).where(chunks.c.stage == stage))
        for stage in STAGE_NAMES
    )
    front = min((turn for turn in fronts if turn is not None), default=0)
    # Nobody gets the front turn twice, or a stream of small batches could hold up a large one.
    had = db.scalar(sa.select(tenants.c.last_turn).where(tenants.c.name == tenant))
    return front if had is None or had < front else front + 1


def alternate_teachers(db: sa.Connection, tenant: str) -> None:
    """Deals the turns of a tenant's waiting chunks anew, one to each teacher in each round.

    They are the same turns, so having many teachers gains a tenant nothing over another.
    """
    unfinished = (batches.c.tenant == tenant) & UNFINISHED
    if len(db.execute(sa.select(batches.c.teacher).where(unfinished).distinct()).all()) < 2:
        return
    waiting = db.execute(
        sa.select(chunks.c.id, chunks.c.turn, batches.c.teacher)
        .join(batches)
        .where(unfinished, chunks.c.stage == STAGE_NAMES[0], chunks.c.leased_until.is_(None))
        .order_by(chunks.c.turn, chunks.c.id)
        .with_for_update(of=chunks, skip_locked=True)
    ).all()
    counted: Counter[str | None] = Counter()
    rounds = {}
    for chunk in waiting:
        counted[chunk.teacher] += 1
        rounds[chunk.id] = counted[chunk.teacher]
    dealt = zip(sorted(waiting, key=lambda chunk: rounds[chunk.id]), waiting, strict=True)
    if moved := [{"chunk": new.id, "turn": old.turn} for new, old in dealt if new.turn != old.turn]:
        db.execute(_GIVE_TURN, moved)
