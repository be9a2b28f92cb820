"""One tenant's heavy or abandoned calls beside another's small ones."""

import json
import threading
from concurrent.futures import ThreadPoolExecutor

import msgspec
import psutil
import pytest
import sqlalchemy as sa

from redraft_core.records import Pair
from redraft_documents.reports.class_overview import Overview
from redraft_evaluation.benchmarks.service_processes import wait_until
from redraft_gateway import shares, threads, uploads_sandbox
from redraft_jobs import erasure
from redraft_jobs.ledger import Ledger
from redraft_jobs.retention import delete_expired
from redraft_jobs.tables import batches, pairs, tenants
from redraft_proto.v1 import gateway_pb2, records_pb2
from tests.service.harness import problem, refusal
from tests.service.toys import make_pairs
from tests.web.test_uploads import endless_pdf

TEXT = "Buses are often late here. " * 4_000
LARGE = [Pair(f"p{n}", TEXT, TEXT, f"s{n}") for n in range(12)]
LARGE_BODY = msgspec.json.encode({"pairs": LARGE})


def request_of(some):
    return gateway_pb2.SubmitBatchRequest(pairs=msgspec.to_builtins(some))


def assert_others_are_served(site):
    other = site.client_of("other")
    assert other.batch(other.submit(make_pairs(1))["id"])
    assert site.rpc.SubmitBatch(request_of(make_pairs(1)), **site.auth_of("other")).id
    assert site.http.get("/readyz").status_code == 200


def count_rows(site, table):
    with site.ledger.read() as db:
        return db.scalar(sa.select(sa.func.count()).select_from(table))


@pytest.fixture
def callers():
    with ThreadPoolExecutor(40) as pool:
        yield pool


@pytest.fixture
def pause(site, monkeypatch):
    """Holds each long job after its first slice, until `pause.over` is set."""

    class Pause:
        reached, over = threading.Event(), threading.Event()

    def give_way(_):
        Pause.reached.set()
        assert Pause.over.wait(120)

    monkeypatch.setattr(Ledger, "give_way", give_way)
    yield Pause
    Pause.over.set()


def test_a_newcomers_pair_is_next_and_abandoned_ones_are_never_run(site, callers):
    aligner, labeler, _ = site.work()
    gatherer = site.workers[0].gatherer
    aligner.gate.clear()

    def begin(pair_id, text="One."):
        body = json.dumps({"id": pair_id, "old": text, "new": text})
        return site.begin("POST /v1/analyze", body.encode())

    begin("first")
    wait_until(aligner.calls.copy, "the first pair")
    left = [begin("left", TEXT) for _ in range(7)]
    message = records_pb2.Pair(id="left", old=TEXT, new=TEXT)
    left_rpc = [site.rpc.Analyze.future(message, **site.auth) for _ in range(7)]
    kept = begin("kept")
    wait_until(lambda: gatherer.waiting == 15, "the heavy tenant's pairs")
    small = callers.submit(site.client_of("other").analyze, "One.", "Two.", id="small")
    wait_until(lambda: gatherer.waiting == 16, "the newcomer")
    for connection, call in zip(left, left_rpc, strict=True):
        connection.close()
        call.cancel()
    wait_until(lambda: gatherer.waiting == 2, "the abandoned pairs to be dropped")
    aligner.gate.set()
    assert small.result(60) and kept.recv(12) == b"HTTP/1.1 200"
    assert labeler.seen == ["first", "small", "kept"]


def test_abandoned_reports_stop_and_hold_up_nobody(site, monkeypatch):
    batch_id = site.client.submit([Pair("a", "", "")] * 100)["id"]
    drawn = []

    def draw_until_abandoned(*_):
        drawn.append(1)
        assert threads._abandoned.get().wait(120)

    monkeypatch.setattr(Overview, "add", draw_until_abandoned)
    base = f"/v1/batches/{batch_id}/report"
    first = site.begin(f"GET {base}/index.html")
    wait_until(drawn.copy, "the first report")
    others = [site.begin(f"GET {base}/index.html") for _ in range(39)]
    wait_until(lambda: site.shares.reports.waiting + site.shares.streams.waiting == 39, "the rest")
    assert_others_are_served(site)
    other = site.http_of("other")
    theirs = other.post("/v1/batches", json={"pairs": [{"id": "a", "old": "", "new": ""}]})
    assert other.get(theirs.headers["location"] + "/report/class.csv").status_code == 200
    for connection in others:
        connection.close()
    wait_until(lambda: site.shares.streams.held.total() == 1, "the waiting ones to be dropped")
    first.close()
    wait_until(lambda: not site.shares.streams.held, "the first to stop")
    assert drawn == [1]


def test_an_abandoned_uploads_reader_is_ended(open_site, monkeypatch):
    monkeypatch.setattr(uploads_sandbox, "FILE_SECONDS", 600)
    site = open_site()
    files = [(f"draft{n}", ("a.pdf", endless_pdf())) for n in (1, 2)]
    request = site.http.build_request("POST", "/v1/uploads", files=files)
    form = f"HTTP/1.1\r\ncontent-type: {request.headers['content-type']}\r\nx-rest:"
    before = set(psutil.Process().children())
    connection = site.begin(f"POST /v1/uploads {form}", request.read())
    [reader] = wait_until(lambda: set(psutil.Process().children()) - before, "the reader")
    connection.close()
    wait_until(lambda: not site.shares.upload_readers.held, "the turn to be given back")
    assert not reader.is_running() and list(site.client.batches()) == []


