"""Prometheus metrics. They name no tenant, so the endpoint needs no key."""

from collections.abc import Iterator

import sqlalchemy as sa
from prometheus_client import CollectorRegistry, Histogram, ProcessCollector
from prometheus_client.core import CounterMetricFamily, GaugeMetricFamily, Metric
from prometheus_client.registry import Collector

from redraft_core.stage import STAGE_NAMES
from redraft_jobs.demand import Demand, read_loads
from redraft_jobs.errors import Unavailable
from redraft_jobs.ledger import Ledger
from redraft_jobs.tables import Now, chunks, deliveries
from redraft_jobs.totals import read_totals

_STAGE_GAUGES = {
    "queue_depth": "Pairs waiting for the stage.",
    "queue_oldest_wait_seconds": "How long the oldest of them has waited for it.",
    "running_pairs": "Pairs that the stage's workers hold.",
    "workers": "Live workers of the stage.",
    "worker_utilization": "The share of their time that they spend in the stage, 0 to 1.",
    "backlog_pairs": "Pairs that have still to pass the stage, wherever they are now.",
    "pair_seconds": "One worker's time for a pair, lately. Absent until it is measured.",
    "workers_needed": "How many workers the stage should have.",
}
_STAGE_COUNTERS = {
    "pairs_done": "Pairs of batches that have passed the stage.",
    "pairs_failed": "Pairs of batches that the stage has failed.",
    "leases_lost": "Chunks taken back from the stage's workers, which had died or hung.",
}
_SHARED = "Every gateway reports the whole deployment: take the max, not the sum."


class _LedgerCollector(Collector):
    """Reads the ledger at each scrape, so no figure depends on which gateway is asked."""

    def __init__(self, ledger: Ledger, demand: Demand) -> None:
        self._ledger = ledger
        self._demand = demand

    def collect(self) -> Iterator[Metric]:
        try:
            with self._ledger.read() as db:
                metrics = [*self._gauges(db), *_counters(db)]
        except Unavailable:
            # Absent and not zero, so that an autoscaler leaves the workers as they are.
            metrics = []
        yield GaugeMetricFamily("redraft_ledger_up", "The database answers.", int(bool(metrics)))
        yield from metrics

    def _gauges(self, db: sa.Connection) -> Iterator[Metric]:
        waits = chunks.c.leased_until.is_(None)
        queue = sa.select(
            sa.func.sum(chunks.c.size).filter(waits).label("queue_depth"),
            (Now() - sa.func.min(chunks.c.ready_at).filter(waits)).label(
                "queue_oldest_wait_seconds"
            ),
            sa.func.sum(chunks.c.size).filter(~waits).label("running_pairs"),
        )
        gauges = {
            name: GaugeMetricFamily(f"redraft_{name}", f"{meaning} {_SHARED}", labels=["stage"])
            for name, meaning in _STAGE_GAUGES.items()
        }
        needed = self._demand.read(db)
        for stage, load in read_loads(db).items():
            values = db.execute(queue.where(chunks.c.stage == stage)).one()._asdict() | {
                "workers": load.workers,
                "worker_utilization": load.busy / max(1, load.workers),
                "backlog_pairs": load.pairs,
                "workers_needed": needed[stage],
            }
            if load.seconds_a_pair:
                values["pair_seconds"] = load.seconds_a_pair
            for name, value in values.items():
                gauges[name].add_metric([stage], value or 0)
        yield from gauges.values()
        unsent = db.scalar(sa.select(sa.func.count()).select_from(deliveries))
        yield GaugeMetricFamily("redraft_webhooks_pending", "Webhooks not yet delivered.", unsent)


def _counters(db: sa.Connection) -> Iterator[Metric]:
    totals = read_totals(db)
    for name, meaning in _STAGE_COUNTERS.items():
        counter = CounterMetricFamily(f"redraft_{name}", f"{meaning} {_SHARED}", labels=["stage"])
        for stage in STAGE_NAMES:
            counter.add_metric([stage], getattr(totals[stage], name))
        yield counter


class Metrics:
    def __init__(self, ledger: Ledger, demand: Demand) -> None:
        self.registry = CollectorRegistry()
        self.registry.register(_LedgerCollector(ledger, demand))
        ProcessCollector(registry=self.registry)
        self.request_seconds = Histogram(
            "redraft_request_seconds",
            "Calls to this gateway, over REST and gRPC.",
            ["call", "status"],
            registry=self.registry,
        )
