"""The ledger's rules, one step at a time and without threads."""

from collections import Counter

import msgspec
import pytest
import sqlalchemy as sa
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from redraft_core.records import Pair
from redraft_core.stage import STAGE_NAMES
from redraft_jobs import batches, claims
from redraft_jobs.recovery import FATAL_CRASHES, recover
from redraft_jobs.roster import Roster
from redraft_jobs.submission import CHUNK_PAIRS
from redraft_jobs.tables import chunks, handoffs
from tests.service.desk import Desk, crew
from tests.service.toys import make_pairs


@pytest.fixture
def desk(ledger):
    return Desk(ledger)


def test_a_worker_that_comes_back_late_commits_nothing(desk):
    batch_id = desk.submit(make_pairs(1))
    for stage in STAGE_NAMES:
        [late] = desk.claim(stage)
        assert not desk.claim(stage)
        outputs = desk.outputs(late)
        desk.crash()
        [current] = desk.claim(stage)
        assert not claims.commit(desk.ledger, late, outputs)
        assert claims.commit(desk.ledger, current, outputs)
        assert not claims.commit(desk.ledger, current, outputs)
    assert desk.batch(batch_id).counts == batches.Counts(1, 1, 0)


def test_a_pair_fails_only_after_repeated_crashes_while_alone(desk):
    batch_id = desk.submit(make_pairs(3))
    desk.claim("aligner")
    desk.crash()
    assert not desk.claim("aligner", alone=False)
    for _ in range(FATAL_CRASHES - 1):
        assert desk.batch(batch_id).counts.failed == 0
        [suspect] = desk.claim("aligner", most=10)
        assert (suspect.first, suspect.last) == (0, 0)
        desk.crash()
    desk.drain()
    first, *mates = desk.records(batch_id)
    assert first["error"]["code"] == "worker_crashed"
    assert [mate["old"] for mate in mates] == ["Buses are bad. 1", "Buses are bad. 2"]


def test_busy_tenants_alternate_and_a_newcomer_waits_for_one_chunk(desk):
    large = desk.submit(make_pairs(5_000))
    while desk.work("aligner"):
        pass
    small = desk.submit(make_pairs(1), "newcomer")
    assert [claim.batch_id for claim in desk.work("aligner")] == [small]
    for stage in STAGE_NAMES[1:]:
        assert [desk.work(stage)[0].batch_id for _ in range(2)] == [large, small]

    rival = desk.submit(make_pairs(500), "rival")
    finished = [[c for stage in STAGE_NAMES for c in desk.work(stage)][-1] for _ in range(20)]
    assert Counter(claim.batch_id for claim in finished) == {large: 10, rival: 10}


def test_a_stream_of_small_batches_does_not_hold_up_a_large_one(desk):
    large = desk.submit(make_pairs(10 * CHUNK_PAIRS))
    waiting = {desk.submit(make_pairs(1), tenant): tenant for tenant in ("a", "b", "c")}
    for _ in range(24):
        [done] = [desk.work(stage) for stage in STAGE_NAMES][-1]
        if tenant := waiting.get(done.batch_id):
            waiting[desk.submit(make_pairs(1), tenant)] = tenant
    assert desk.batch(large).counts.succeeded >= 4 * CHUNK_PAIRS


def test_the_aligner_runs_ahead_by_a_window_that_grows_with_the_workers(desk):
    def run_ahead():
        return sum(1 for _ in iter(lambda: desk.work("aligner"), []))

    desk.submit(make_pairs(40 * CHUNK_PAIRS))
    assert run_ahead() == desk.roster.window < 10
    desk.roster = Roster(crew("v1") + crew("v1", ["classifier"] * 2))
    assert run_ahead() == 4


def test_a_stage_needs_no_call_only_while_each_of_its_workers_holds_a_chunk(desk):
    def busy_stages():
        return [s for s in STAGE_NAMES if claims.all_are_busy(desk.ledger, desk.roster, s)]

    desk.submit(make_pairs(3 * CHUNK_PAIRS))
    while desk.work("aligner"):
        assert not busy_stages()
    desk.claim("labeler")
    assert busy_stages() == ["labeler"]
    desk.roster = Roster(crew("v1") + crew("v1", ["labeler"]))
    assert not busy_stages()
    desk.claim("labeler")
    assert busy_stages() == ["labeler"]
    desk.roster = Roster()
    assert busy_stages() == ["labeler"]
    desk.crash()
    assert not busy_stages()


def test_long_essays_make_small_chunks(desk):
    desk.submit(make_pairs(4, text="Buses are often late here. " * 4_000))
    [claim] = desk.claim("aligner")
    assert claim.last < 3


def test_a_chunk_keeps_its_model_or_starts_again_with_the_new_one(desk):
    batch_id = desk.submit(make_pairs(2))
    desk.work("aligner")
    desk.roster = Roster(crew("v1") + crew("v2"))
    recover(desk.ledger, desk.roster)
    assert not desk.claim("aligner", "v2") and not desk.claim("labeler", "v2")
    assert desk.work("labeler")

    desk.roster = Roster(crew("v1", STAGE_NAMES[:2]) + crew("v2"))
    recover(desk.ledger, desk.roster)
    assert not desk.claim("aligner", "v1")
    assert all(desk.work(stage, "v2") for stage in STAGE_NAMES)
    assert [record["model"] for record in desk.records(batch_id)] == ["v2", "v2"]


STEPS = st.one_of(
    st.tuples(st.sampled_from(["claim", "work", "work"]), st.sampled_from(STAGE_NAMES)),
    st.tuples(st.sampled_from(["commit", "commit", "erase", "crash"]), st.integers(0, 19)),
)


@settings(
    max_examples=25,
    derandomize=True,
    deadline=None,
    suppress_health_check=list(HealthCheck),
)
@given(steps=st.lists(STEPS, min_size=8, max_size=25), cancel=st.booleans())
def test_any_history_gives_each_pair_one_outcome_and_true_counts(desk, steps, cancel):
    pairs = make_pairs(20)
    batch_id, held, erased = desk.submit(pairs), [], set()
    for step, argument in steps:
        if step == "claim":
            held += [(claim, desk.outputs(claim)) for claim in desk.claim(argument)]
        elif step == "work":
            desk.work(argument)
        elif step == "commit" and held:
            claims.commit(desk.ledger, *held[argument % len(held)])
        elif step == "erase":
            desk.erase_pair(batch_id, f"p{argument}")
            erased.add(f"p{argument}")
        elif step == "crash":
            desk.crash()
    if cancel:
        desk.cancel(batch_id)
    for claim, outputs in held:
        claims.commit(desk.ledger, claim, outputs)
    desk.drain()

    records = desk.records(batch_id)
    for pair, record in zip(pairs, records, strict=True):
        code = record.get("error", {}).get("code")
        assert record["id"] == pair.id and (code == "erased") == (pair.id in erased)
        assert code or msgspec.convert(record, Pair) == pair
    failed = sum("error" in record for record in records)
    assert desk.batch(batch_id).counts == batches.Counts(20, 20 - failed, failed)
    with desk.ledger.read() as db:
        assert not db.execute(sa.select(chunks)).all() + db.execute(sa.select(handoffs)).all()