def test_rest_and_grpc_share_one_limit_on_large_submissions(site, pause, callers):
    over_rest = [callers.submit(site.http.post, "/v1/batches", content=LARGE_BODY) for _ in "ab"]
    over_rpc = [site.rpc.SubmitBatch.future(request_of(LARGE), **site.auth) for _ in "ab"]
    wait_until(lambda: pause.reached.is_set() and site.shares.submissions.waiting == 3, "them all")
    assert site.shares.submissions.held == {"school": 1}
    assert_others_are_served(site)
    assert list(site.client.batches()) == []
    pause.over.set()
    assert all(call.result(60).is_success for call in over_rest)
    assert all(call.result(60).id for call in over_rpc)
    assert [batch["counts"]["total"] for batch in site.client.batches()] == [12] * 4


def test_an_abandoned_submission_stops_and_leaves_nothing(site, monkeypatch):
    slices = []

    def give_way(_):
        slices.append(1)
        assert threads._abandoned.get().wait(120)

    monkeypatch.setattr(Ledger, "give_way", give_way)
    connection = site.begin("POST /v1/batches", LARGE_BODY)
    wait_until(slices.copy, "the first slice")
    assert 0 < count_rows(site, pairs) < 12
    connection.close()
    wait_until(lambda: not site.shares.writes.held, "the submission to stop")
    assert count_rows(site, batches) == count_rows(site, pairs) == 0


def test_a_student_is_erased_from_a_batch_that_is_still_arriving(site, pause, callers, monkeypatch):
    arriving = callers.submit(site.client.submit, LARGE)
    assert pause.reached.wait(60)
    monkeypatch.setattr(Ledger, "give_way", lambda _: None)
    assert site.client.erase_student("s1") == 1
    pause.over.set()
    site.work()
    batch = site.client.wait(arriving.result(60)["id"], timeout=60)
    assert site.codes(batch["id"]) == [None, "erased", *[None] * 10]
    assert batch["counts"] == {"total": 12, "succeeded": 11, "failed": 1}


def test_racing_large_submissions_with_one_key_store_one_batch(
    site, database_url, open_site, pause, callers
):
    second = open_site(database_url=database_url)
    racing = [callers.submit(s.client.submit, LARGE, idempotency_key="k") for s in (site, second)]
    wait_until(lambda: count_rows(site, batches) == 2, "both to begin")
    pause.over.set()
    assert racing[0].result(60)["id"] == racing[1].result(60)["id"]
    assert (count_rows(site, batches), count_rows(site, pairs)) == (1, 12)


def test_what_a_dead_gateway_left_half_done_is_unseen_and_cleared(site, monkeypatch):
    half_deleted, repeated, half_stored = (site.client.submit(LARGE)["id"] for _ in range(3))
    with site.ledger.write() as db:
        db.execute(
            batches.update().filter_by(id=half_stored).values(status="receiving", created_at=1)
        )
    with monkeypatch.context() as dying:
        dying.setattr(Ledger, "give_way", lambda _: 1 / 0)
        for batch_id in (half_deleted, repeated):
            with pytest.raises(ZeroDivisionError):
                erasure.purge(site.ledger, batch_id)
    assert list(site.client.batches()) == list(site.client.find_pairs("s11")) == []
    assert problem(site.http.get(f"/v1/batches/{half_deleted}")) == (404, "batch_not_found")
    assert site.client.delete(repeated) == 12
    delete_expired(site.ledger)
    assert count_rows(site, batches) == count_rows(site, pairs) == 0


def test_submissions_that_wait_for_their_tenants_lock_leave_the_pool_alone(
    postgres, open_site, callers
):
    site = open_site(database_url=postgres.create_database())
    body = {"pairs": msgspec.to_builtins(make_pairs(1))}
    with site.ledger.write() as db:
        db.execute(sa.select(tenants).with_for_update(key_share=True))
        waiting = [callers.submit(site.http.post, "/v1/batches", json=body) for _ in range(30)]
        wait_until(lambda: site.shares.writes.waiting >= 26, "the submissions")
        assert site.ledger.engine.pool.checkedout() < 10
        assert_others_are_served(site)
    assert all(call.result(60).status_code in (202, 503) for call in waiting)


def test_a_tenant_has_only_so_many_calls_open(open_site, monkeypatch):
    monkeypatch.setattr(shares, "MOST_CALLS", 2)
    site = open_site()
    unfinished = [site.begin("POST /v1/analyze", length=9) for _ in range(2)]
    wait_until(lambda: site.shares.analyses.held.total() == 2, "both calls")
    assert problem(site.http.get("/v1/batches")) == (429, "too_many_calls")
    listing = gateway_pb2.ListBatchesRequest()
    assert refusal(site.rpc.ListBatches, listing, **site.auth)[1] == "too_many_calls"
    assert_others_are_served(site)
    unfinished[0].close()
    wait_until(lambda: site.http.get("/v1/batches").is_success, "room for a call")
