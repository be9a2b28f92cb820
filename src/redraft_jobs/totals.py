"""What each stage has done since the ledger began, and what a pair costs it now."""

from dataclasses import asdict, dataclass, fields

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


def add_totals(db: sa.Connection, stage: StageName, added: Totals) -> None:
    """Goes last in its transaction: all of a stage's workers wait for this one row."""
    fading = 0.5 ** (added.recent_pairs / _HALF_LIFE_PAIRS)
    kept: dict[str, sa.ColumnElement[float]] = {column.name: column for column in stage_totals.c}
    kept |= {name: kept[name] * fading for name in ("recent_seconds", "recent_pairs")}
    sums = {name: kept[name] + amount for name, amount in asdict(added).items()}
    addition = stage_totals.update().filter_by(stage=stage).values(sums)
    if not db.execute(addition).rowcount:
        db.execute(insert_new(db, stage_totals), {"stage": stage})
        db.execute(addition)


def read_totals(db: sa.Connection) -> dict[StageName, Totals]:
    columns = [stage_totals.c[field.name] for field in fields(Totals)]
    rows = db.execute(sa.select(stage_totals.c.stage, *columns))
    found = {stage: Totals(*values) for stage, *values in rows}
    return {stage: found.get(stage, Totals()) for stage in STAGE_NAMES}
