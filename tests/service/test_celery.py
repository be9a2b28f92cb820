"""What Celery's own tools say of two worker processes, which work, then hang, then stop."""

import json
import subprocess
import sys
import threading
from contextlib import closing

import pytest

from redraft_core.records import Pair
from redraft_evaluation.benchmarks.service_processes import Deployment, running_redis, wait_until
from redraft_jobs.broker import create_app
from redraft_jobs.chunk_tasks import CHUNK_TASK, as_task
from redraft_jobs.claims import Claim
from redraft_jobs.tracing import Trace
from tests.service.desk import Desk
from tests.service.toys import command, make_pairs

CELERY = [sys.executable, "-m", "celery", "-A", "redraft_jobs.celery_app"]


class Watched:
    """An aligner and a labeler, with every event that they have sent."""

    def __init__(self, deployment, app):
        self.deployment, self.app, self.events = deployment, app, []
        self.desk = Desk(deployment.ledger)
        self.receiver = app.events.Receiver(app.connection(), handlers={"*": self.events.append})
        listening = threading.Event()
        self.receiver.on_consume_ready = lambda *_, **__: listening.set()
        self.thread = threading.Thread(target=self.receiver.capture)
        self.thread.start()
        assert listening.wait(60)
        self.workers = {s: deployment.start(s, command(s)) for s in ("aligner", "labeler")}
        wait_until(lambda: len(app.control.ping(limit=2)) == 2, "both workers")

    def close(self):
        self.receiver.should_stop = True
        self.thread.join()

    def node(self, stage):
        begins = f"{stage}-{self.workers[stage].child.pid}@"
        sent = wait_until(lambda: [e for e in self.events if begins in e["hostname"]], stage)
        return sent[0]["hostname"]

    def ask(self, stage):
        return self.app.control.inspect([self.node(stage)], timeout=60)

    def tasks(self):
        """As Flower and `celery events` put the events together."""
        state = self.app.events.State()
        for event in list(self.events):
            state.event(event)
        return list(state.tasks.values())


@pytest.fixture(scope="module")
def watched(tmp_path_factory):
    folder = tmp_path_factory.mktemp("celery")
    with (
        running_redis(folder) as (_, url),
        closing(Deployment(folder, broker_url=url)) as deployment,
        create_app(url) as app,
        closing(Watched(deployment, app)) as watching,
    ):
        yield watching


def test_each_chunk_is_one_task_whose_events_hold_nothing_private(watched):
    private = {"student_id": "s-7731", "metadata": {"student": "Maya Okafor"}}
    pairs = [*make_pairs(16), Pair("maya-essay", "break the labeler Quokka", "Wombat.", **private)]
    batch_id = watched.desk.submit(pairs)

    def ended():
        tasks = [task for task in watched.tasks() if batch_id in (task.kwargs or "")]
        return tasks if [task.state for task in tasks] == ["SUCCESS"] * 4 else None

    tasks = wait_until(ended, "two chunks through two stages")
    assert {task.name for task in watched.tasks()} == {CHUNK_TASK}
    assert {task.result for task in tasks if task.hostname == watched.node("labeler")} == {
        "{'pairs': 16, 'failed': 0, 'kept': True}",
        "{'pairs': 1, 'failed': 1, 'kept': True}",
    }
    for word in ("Quokka", "Wombat", "Buses", "Maya", "maya", "s-7731", "school"):
        assert word not in repr(watched.events).replace(watched.node("labeler"), "")
    [stats] = watched.ask("labeler").stats().values()
    assert stats["total"][CHUNK_TASK] == 2
    assert list(watched.ask("labeler").active().values()) == [[]]


def test_the_command_finds_a_busy_worker_and_the_chunk_in_its_hand(watched):
    batch_id = watched.desk.submit([Pair("slow", "hang the labeler", "Two."), *make_pairs(2)])
    node = watched.node("labeler")
    wait_until(lambda: watched.ask("labeler").active()[node], "the claim")
    asked = [*CELERY, "inspect", "active", "--json", "--timeout", "60", "--destination", node]
    printed = subprocess.run(asked, env=watched.deployment.environment, capture_output=True)
    [task] = json.loads(printed.stdout)[node]
    assert task["name"] == CHUNK_TASK
    assert task["kwargs"] == {"stage": "labeler", "batch_id": batch_id, "first": 0, "last": 2}
    wait_until(
        lambda: any(e["hostname"] == node and e.get("active") == 1 for e in watched.events),
        "a heartbeat that counts it",
    )


def test_shutdown_ends_the_whole_worker(watched):
    node = watched.node("aligner")
    watched.app.control.shutdown(destination=[node])
    assert watched.workers["aligner"].child.wait(60) == 0
    wait_until(
        lambda: (node, "worker-offline") in [(e["hostname"], e["type"]) for e in watched.events],
        "its farewell",
    )


def test_a_failed_task_names_its_error_and_does_not_quote_it():
    app, events = create_app("memory://"), []
    app.task(make_pairs, name=CHUNK_TASK, shared=False)
    claim = Claim(1, 1, "b1", "aligner", 0, 0, 0, Trace())
    with (
        pytest.raises(ValueError),
        as_task(app, "node", claim, lambda kind, **fields: events.append((kind, fields))),
    ):
        raise ValueError("Buses are bad.")
    assert events[-1][0] == "task-failed" and events[-1][1]["exception"] == "ValueError"
    assert "Buses" not in repr(events)
