"""The figure that autoscalers follow, and the counters beside it."""

import math
from concurrent.futures import ThreadPoolExecutor

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from redraft_core.records import Pair
from redraft_core.stage import STAGE_NAMES
from redraft_evaluation.benchmarks.service_processes import wait_until
from redraft_jobs import claims
from redraft_jobs.demand import Demand, Load, workers_needed
from redraft_jobs.recovery import FATAL_CRASHES
from redraft_jobs.settings import Settings
from redraft_jobs.tables import demand
from redraft_jobs.totals import Totals, add_totals, read_totals
from tests.service import scaling_run
from tests.service.desk import Desk
from tests.service.scaling_run import by_stage
from tests.service.toys import Toy, make_pairs, toys


def needed(pairs, costs, workers, drain_seconds=100):
    loads = {
        stage: Load(pairs, math.ceil(pairs / 16), cost, count)
        for stage, cost, count in zip(STAGE_NAMES, costs, workers, strict=True)
    }
    return list(workers_needed(loads, drain_seconds).values())


@pytest.mark.parametrize(
    ("pairs", "costs", "workers", "expected"),
    [
        pytest.param(0, [0.005, 0.01, 0.08], [3, 3, 3], [0, 0, 0], id="idle"),
        pytest.param(1, [0.005, 0.01, 0.08], [0, 0, 0], [1, 1, 1], id="one-pair"),
        pytest.param(10_000, [0.005, 0.01, 0.08], [1, 1, 0], [1, 1, 8], id="from-zero"),
        pytest.param(10_000, [None] * 3, [0, 0, 0], [1, 1, 1], id="unmeasured"),
        pytest.param(10_000, [0.02, 0.02, None], [1, 1, 0], [1, 1, 1], id="last-unmeasured"),
        pytest.param(50_000, [0.1, 0.01, 0.02], [2, 1, 1], [10, 1, 1], id="starved-by-earlier"),
        pytest.param(50_000, [0.02, 0.01, 0.1], [1, 1, 2], [1, 1, 10], id="held-back-by-later"),
        pytest.param(20, [0.01, 0.01, 60], [1, 1, 1], [1, 1, 2], id="two-chunks"),
    ],
)
def test_workers_needed(pairs, costs, workers, expected):
    assert needed(pairs, costs, workers) == expected


def test_single_requests_count_without_any_backlog():
    loads = dict.fromkeys(STAGE_NAMES, Load(workers=3, busy=0.01, busy_with_requests=0.01))
    loads["classifier"] = Load(workers=3, busy=2.4, busy_with_requests=2.4)
    assert list(workers_needed(loads, 100).values()) == [1, 1, 5]


@settings(max_examples=200, derandomize=True, deadline=None)
@given(
    pairs=st.integers(1, 200_000),
    costs=st.tuples(*[st.floats(0.001, 1)] * 3),
    most=st.tuples(*[st.integers(1, 3000)] * 3),
)
def test_obeying_only_grows_and_ends_fast_enough_with_few_idle(pairs, costs, most):
    workers = [0, 0, 0]
    for _ in range(14):
        grown = list(map(min, needed(pairs, costs, workers), most))
        assert all(after >= before for after, before in zip(grown, workers, strict=True))
        workers = grown
    assert list(map(min, needed(pairs, costs, workers), most)) == workers
    pace = min(count / cost for count, cost in zip(workers, costs, strict=True))
    possible = min(count / cost for count, cost in zip(most, costs, strict=True))
    assert pace >= min(pairs / 100, possible) * 0.999
    assert all(count - 1 <= 2 * pace * cost for count, cost in zip(workers, costs, strict=True))


def add(ledger, stage, seconds_a_pair, pairs=16):
    with ledger.write() as db:
        add_totals(db, stage, Totals(recent_seconds=seconds_a_pair * pairs, recent_pairs=pairs))


def totals(ledger):
    with ledger.read() as db:
        return read_totals(db)


