"""One teacher's heavy use beside her colleagues', and beside another tenant's."""

import random

import pytest

from redraft_core.stage import STAGE_NAMES
from redraft_gateway import shares
from redraft_jobs import submission
from redraft_jobs.access import Caller
from redraft_jobs.errors import OverQuota
from redraft_jobs.settings import Settings
from redraft_jobs.tables import chunks
from tests.service.desk import Desk
from tests.service.toys import make_pairs


@pytest.fixture
def desk(ledger, monkeypatch):
    monkeypatch.setattr(submission, "CHUNK_PAIRS", 1)
    return Desk(ledger)


def waiting(desk):
    with desk.ledger.read() as db:
        return db.execute(chunks.select().order_by(chunks.c.turn, chunks.c.id)).all()


def test_a_small_batch_does_not_wait_for_a_colleagues_large_one(desk):
    names = {
        desk.submit(make_pairs(count), teacher=name): name
        for name, count in zip("abc", (5, 2, 1), strict=True)
    }
    served = []
    while claims := [claim for stage in STAGE_NAMES for claim in desk.work(stage)]:
        served.append(names[claims[0].batch_id])
    assert "".join(served) == "abcabaaa"


def test_teachers_gain_their_tenant_no_turn_and_each_keeps_her_own_order(desk):
    chance, teachers = random.Random(0), {}
    for _ in range(12):
        teacher, count = chance.choice(["ana", "bo", "cy", None]), chance.randint(1, 6)
        teachers[desk.submit(make_pairs(count), "school", teacher)] = teacher
        desk.submit(make_pairs(count), "other")
    queue = waiting(desk)
    turns = [
        [chunk.turn for chunk in queue if chunk.tenant == each] for each in ("school", "other")
    ]
    assert turns[0] == turns[1]
    for teacher in set(teachers.values()):
        hers = [chunk.id for chunk in queue if teachers.get(chunk.batch_id, "") == teacher]
        assert hers == sorted(hers)


def test_a_teacher_may_fill_half_of_her_tenants_queue(open_site):
    site = open_site(max_queued_pairs=8, max_batch_pairs=3)

    def submit(teacher, count):
        body = {"pairs": [{"id": "a", "old": "One.", "new": "Two."}] * count}
        return site.http.post("/v1/batches", json=body, headers={"Redraft-Teacher": teacher})

    assert submit("ana", 3).is_success and submit("ana", 1).is_success
    assert "4 of your pairs" in submit("ana", 1).json()["detail"]
    assert submit("bo", 3).is_success
    assert "7 of your tenant's pairs" in submit("cy", 2).json()["detail"]


def test_a_teacher_may_have_half_of_her_tenants_calls(monkeypatch, cleanup):
    monkeypatch.setattr(shares, "MOST_CALLS", 4)
    calls = shares.Shares(Settings())

    def is_taken(teacher):
        try:
            cleanup.enter_context(calls.call(Caller("school", teacher)))
        except OverQuota:
            return False
        return True

    assert [*map(is_taken, "aaabcd")] == [True, True, False, True, True, False]
    cleanup.close()
    assert [is_taken(None) for _ in range(5)] == [True] * 4 + [False]
