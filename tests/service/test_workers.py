"""Worker processes on real Redis: joining, leaving, crashing."""

import signal
import sys
import time
from types import SimpleNamespace

import pytest
import sqlalchemy as sa

from redraft import SetupError
from redraft_core.records import Pair
from redraft_core.stage import STAGE_NAMES
from redraft_evaluation.benchmarks.service_noop import NoOpStage
from redraft_evaluation.benchmarks.service_processes import wait_until
from redraft_jobs.ledger import Ledger
from redraft_jobs.roster import ROSTER_SECONDS
from redraft_jobs.settings import Settings
from redraft_jobs.tables import chunks
from redraft_jobs.worker import Worker
from tests.service.faults import restart_redis
from tests.service.toys import Toy, command, make_pairs, toys
from tests.service.toys import __file__ as toys_file


def start_toy(deployment, stage, seconds=0):
    process = deployment.start(stage, command(stage, seconds))
    wait_until(lambda: "worker_ready" in process.log.read_text() or not process.is_running, stage)
    return process


def in_hand(ledger, stage):
    with ledger.read() as db:
        leased = sa.select(chunks.c.id).where(chunks.c.leased_until.is_not(None))
        return db.scalars(leased.where(chunks.c.stage == stage)).all()


def finish(site, batch_id, restarting):
    """Waits for the batch, restarting the process whenever it dies, as a supervisor would."""

    def ended():
        if not restarting.is_running:
            restarting.start()
        return site.client.batch(batch_id)["finished_at"]

    wait_until(ended, "the batch", 240)


@pytest.mark.parametrize(
    ("database_url", "order"),
    [("postgresql", "kill"), ("sqlite", "hang")],
    indirect=["database_url"],
)
def test_a_pair_that_ends_its_worker_fails_alone(database_url, order, open_site, deploy):
    site = open_site(database_url=database_url, lease_seconds=2)
    site.work([Toy("aligner"), Toy("classifier")])
    deployment = deploy(database_url=database_url, lease_seconds=2, stage_seconds=0.5)
    labeler = deployment.start("labeler", command("labeler"))
    pairs = make_pairs(20)
    pairs[5] = Pair("poison", f"{order} the labeler", "Two.", student_id="s")
    batch_id = site.client.submit(pairs)["id"]
    finish(site, batch_id, restarting=labeler)
    assert site.codes(batch_id) == [None] * 5 + ["worker_crashed"] + [None] * 14


def test_a_worker_told_to_stop_finishes_its_chunk_and_others_take_over(open_site, deploy):
    site = open_site()
    site.work(toys()[:2])
    leaving = start_toy(deploy(lease_seconds=600), "classifier", seconds=0.1)
    assert leaving.is_running, leaving.log.read_text()
    batch_id = site.client.submit(make_pairs(160))["id"]
    wait_until(lambda: in_hand(site.ledger, "classifier"), "a claim")
    leaving.child.send_signal(signal.SIGTERM)
    assert leaving.child.wait(60) == 0
    done = site.client.batch(batch_id)["counts"]["succeeded"]
    assert 16 <= done < 160 and not in_hand(site.ledger, "classifier")
    assert site.http.get("/readyz").json()["workers"]["classifier"] == 0

    [joining] = site.work([Toy("classifier")])
    assert site.codes(batch_id) == [None] * 160
    assert len(joining.seen) == 160 - done


def test_a_stopping_worker_answers_until_gateways_have_seen_it_leave(open_site, monkeypatch):
    def meanwhile(seconds):
        workers = site.http.get("/readyz").json()["workers"]["aligner"]
        seen.append((seconds > ROSTER_SECONDS, workers, site.client.analyze("One.", "Two.")["old"]))

    site, seen = open_site(), []
    monkeypatch.setattr("redraft_gateway.stages.ROSTER_SECONDS", 600)
    clock = SimpleNamespace(monotonic=time.monotonic, sleep=meanwhile)
    monkeypatch.setattr("redraft_jobs.worker.time", clock)
    with site.worker(toys()):
        site.client.analyze("One.", "Two.")
        site.workers[0].stop.set()
    assert seen == [(True, 0, "One.")]


def test_three_classifiers_each_hold_a_chunk_at_once(site):
    site.work(toys()[:2])
    classifiers = [site.work([Toy("classifier")])[0] for _ in range(3)]
    for classifier in classifiers:
        classifier.gate.clear()
    batch_id = site.client.submit(make_pairs(160))["id"]
    wait_until(lambda: all(classifier.calls for classifier in classifiers), "three claims")
    for classifier in classifiers:
        classifier.gate.set()
    assert site.codes(batch_id) == [None] * 160
    assert sum(len(classifier.seen) for classifier in classifiers) == 160


def test_a_slow_chunk_keeps_its_lease(open_site):
    site = open_site(lease_seconds=2)
    labeler = site.work()[1]
    labeler.seconds = 1
    assert site.codes(site.run(make_pairs(3))) == [None] * 3
    assert labeler.seen == ["p0", "p1", "p2"]


def test_a_worker_that_loses_its_gpu_exits_and_fails_no_pair(open_site):
    site = open_site()
    batch_id = site.client.submit([Pair("a", "unplug the classifier", "Two.")])["id"]
    site.work(toys()[:2])
    broken = Worker([Toy("classifier")], site.settings)
    with pytest.raises(SetupError, match="GPU is gone"), broken.running():
        assert broken.stop.wait(60)
    assert not in_hand(site.ledger, "classifier")
    site.work([NoOpStage("classifier")])
    assert site.codes(batch_id) == [None]


def test_a_worker_with_a_broker_makes_no_ledger_of_its_own(tmp_path, monkeypatch):
    def start():
        with Worker(toys(), Settings(broker_url="redis://127.0.0.1:1")).running():
            pass

    monkeypatch.setenv("REDRAFT_DATA_DIR", str(tmp_path / "redraft"))
    with pytest.raises(SetupError, match="REDRAFT_DATABASE_URL"):
        start()
    assert not list(tmp_path.iterdir())
    # Nor does it take one that lies in the default folder from an earlier start.
    Ledger.open(Settings()).close()
    monkeypatch.delenv("REDRAFT_DATA_DIR")
    monkeypatch.setattr("platformdirs.user_data_path", lambda name: tmp_path / name)
    with pytest.raises(SetupError, match="REDRAFT_DATABASE_URL"):
        start()


def test_celery_alone_carries_batches_also_after_redis_restarts(deploy, redis):
    deployment = deploy()
    deployment.start_gateway()
    for stage in STAGE_NAMES:
        never_polling = (
            "import runpy, redraft_jobs.broker as broker;"
            "broker.CeleryBroker.poll_seconds = broker._TASK_LIFE_SECONDS = 3600;"
            f"runpy.run_path({toys_file!r}, run_name='__main__')"
        )
        deployment.start(stage, [sys.executable, "-c", never_polling, stage, 0])
    deployment.wait_for(dict.fromkeys(STAGE_NAMES, 1))
    client = deployment.client("school")
    client.wait(client.submit(make_pairs(400))["id"], timeout=60)

    restart_redis(*redis)
    client.wait(client.submit(make_pairs(1))["id"], timeout=60)
    assert [batch["counts"]["succeeded"] for batch in client.batches()] == [1, 400]
