import json
from concurrent.futures import ThreadPoolExecutor

import msgspec
import pytest

from redraft import RedraftError
from redraft_core.records import Pair
from redraft_evaluation.benchmarks.service_processes import wait_until
from redraft_jobs.tenants import create_key, list_keys, revoke_key
from tests.service.harness import problem, tenant_calls
from tests.service.toys import make_pairs, toys


def body(count, **options):
    return {"pairs": msgspec.to_builtins(make_pairs(count, **options))}


def test_a_batch_goes_from_queued_to_results_in_input_order(site):
    pairs = make_pairs(40)
    pairs[3].student_id, pairs[3].metadata = "s/3\0", {"attempt": 2**62 + 1, "note": "é\0"}
    pairs[4].id, pairs[4].old = "nul\0", "Line\u2028separator\x85 and \U0001f68c\0"
    reply = site.http.post(
        "/v1/batches", json={"pairs": msgspec.to_builtins(pairs), "metadata": {"course": 7}}
    )
    batch = reply.json()
    assert (reply.status_code, batch["status"]) == (202, "queued")
    assert batch["counts"] == {"total": 40, "succeeded": 0, "failed": 0}
    results = reply.headers["location"] + "/results"
    assert problem(site.http.get(results)) == (409, "batch_not_finished")
    assert site.http.get(results, params={"partial": True}).text == ""

    site.work()
    batch = site.client.wait(batch["id"], timeout=60)
    assert (batch["status"], batch["metadata"]) == ("completed", {"course": 7})
    assert batch["counts"] == {"total": 40, "succeeded": 40, "failed": 0}
    assert batch["created_at"] and batch["expires_at"] > batch["finished_at"]
    records = [json.loads(line) for line in site.http.get(results).text.splitlines()]
    assert [msgspec.convert(record, Pair) for record in records] == pairs
    assert len(site.http.get(results, params={"offset": 37}).text.splitlines()) == 3


def test_a_bad_pair_fails_alone(site):
    site.work()
    fine = {"id": "fine", "old": "One.", "new": "Two.", "student_id": "s", "metadata": {"n": 1}}
    cases = [
        ({}, None),
        ({"old": " \n"}, "empty_draft"),
        ({"new": "long " * 60_000}, "draft_too_long"),
        ({"old": "Cut \ud83d"}, "invalid_text"),
        ({"old": "break the labeler"}, "internal_error"),
        ({"old": "displease the classifier"}, "too_odd"),
        ({"metadata": {"n": 2**70}}, "invalid_metadata"),
        ({"metadata": {"n": "x" * 20_000}}, "invalid_metadata"),
        ({"id": "\udc00"}, "invalid_id"),
        ({}, None),
    ]
    batch_id = site.run([fine | change for change, _ in cases])
    assert site.codes(batch_id) == [code for _, code in cases]
    assert site.client.batch(batch_id)["counts"] == {"total": 10, "succeeded": 2, "failed": 8}
    assert [record["metadata"] for record in site.client.results(batch_id) if "metadata" in record]
    assert {record["student_id"] for record in site.client.results(batch_id)} == {"s"}


def test_a_batch_of_only_bad_pairs_completes_without_workers(site):
    assert site.client.submit([Pair("a", "", "")])["status"] == "completed"


def test_nothing_under_v1_is_open(site):
    revoked = create_key(site.ledger, "school")
    assert site.http_with(revoked).get("/v1/batches").status_code == 200
    revoke_key(site.ledger, list_keys(site.ledger)[-1].id)
    calls = list(tenant_calls(site, site.client.submit(make_pairs(1))["id"]))
    assert len(calls) >= 9
    for key in (None, "wrong", revoked, site.key[:-1]):
        stranger = site.http_with(key)
        for method, _, path in calls:
            assert problem(stranger.request(method, path)) == (401, "unauthorized"), path
    assert site.http.get("/v1/batches").status_code == 200


def test_another_tenants_batch_does_not_exist(site):
    batch_id = site.client.submit([Pair("p0", "One.", "Two.", student_id="s")])["id"]
    other = site.http_with(create_key(site.ledger, "other"))
    for method, pattern, path in tenant_calls(site, batch_id):
        if "{batch_id}" in pattern:
            assert problem(other.request(method, path)) == (404, "batch_not_found"), path
    assert other.get("/v1/batches").json()["batches"] == []
    assert other.delete("/v1/students/s").json() == {"erased": 0}
    assert site.client.batch(batch_id)["status"] == "queued"


