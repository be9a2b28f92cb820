import threading
from concurrent.futures import ThreadPoolExecutor

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from redraft_evaluation.benchmarks.service_processes import wait_until
from redraft_jobs.gatherer import QUIET_CALL_PAIRS, Gatherer
from redraft_jobs.roster import Replica, check_in
from tests.service.toys import Toy, make_pairs, toys


def order_of_service(stages, orders, meanwhile=lambda _: None):
    """The first stage's calls, when the orders arrive while it is held in a call of tenant a."""
    gatherer = Gatherer(callers=1)
    stages[0].gate.clear()
    waits = [gatherer.order(stages, make_pairs(1, "first"), "a")]
    wait_until(stages[0].calls.copy, "the first call")
    waits += [gatherer.order(stages, pairs, tenant) for pairs, tenant in orders]
    meanwhile(waits)
    stages[0].gate.set()
    for each in waits:
        assert each.cancelled() or each.result(60)
    return stages[0].calls[1:]


def test_tenants_and_chunks_take_turns_and_a_newcomer_is_next():
    orders = [(make_pairs(1, f"a{n}-"), "a") for n in range(3)]
    orders += [(make_pairs(1, "b"), "b"), (make_pairs(2, "chunk"), None)]
    calls = order_of_service([Toy("aligner")], orders)
    assert calls == [["b0"], ["chunk0"], ["a0-0"], ["chunk1"], ["a1-0"], ["a2-0"]]


@pytest.mark.parametrize(("memory", "after_a_request"), [(3600, [1] * 6), (0, [4, 2])])
def test_a_chunks_pairs_go_together_unless_a_request_came_lately(
    monkeypatch, memory, after_a_request
):
    monkeypatch.setattr("redraft_jobs.gatherer.QUIET_AFTER_SECONDS", memory)
    stage, gatherer = Toy("aligner"), Gatherer(callers=1)
    gatherer.run(stage, make_pairs(6))
    gatherer.order([stage], make_pairs(1), "school").result()
    gatherer.run(stage, make_pairs(6))
    assert [len(call) for call in stage.calls] == [4, 2, 1, *after_a_request]


def test_a_cancelled_order_starts_no_further_stage():
    stages = toys()
    orders = [(make_pairs(1, "left"), "a"), (make_pairs(1, "kept"), "a")]
    calls = order_of_service(stages, orders, lambda waits: [each.cancel() for each in waits[:2]])
    assert calls == [["kept0"]] == stages[1].calls == stages[2].calls


def test_a_hungry_stage_gets_chunks_and_requests_in_one_call():
    orders = [(make_pairs(1, "r"), "b"), (make_pairs(2, "a"), None), (make_pairs(2, "b"), None)]
    calls = order_of_service([Toy("aligner", batch_size=4)], orders)
    assert calls == [["r0", "a0", "a1", "b0"], ["b1"]]


@settings(max_examples=30, derandomize=True, deadline=None)
@given(batch_size=st.integers(1, 20), sizes=st.lists(st.integers(0, 25), min_size=1, max_size=6))
def test_every_caller_gets_its_own_outputs_in_order(batch_size, sizes):
    stage, gatherer = Toy("aligner", batch_size=batch_size), Gatherer(callers=2)
    orders = [make_pairs(size, f"{n}-") for n, size in enumerate(sizes)]
    with ThreadPoolExecutor(len(orders)) as pool:
        outputs = list(pool.map(lambda pairs: gatherer.run(stage, pairs)[0], orders))
    assert [[item.pair for item in items] for items in outputs] == orders
    assert all(len(call) <= max(batch_size, QUIET_CALL_PAIRS) for call in stage.calls)


def test_time_is_shared_out_between_chunks_and_requests():
    stage, gatherer = Toy("aligner", seconds=0.01), Gatherer(callers=2)
    gatherer.order([stage], make_pairs(2), "school").result()
    _, chunk_seconds = gatherer.run(stage, make_pairs(4))
    request_seconds = gatherer.request_seconds("aligner")
    assert request_seconds >= 0.01 and chunk_seconds >= 0.02
    assert request_seconds + chunk_seconds == pytest.approx(gatherer.busy_seconds("aligner"))


class Lopsided(Toy):
    """Holds each call with one of these pairs until its event is set."""

    def __call__(self, items):
        outputs = super().__call__(items)
        for item in items:
            if item.pair.id in self.held:
                assert self.held[item.pair.id].wait(120)
        return outputs


def test_a_classifier_takes_its_next_chunk_once_a_caller_is_free_and_no_sooner(site):
    classifier = Lopsided("classifier")
    classifier.held = {pair_id: threading.Event() for pair_id in ("p8", "p12", "p16")}
    batch_id = site.client.submit(make_pairs(48))["id"]
    site.work(toys()[:2])
    backlog = 'redraft_queue_depth{stage="classifier"} %d'
    wait_until(lambda: backlog % 48 in site.http.get("/metrics").text, "the backlog")
    site.work([classifier])
    wait_until(lambda: len(classifier.seen) == 16, "both callers in their last calls")
    assert backlog % 32 in site.http.get("/metrics").text

    classifier.held["p8"].set()
    wait_until(lambda: "p16" in classifier.seen, "the next chunk beside the first")
    assert backlog % 16 in site.http.get("/metrics").text
    for event in classifier.held.values():
        event.set()
    assert site.codes(batch_id) == [None] * 48


def test_a_gpu_worker_gathers_chunks_and_reads_more_while_its_stage_is_busy(site):
    gpu = Toy("classifier", batch_size=64)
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
