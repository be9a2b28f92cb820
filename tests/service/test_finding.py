"""A backend's own handles on its batches: a reference, a status and a student."""

import pytest
import sqlalchemy as sa

from redraft import InputError
from redraft_core.records import Pair
from redraft_jobs import batches
from redraft_jobs.access import Caller
from redraft_jobs.batches import BatchFilter, list_batches
from redraft_proto.v1 import gateway_pb2 as calls
from tests.service.harness import problem, refusal, stored_bytes
from tests.service.toys import make_pairs

REFERENCE = "course/12?essay=3&é%"


def test_batches_are_found_by_reference_status_and_student(site, tmp_path):
    def submit(reference, student, old="One."):
        return site.client.submit([Pair("p", old, "Two.", student)] * 2, reference=reference)["id"]

    def found(**wanted):
        over_grpc = site.rpc.ListBatches(calls.ListBatchesRequest(**wanted), **site.auth).batches
        ids = [batch["id"] for batch in site.client.batches(**wanted)]
        assert [batch.id for batch in over_grpc] == ids
        return ids[::-1]

    waiting, ended, plain = submit(REFERENCE, "s1"), submit(REFERENCE, "s2", ""), submit(None, "s1")
    site.client_of("other").submit([Pair("p", "", "", "s1")], reference="theirs")
    assert site.client.batch(ended)["reference"] == REFERENCE
    assert found(reference=REFERENCE) == [waiting, ended]
    assert found(status="queued") == found(student_id="s1") == [waiting, plain]
    assert found(reference=REFERENCE, status="completed", student_id="s2") == [ended]
    assert found(reference="theirs") == found(reference="course") == found(student_id="") == []
    site.client.erase_student("s1")
    assert found(student_id="s1") == []
    assert REFERENCE[:10].encode() in stored_bytes(site.ledger, tmp_path)
    for batch_id in (waiting, ended):
        site.client.delete(batch_id)
    assert REFERENCE[:10].encode() not in stored_bytes(site.ledger, tmp_path)


def test_a_filter_holds_on_every_page_and_is_never_passed_over(open_site, monkeypatch):
    site = open_site()
    real = batches.list_batches
    monkeypatch.setattr(batches, "list_batches", lambda *given: real(*given[:3], 2, given[4]))
    ids = [site.client.submit(make_pairs(1), reference="ab"[n % 2])["id"] for n in range(7)]
    assert [batch["id"] for batch in site.client.batches("a")] == ids[::-2]
    for wanted in ({"reference": ""}, {"status": ""}, {"status": "receiving"}):
        assert problem(site.http.get("/v1/batches", params=wanted)) == (422, "invalid_request")
        request = calls.ListBatchesRequest(**wanted)
        assert refusal(site.rpc.ListBatches, request, **site.auth)[1] == "invalid_request"
    for reference in ("", "a" * 201, "a\0", "a\n", "\ud83d", 12):
        with pytest.raises(InputError, match="reference must"):
            site.client.submit(make_pairs(1), reference=reference)


def test_a_replay_with_another_reference_is_refused(open_site):
    site = open_site()
    body = {"pairs": [{"id": "a", "old": "One.", "new": "Two."}], "reference": "r"}
    batch = site.rpc.SubmitBatch(calls.SubmitBatchRequest(**body, idempotency_key="k"), **site.auth)

    def post(**changes):
        return site.http.post("/v1/batches", json=body | changes, headers={"Idempotency-Key": "k"})

    assert (batch.reference, post().json()["id"]) == ("r", batch.id)
    commented = [body["pairs"][0] | {"comments": [{"text": "Why?"}]}]
    for reply in (post(reference="s"), post(reference=None), post(pairs=commented)):
        assert problem(reply) == (409, "idempotency_key_reused")


@pytest.mark.parametrize("database_url", ["sqlite"], indirect=True)
def test_each_way_of_finding_has_its_index(ledger):
    plans = []

    @sa.event.listens_for(ledger.engine, "before_cursor_execute")
    def explain(_db, cursor, statement, parameters, *_):
        plans.append(str(cursor.execute(f"EXPLAIN QUERY PLAN {statement}", parameters).fetchall()))

    for teacher in (None, "ana"):
        for index, wanted in [
            ("batches_by_reference", BatchFilter(reference="r")),
            ("batches_by_status", BatchFilter(status="queued")),
            ("pairs_by_student", BatchFilter(student_id="s")),
            ("batches_by_teacher" if teacher else "batches_by_tenant", BatchFilter()),
        ]:
            list_batches(ledger, Caller("school", teacher), wanted, 50, None)
            assert "SCAN" not in plans[-1], plans[-1]
            assert index in plans[-1] or (teacher and "batches_by_teacher" in plans[-1])
