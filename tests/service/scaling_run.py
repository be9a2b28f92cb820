"""The scaling run: a loop starts and stops worker processes as `redraft_workers_needed` says.

    python -m tests.service.scaling_run

The stages wait and do not compute, so that a machine with two cores can hold many of them.
"""

import json
import sys
import tempfile
import time
from contextlib import closing
from pathlib import Path

import httpx2
from prometheus_client.parser import text_string_to_metric_families

from redraft_core.stage import STAGE_NAMES
from redraft_evaluation.benchmarks import service_noop
from redraft_evaluation.benchmarks.service_processes import Deployment, running_redis, wait_until
from redraft_jobs.periodic import repeating
from tests.service.postgres import find_programs, running_postgres
from tests.service.toys import make_pairs

# As in the manifests with GPU classifiers.
FEWEST = {"aligner": 1, "labeler": 1, "classifier": 0}
PATIENCE_SECONDS = 900


def by_stage(exposition, name):
    return {
        sample.labels["stage"]: sample.value
        for family in text_string_to_metric_families(exposition)
        for sample in family.samples
        if sample.name == name
    }


class Autoscaler:
    """It knows the one metric and each stage's bounds, as KEDA does, and smooths nothing."""

    def __init__(self, deployment, seconds_a_pair, most):
        self.deployment, self.seconds_a_pair, self.most = deployment, seconds_a_pair, most
        self.http = httpx2.Client(base_url=deployment.url, timeout=60)
        self.running = {stage: [] for stage in STAGE_NAMES}
        self.stopped = []
        self.history = []

    @property
    def counts(self):
        return {stage: len(workers) for stage, workers in self.running.items()}

    def metric(self, name):
        return by_stage(self.http.get("/metrics").text, name)

    def obey(self):
        before = self.counts
        for stage, needed in self.metric("redraft_workers_needed").items():
            wanted, workers = min(max(needed, FEWEST[stage]), self.most), self.running[stage]
            while len(workers) < wanted:
                command = [sys.executable, "-m", service_noop.__name__, stage]
                workers.append(self.deployment.start(stage, [*command, self.seconds_a_pair[stage]]))
            while len(workers) > wanted:
                self.stopped.append(workers.pop())
                self.stopped[-1].child.terminate()
        if self.counts != before:
            self.history.append((time.monotonic(), self.counts))

    def wait_until_at_rest(self):
        def is_at_rest():
            return self.counts == FEWEST and not any(each.is_running for each in self.stopped)

        wait_until(is_at_rest, "the fewest workers", PATIENCE_SECONDS)

    def close(self):
        self.http.close()


def run(deployment, count, seconds_a_pair, most=20, look_seconds=1.0):
    deployment.start_gateway()
    deployment.wait_for({})
    client, pairs = deployment.client("school"), make_pairs(count)
    with (
        closing(Autoscaler(deployment, seconds_a_pair, most)) as scaler,
        repeating(scaler.obey, look_seconds),
    ):
        deployment.wait_for(FEWEST)
        began = time.monotonic()
        batch = client.wait(client.submit(pairs)["id"], timeout=PATIENCE_SECONDS)
        drained = time.monotonic()
        results = [(record["id"], record.get("old")) for record in client.results(batch["id"])]
        scaler.wait_until_at_rest()
        return {
            "each_pair_has_its_result": results == [(pair.id, pair.old) for pair in pairs],
            "drained_after_seconds": round(drained - began, 1),
            "workers": [(round(at - began, 1), counts) for at, counts in scaler.history[1:]],
            **{
                name: scaler.metric(f"redraft_{name}")
                for name in (
                    "pair_seconds",
                    "pairs_done_total",
                    "pairs_failed_total",
                    "leases_lost_total",
                )
            },
        }


if __name__ == "__main__":
    with (
        tempfile.TemporaryDirectory() as folder,
        running_redis(Path(folder)) as (_, broker_url),
        running_postgres(find_programs()) as postgres,
        closing(
            Deployment(Path(folder), broker_url=broker_url, database_url=postgres.create_database())
        ) as deployment,
    ):
        figures = run(deployment, 10_000, {"aligner": 0.004, "labeler": 0.008, "classifier": 0.08})
    print(json.dumps(figures))
    sys.exit(not figures["each_pair_has_its_result"])
