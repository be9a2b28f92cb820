"""What each stage has done since the ledger began, and what a pair costs it now."""

from dataclasses import dataclass, fields

import sqlalchemy as sa

from redraft_core.stage import STAGE_NAMES, StageName
from redraft_jobs.ledger import insert_new
from redraft_jobs.tables import stage_totals

# After so many more pairs, a measurement weighs half.
_HALF_LIFE_PAIRS = 500


@dataclass(frozen=True)
class Totals:
    pairs_done: int = 0
    pairs_failed: int = 0
    leases_lost: int = 0
    recent_seconds: float = 0
    recent_pairs: float = 0

    @property
    def seconds_a_pair(self) -> float | None:
        """Of one worker's time. None until it is measured."""
        return self.recent_seconds / self.recent_pairs if self.recent_seconds else None


def _addition() -> sa.Update:
    fading = sa.bindparam("fading", type_=sa.Double)
    kept: dict[str, sa.ColumnElement[float]] = {column.name: column for column in stage_totals.c}
    kept |= {name: kept[name] * fading for name in ("recent_seconds", "recent_pairs")}
    sums = {name: kept[name] + sa.bindparam(f"added_{name}") for name in _COUNTED}
    return stage_totals.update().where(stage_totals.c.stage == sa.bindparam("of")).values(sums)


_COUNTED = [field.name for field in fields(Totals)]
_ADD = _addition()


def add_totals(db: sa.Connection, stage: StageName, added: Totals) -> None:
    """Goes last in its transaction: all of a stage's workers wait for this one row."""
    terms = {f"added_{name}": getattr(added, name) for name in _COUNTED}
    terms |= {"of": stage, "fading": 0.5 ** (added.recent_pairs / _HALF_LIFE_PAIRS)}
    if not db.execute(_ADD, terms).rowcount:
        db.execute(insert_new(db, stage_totals), {"stage": stage})
        db.execute(_ADD, terms)


def read_totals(db: sa.Connection) -> dict[StageName, Totals]:
    columns = [stage_totals.c[name] for name in _COUNTED]
    rows = db.execute(sa.select(stage_totals.c.stage, *columns))
    found = {stage: Totals(*values) for stage, *values in rows}
    return {stage: found.get(stage, Totals()) for stage in STAGE_NAMES}