def test_an_idempotency_key_gives_one_batch_even_to_racing_requests(site):
    def post(http, content):
        return http.post("/v1/batches", json=content, headers={"Idempotency-Key": "k"})

    with ThreadPoolExecutor(6) as pool:
        ids = set(pool.map(lambda _: post(site.http, body(20)).json()["id"], range(6)))
    assert [batch["id"] for batch in site.client.batches()] == list(ids)
    for changed in (body(21), body(20, text="Other."), body(20) | {"metadata": {"a": 1}}):
        assert problem(post(site.http, changed)) == (409, "idempotency_key_reused")
    other = site.http_with(create_key(site.ledger, "other"))
    assert post(other, body(20)).json()["id"] not in ids


def test_pages_miss_and_repeat_nothing_while_batches_come_and_go(site):
    ids = [site.client.submit(make_pairs(1))["id"] for _ in range(5)]
    first = site.http.get("/v1/batches", params={"limit": 2}).json()
    site.client.submit(make_pairs(1))
    site.client.delete(first["next_cursor"])
    rest = site.http.get("/v1/batches", params={"limit": 3, "cursor": first["next_cursor"]}).json()
    assert [batch["id"] for batch in first["batches"] + rest["batches"]] == ids[::-1]
    assert rest["next_cursor"] is None
    assert problem(site.http.get("/v1/batches?cursor=%00")) == (422, "invalid_request")


def test_cancelling_keeps_finished_results_and_drops_a_chunk_in_a_workers_hands(site):
    aligner, labeler, classifier = toys()
    classifier.seconds = 0.02
    with site.worker([aligner, labeler, classifier]):
        batch_id = site.client.submit(make_pairs(400))["id"]
        wait_until(lambda: len(classifier.seen) > 17, "the second chunk")
        classifier.gate.clear()
        assert site.client.batch(batch_id)["status"] == "running"
        cancelled = site.client.cancel(batch_id)
    done = cancelled["counts"]["succeeded"]
    assert cancelled["status"] == "cancelled" and 16 <= done < 400
    assert site.client.batch(batch_id) == cancelled == site.client.cancel(batch_id)
    assert site.codes(batch_id) == [None] * done + ["cancelled"] * (400 - done)


def test_a_full_queue_says_when_to_retry_and_only_to_its_tenant(database_url, open_site):
    site = open_site(database_url=database_url, max_queued_pairs=30)
    first = site.client.submit(make_pairs(20), idempotency_key="k")
    refused = site.http.post("/v1/batches", json=body(11))
    assert problem(refused) == (429, "queue_full")
    assert int(refused.headers["retry-after"]) > 0
    assert site.client.submit(make_pairs(20), idempotency_key="k")["id"] == first["id"]
    site.client_of("other").submit(make_pairs(30))
    site.client.cancel(first["id"])
    site.client.submit(make_pairs(30))


def test_the_largest_stated_batch_and_draft_are_accepted(site):
    essay = "Buses are often late here. " * 4_000
    batch = site.client.submit([Pair("long", essay, essay), *make_pairs(9_999)])
    assert batch["counts"] == {"total": 10_000, "succeeded": 0, "failed": 0}
    assert problem(site.http.post("/v1/batches", json=body(10_001))) == (413, "too_many_pairs")


def test_metrics_show_each_stages_queue(site):
    def gauges():
        lines = site.http_with(None).get("/metrics").text.splitlines()
        return {
            line.rpartition(" ")[0]: float(line.split()[-1]) for line in lines if line[0] != "#"
        }

    site.client.submit(make_pairs(20))
    assert gauges()['redraft_queue_depth{stage="aligner"}'] == 20
    site.work(toys()[:1])
    wait_until(lambda: gauges()['redraft_queue_depth{stage="labeler"}'] == 20, "the aligner")
    seen = gauges()
    assert seen['redraft_queue_depth{stage="aligner"}'] == 0
    assert 0 < seen['redraft_queue_oldest_wait_seconds{stage="labeler"}'] < 120
    assert seen['redraft_workers{stage="aligner"}'] == 1
    assert seen['redraft_request_seconds_count{call="POST /v1/batches",status="202"}'] == 1


def test_a_database_outage_is_a_503_and_passes(postgres, open_site):
    site = open_site(database_url=postgres.create_database())
    batch_id = site.client.submit(make_pairs(1))["id"]
    postgres.crash()
    try:
        assert problem(site.http.get("/readyz")) == (503, "ledger_unavailable")
        assert site.http.get("/healthz").status_code == 200
        assert "redraft_ledger_up 0" in site.http.get("/metrics").text
        with pytest.raises(RedraftError, match="database cannot be reached"):
            site.client.batch(batch_id)
    finally:
        postgres.start()
    assert site.client.batch(batch_id)["status"] == "queued"
