"""Erasure, judged by scanning for a planted word."""

import json
import random
import re
from base64 import b64decode
from contextlib import closing

import pytest
from redis import Redis

from redraft import RedraftError
from redraft_core.records import Comment, Pair
from redraft_core.stage import STAGE_NAMES
from redraft_evaluation.benchmarks.service_processes import wait_until
from redraft_jobs import erasure
from redraft_jobs.batches import read_results
from redraft_jobs.ledger import Ledger
from redraft_jobs.settings import Settings
from redraft_jobs.tables import batches
from tests.service.desk import SCHOOL, Desk
from tests.service.harness import problem, stored_bytes
from tests.service.toys import command, make_pairs, toys

WORD = "zanzibarquux"


def planted(pair_id="a/b", student_id="s/1", old=""):
    comments = [Comment(WORD, 0, 1, WORD)]
    return Pair(pair_id, f"{old} {WORD}.", f"{WORD} " * 2000, student_id, {"name": WORD}, comments)


ERASURES = {
    "batch": lambda client, batch_id: client.delete(batch_id),
    "pair": lambda client, batch_id: client.erase_pair(batch_id, "a/b"),
    "student": lambda client, _: client.erase_student("s/1"),
}


@pytest.mark.parametrize("what", ERASURES)
def test_nothing_is_left_wherever_the_pair_was(site, tmp_path, what):
    stages = toys()
    for holder in (*stages, None):
        with site.worker(stages):
            if holder:
                holder.calls.clear()
                holder.gate.clear()
            batch_id = site.client.submit([planted(), *make_pairs(3)])["id"]
            if holder:
                wait_until(holder.calls.copy, "the worker to hold the chunk")
            else:
                site.client.wait(batch_id, timeout=60)
            assert WORD.encode() in stored_bytes(site.ledger, tmp_path)
            ERASURES[what](site.client, batch_id)
            assert WORD.encode() not in stored_bytes(site.ledger, tmp_path)
            if holder:
                holder.gate.set()
            if what == "batch":
                gone = site.http.get(f"/v1/batches/{batch_id}/results")
                assert problem(gone) == (404, "batch_not_found")
            else:
                assert site.codes(batch_id) == ["erased", None, None, None]
                counts = site.client.batch(batch_id)["counts"]
                assert counts == {"total": 4, "succeeded": 3, "failed": 1}
        # The worker has now tried to commit what it held.
        assert WORD.encode() not in stored_bytes(site.ledger, tmp_path)


def test_a_student_is_erased_from_all_batches_of_one_tenant(site):
    mine = [site.client.submit([planted(), planted("kept", "s/2")])["id"] for _ in range(2)]
    other = site.client_of("other")
    theirs = other.submit([planted()])["id"]
    site.client.cancel(mine[0])
    assert site.client.erase_student("s/1") == 2
    assert site.client.erase_student("s/1") == 0
    site.work()
    assert [site.codes(batch_id) for batch_id in mine] == [
        ["erased", "cancelled"],
        ["erased", None],
    ]
    assert WORD in next(other.results(theirs))["old"]
    with pytest.raises(RedraftError, match="no pair with this id"):
        site.client.erase_pair(mine[1], "..")


def test_only_batches_that_ended_long_enough_ago_expire(database_url, open_site, tmp_path):
    site = open_site(database_url=database_url, retention_days=2)
    old, recent, waiting = (
        site.client.submit(p)["id"] for p in ([planted()], *[make_pairs(1)] * 2)
    )
    for batch_id, days in ((old, 3), (recent, 1)):
        site.client.cancel(batch_id)
        with site.ledger.write() as db:
            earlier = batches.c.finished_at - days * 86_400
            db.execute(batches.update().filter_by(id=batch_id).values(finished_at=earlier))
    open_site(database_url=database_url, retention_days=0)
    wait_until(lambda: WORD.encode() not in stored_bytes(site.ledger, tmp_path), "the expiry")
    assert [batch["id"] for batch in site.client.batches()] == [waiting, recent]


def test_sqlite_keeps_no_stray_copy_from_rebalancing_its_pages(tmp_path):
    """With `secure_delete` alone, a few of these words survive."""
    chance = random.Random(1)
    with closing(Ledger.open(Settings(data_dir=tmp_path))) as ledger:
        desk = Desk(ledger)
        texts = [f"w{n:04}w " * chance.randint(2, 150) for n in range(3000)]
        students = [chance.choice(["leaves", "stays"]) for _ in texts]
        desk.submit([Pair("p", t, t, student) for t, student in zip(texts, students, strict=True)])
        desk.drain()
        erasure.erase_student(ledger, SCHOOL, "leaves")
        found = {int(n) for n in re.findall(rb"w(\d{4})w", stored_bytes(ledger, tmp_path))}
    assert found == {n for n, student in enumerate(students) if student == "stays"}


def test_no_essay_reaches_redis_logs_or_temporary_files(deploy, redis, tmp_path):
    deployment = deploy(log_level="debug")
    deployment.start_gateway()
    for stage in STAGE_NAMES:
        deployment.start(stage, command(stage))
    deployment.wait_for(dict.fromkeys(STAGE_NAMES, 1))
    client = deployment.client("school")
    with Redis.from_url(redis[1]) as connection, connection.monitor() as monitor:
        pairs = [planted(WORD, WORD, "break the labeler"), *[planted()] * 60]
        batch_id = client.wait(client.submit(pairs)["id"], timeout=60)["id"]
        client.analyze(WORD, WORD)
        for bad in ({"old": "break the aligner " + WORD}, {"old": [WORD]}):
            with pytest.raises(RedraftError) as refused:
                client.analyze(new=WORD, **bad)
            assert WORD not in refused.value.message
        client.erase_student(WORD)
        client.delete(batch_id)
        connection.echo("the end")
        traffic = "".join(iter(lambda: monitor.next_command()["command"], "ECHO the end"))
    assert "LPUSH redraft.aligner" in traffic and "BRPOP redraft.classifier" in traffic
    bodies = [b64decode(body) for body in re.findall(r'"body": "(.*?)"', traffic)]
    assert bodies and WORD not in traffic + str(bodies)
    assert WORD.encode() not in stored_bytes(deployment.ledger, tmp_path)

    logged = [
        json.loads(line) for p in deployment.processes for line in p.log.read_text().splitlines()
    ]
    assert {"batch_accepted", "batch_completed", "batch_deleted"} <= {
        line["event"] for line in logged if line.get("batch_id") == batch_id
    }


def test_results_deleted_under_a_reader_end_in_an_error_not_a_short_file(ledger):
    desk = Desk(ledger)
    batch_id = desk.submit(make_pairs(40))
    desk.drain()
    pages = read_results(ledger, SCHOOL, batch_id, 0, False)
    assert next(pages)
    erasure.delete_batch(ledger, SCHOOL, batch_id)
    with pytest.raises(RedraftError, match="deleted while"):
        next(pages)