def test_the_figure_counts_pairs_at_earlier_stages_and_falls_only_after_a_while(ledger):
    desk, watch = Desk(ledger), Demand(ledger, Settings(drain_seconds=10, scale_down_seconds=300))

    def figure(seconds_later=0):
        with ledger.write() as db:
            db.execute(demand.update().values(needed_at=demand.c.needed_at - seconds_later))
        watch.note_demand()
        with ledger.read() as db:
            return list(watch.read(db).values())

    for stage, cost in zip(STAGE_NAMES, [0.001, 0.001, 0.45], strict=True):
        add(ledger, stage, cost)
    assert figure() == [0, 0, 0]
    large = desk.submit(make_pairs(100))
    assert figure() == [1, 1, 5]
    desk.cancel(large)
    desk.submit(make_pairs(32))
    assert figure(seconds_later=200) == [1, 1, 5]
    desk.drain()
    assert figure(seconds_later=200) == [1, 1, 2]
    assert figure(seconds_later=200) == [0, 0, 0]


def test_the_cost_follows_a_change_of_hardware(ledger):
    add(ledger, "classifier", 0.08, pairs=700)
    assert totals(ledger)["classifier"].seconds_a_pair == pytest.approx(0.08)
    for _ in range(10):
        add(ledger, "classifier", 0.003, pairs=512)
    assert totals(ledger)["classifier"].seconds_a_pair == pytest.approx(0.003, rel=0.05)


def test_lost_leases_count_once_and_a_late_commit_not_at_all(ledger):
    desk = Desk(ledger)
    desk.submit(make_pairs(1))
    for _ in range(FATAL_CRASHES):
        [late] = desk.claim("aligner")
        outputs = desk.outputs(late)
        desk.crash()
        desk.crash()
        assert not claims.commit(ledger, late, outputs, Totals(pairs_done=1))
    assert totals(ledger)["aligner"] == Totals(pairs_failed=1, leases_lost=FATAL_CRASHES)


def test_counters_outlive_erasure_workers_and_gateways(open_site):
    def counters(site):
        exposition = site.http.get("/metrics").text
        return [
            list(by_stage(exposition, f"redraft_pairs_{name}_total").values())
            for name in ("done", "failed")
        ]

    site = open_site()
    with site.worker(toys()):
        batch_id = site.run([*make_pairs(19), Pair("odd", "displease the labeler", "Two.")])
    assert counters(site) == [[20, 19, 19], [0, 1, 0]]
    site.http.delete(f"/v1/batches/{batch_id}").raise_for_status()
    site.close()
    assert counters(open_site()) == [[20, 19, 19], [0, 1, 0]]


def test_a_stages_first_call_and_its_idle_time_are_no_part_of_its_cost(open_site):
    site = open_site()
    labeler = site.work()[1]
    labeler.seconds = 0.01
    site.run(make_pairs(1))
    assert totals(site.ledger)["labeler"].seconds_a_pair is None
    site.run(make_pairs(20))
    measured = totals(site.ledger)
    assert measured["classifier"].seconds_a_pair < 0.01 <= measured["labeler"].seconds_a_pair


def test_one_request_raises_a_stage_from_zero_and_is_answered_by_it(open_site):
    def classifiers_needed():
        return by_stage(site.http.get("/metrics").text, "redraft_workers_needed")["classifier"]

    site = open_site()
    site.work(toys()[:2])
    assert classifiers_needed() == 0 and site.http.get("/readyz").status_code == 200
    with ThreadPoolExecutor() as pool:
        answer = pool.submit(site.client.analyze, "One.", "Two.")
        wait_until(classifiers_needed, "the figure")
        site.work([Toy("classifier")])
        assert answer.result()["old"] == "One."


def test_a_loop_that_obeys_grows_only_the_slow_stage_and_loses_nothing(deploy, postgres):
    deployment = deploy(
        database_url=postgres.create_database(), drain_seconds=2, scale_down_seconds=2
    )
    costs = {"aligner": 0, "labeler": 0, "classifier": 0.03}
    figures = scaling_run.run(deployment, 240, costs, most=2, look_seconds=0.2)
    assert figures["each_pair_has_its_result"]
    assert figures["pairs_done_total"] == dict.fromkeys(STAGE_NAMES, 240)
    assert figures["leases_lost_total"] == dict.fromkeys(STAGE_NAMES, 0)
    history = [list(counts.values()) for _, counts in figures["workers"]]
    assert max(history) == [1, 1, 2] and history[-1] == [1, 1, 0]
