from concurrent.futures import ThreadPoolExecutor

from hypothesis import given, settings
from hypothesis import strategies as st

from redraft.benchmarks.service_processes import wait_until
from redraft_jobs import gatherer as gathering
from redraft_jobs.gatherer import Gatherer
from redraft_jobs.roster import Replica, check_in
from tests.service.toys import Toy, make_pairs, toys


def order_of_service(stage, orders):
    """The stage's calls, when the orders arrive while it is held in its first call."""
    gatherer = Gatherer(callers=1)
    stage.gate.clear()
    with ThreadPoolExecutor(len(orders) + 1) as pool:
        pool.submit(gatherer.run, stage, make_pairs(1, "first"))
        wait_until(stage.calls.copy, "the first call")
        for count, (pairs, urgent) in enumerate(orders, 1):
            pool.submit(gatherer.run, stage, pairs, urgent)
            wait_until(lambda count=count: len(gatherer._waiting) == count, "the order")
        stage.gate.set()
    return stage.calls[1:]


def test_a_request_overtakes_a_chunk_unless_that_has_waited_long(monkeypatch):
    orders = [(make_pairs(2, "chunk"), False), (make_pairs(1, "request"), True)]
    monkeypatch.setattr(gathering, "CHUNK_PATIENCE_SECONDS", 600)
    assert order_of_service(Toy("aligner"), orders) == [["request0"], ["chunk0"], ["chunk1"]]
    monkeypatch.setattr(gathering, "CHUNK_PATIENCE_SECONDS", 0)
    assert order_of_service(Toy("aligner"), orders) == [["chunk0"], ["chunk1"], ["request0"]]


def test_a_hungry_stage_gets_chunks_and_requests_in_one_call():
    orders = [(make_pairs(1, "r"), True), (make_pairs(2, "a"), False), (make_pairs(2, "b"), False)]
    calls = order_of_service(Toy("aligner", appetite=4), orders)
    assert calls == [["r0", "a0", "a1", "b0"], ["b1"]]


@settings(max_examples=30, derandomize=True, deadline=None)
@given(appetite=st.integers(1, 20), sizes=st.lists(st.integers(0, 25), min_size=1, max_size=6))
def test_every_caller_gets_its_own_outputs_in_order(appetite, sizes):
    stage, gatherer = Toy("aligner", appetite=appetite), Gatherer(callers=2)
    orders = [make_pairs(size, f"{n}-") for n, size in enumerate(sizes)]
    with ThreadPoolExecutor(len(orders)) as pool:
        outputs = list(pool.map(lambda pairs: gatherer.run(stage, pairs), orders))
    assert [[item.pair for item in items] for items in outputs] == orders
    assert all(len(call) <= appetite for call in stage.calls)


def test_a_gpu_worker_gathers_chunks_and_reads_more_while_its_stage_is_busy(site):
    gpu = Toy("classifier", appetite=64)
    gpu.gate.clear()
    batch_id = site.client.submit(make_pairs(400))["id"]
    with site.ledger.write() as db:
        # Widens the window as the GPU worker will, so that a backlog is waiting for it.
        check_in(db, [Replica("earlier", "classifier", "other", "unused", capacity=12)], 600)
    labeler = site.work(toys()[:2])[1]
    wait_until(lambda: len(labeler.seen) == 400, "the backlog")
    site.work([gpu])
    running = 'redraft_running_pairs{stage="classifier"} 192'
    wait_until(lambda: running in site.http.get("/metrics").text, "three lanes' claims")
    wait_until(lambda: len(gpu.calls) == 2, "two calls at once")
    assert [len(call) for call in gpu.calls] == [64, 64]
    gpu.gate.set()
    assert site.codes(batch_id) == [None] * 400
