"""Prometheus metrics. They name no tenant, so the endpoint needs no key."""

from collections.abc import Iterator
from statistics import fmean

import sqlalchemy as sa
from prometheus_client import CollectorRegistry, Histogram, ProcessCollector
from prometheus_client.core import GaugeMetricFamily, Metric
from prometheus_client.registry import Collector

from redraft_core.stage import STAGE_NAMES
from redraft_jobs.errors import Unavailable
from redraft_jobs.ledger import Ledger
from redraft_jobs.roster import read_roster
from redraft_jobs.tables import Now, chunks, deliveries

_STAGE_GAUGES = {
    "queue_depth": "Pairs waiting for the stage.",
    "queue_oldest_wait_seconds": "How long the oldest of them has waited for it.",
    "running_pairs": "Pairs that the stage's workers hold.",
    "workers": "Live workers of the stage.",
    "worker_utilization": "The share of their time that they spend in the stage, 0 to 1.",
}


class _LedgerCollector(Collector):
    """Reads the ledger at each scrape, so every gateway reports the whole deployment."""

    def __init__(self, ledger: Ledger) -> None:
        self._ledger = ledger

    def collect(self) -> Iterator[Metric]:
        try:
            with self._ledger.read() as db:
                gauges = list(_read_gauges(db))
        except Unavailable:
            gauges = []
        yield GaugeMetricFamily("redraft_ledger_up", "The database answers.", int(bool(gauges)))
        yield from gauges


def _read_gauges(db: sa.Connection) -> Iterator[Metric]:
    waits = chunks.c.leased_until.is_(None)
    load = sa.select(
        sa.func.sum(chunks.c.size).filter(waits),
        Now() - sa.func.min(chunks.c.ready_at).filter(waits),
        sa.func.sum(chunks.c.size).filter(~waits),
    )
    roster = read_roster(db)
    gauges = [
        GaugeMetricFamily(f"redraft_{name}", meaning, labels=["stage"])
        for name, meaning in _STAGE_GAUGES.items()
    ]
    for stage in STAGE_NAMES:
        busy = [replica.utilization for replica in roster.serving(stage)]
        queue = db.execute(load.where(chunks.c.stage == stage)).one()
        for gauge, value in zip(gauges, [*queue, len(busy), fmean(busy or [0])], strict=True):
            gauge.add_metric([stage], value or 0)
    yield from gauges
    unsent = db.scalar(sa.select(sa.func.count()).select_from(deliveries))
    yield GaugeMetricFamily("redraft_webhooks_pending", "Webhooks not yet delivered.", unsent)


class Metrics:
    def __init__(self, ledger: Ledger) -> None:
        self.registry = CollectorRegistry()
        self.registry.register(_LedgerCollector(ledger))
        ProcessCollector(registry=self.registry)
        self.request_seconds = Histogram(
            "redraft_request_seconds",
            "Calls to this gateway, over REST and gRPC.",
            ["call", "status"],
            registry=self.registry,
        )
