"""The fault run: real stages, Redis and PostgreSQL, with processes killed under a stream of work.

The tests run a short form. The full one is `python -m tests.service.faults [PAIRS.jsonl]`.
"""

import json
import random
import sys
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from pathlib import Path
from urllib.parse import urlsplit

import msgspec
from redis import Redis

from redraft import Record
from redraft.pipeline import shared_pipeline
from redraft_core.records import Pair
from redraft_core.stage import STAGE_NAMES
from redraft_evaluation.benchmarks.service import repeated
from redraft_evaluation.benchmarks.service_processes import (
    Deployment,
    is_listening,
    running_redis,
    wait_until,
)
from redraft_jobs.tables import chunks
from redraft_training.corpora.gold import many_topics
from tests.service.postgres import find_programs, running_postgres

KILLS = [*STAGE_NAMES, "gateway", "redis"]
EACH_FAULT_ONCE = [*KILLS, "flush", "database"]
FULL_RUN = [*KILLS * 4, "classifier", "flush", "database"]


def our_pairs():
    return [Pair(pair.id, pair.old, pair.new) for pair in many_topics()]


def restart_redis(process, url):
    process.kill()
    process.start()
    wait_until(lambda: is_listening(urlsplit(url).port), "Redis")


class FaultRun:
    def __init__(self, deployment, redis, postgres):
        self.deployment = deployment
        self.postgres = postgres
        self.redis = redis
        self.processes = deployment.start_all()
        self.client = deployment.client("school")
        self.chance = random.Random(0)

    def run(self, originals, count, faults):
        """Checks every result. Returns each fault with the seconds until work had resumed."""
        pairs = repeated(originals, count)
        cuts = [count * n // len(faults) for n in range(len(faults) + 1)]
        faults = self.chance.sample(faults, len(faults))
        assert not list(self.client.batches())
        records, resumed = [], []
        with ThreadPoolExecutor(1) as caller:
            for fault, start, end in zip(faults, cuts, cuts[1:], strict=False):
                answer = caller.submit(self._submit_and_read, pairs[start:end])
                resumed.append((fault, self._inflict(fault, answer)))
                records += answer.result(300)

        expected = shared_pipeline()(originals[:count])
        assert [record["id"] for record in records] == [pair.id for pair in pairs]
        for n, record in enumerate(records):
            assert record == Record.of(expected[n % len(expected)]) | {"id": record["id"]}
        batches = list(self.client.batches())
        assert len(batches) == len(faults)
        assert sum(batch["counts"]["succeeded"] for batch in batches) == count
        return resumed

    def _submit_and_read(self, pairs):
        return list(self.client.results(self.client.submit(pairs)["id"]))

    def _inflict(self, fault, answer):
        """Work has resumed once the victim is back and all that was in hand has moved on."""
        if fault == "gateway":
            # Sometimes in the middle of the submission, sometimes of the results.
            time.sleep(self.chance.choice([0.01, 0.05, 0.5]))
        else:
            stages = [fault] if fault in STAGE_NAMES else STAGE_NAMES
            while not (self._in_hand(stages) or answer.done()):
                time.sleep(0.005)
        began = time.monotonic()
        if fault == "database":
            self.postgres.crash()
            time.sleep(2)
            self.postgres.start()
        elif fault == "flush":
            with Redis.from_url(self.redis[1]) as connection:
                connection.flushall()
        elif fault == "redis":
            restart_redis(*self.redis)
        else:
            self.processes[fault].kill()
        interrupted = self._in_hand(STAGE_NAMES)
        if fault in self.processes:
            self.processes[fault].start()
        self.deployment.wait_for({})
        wait_until(lambda: not interrupted & self._in_hand(STAGE_NAMES), "the chunks in hand")
        done = self._done()
        wait_until(lambda: self._done() > done or answer.done(), "one more result")
        return time.monotonic() - began

    def _in_hand(self, stages):
        leased = chunks.select().where(chunks.c.leased_until > 0, chunks.c.stage.in_(stages))
        with self.deployment.ledger.read() as db:
            return {(chunk.id, chunk.attempt) for chunk in db.execute(leased)}

    def _done(self):
        return sum(batch["counts"]["succeeded"] for batch in self.client.batches())


def main(path=None):
    lines = path and Path(path).read_bytes()
    originals = msgspec.json.Decoder(Pair).decode_lines(lines) if lines else our_pairs()
    with (
        tempfile.TemporaryDirectory() as folder,
        running_postgres(find_programs()) as postgres,
        running_redis(Path(folder)) as redis,
    ):
        settings = {"broker_url": redis[1], "database_url": postgres.create_database()}
        with closing(Deployment(Path(folder), **settings)) as deployment:
            resumed = FaultRun(deployment, redis, postgres).run(originals, 2000, FULL_RUN)
    for fault, seconds in resumed:
        print(json.dumps({"fault": fault, "resumed_after_seconds": round(seconds, 1)}))
    print("All 2,000 results equal the in-process ones.")
    assert max(seconds for _, seconds in resumed) < 30


if __name__ == "__main__":
    main(*sys.argv[1:])
