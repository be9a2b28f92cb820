"""One pair at once, through the stages' gRPC servers."""

import signal
from dataclasses import replace

from redraft_evaluation.benchmarks.service_processes import free_port, wait_until
from redraft_gateway import links
from redraft_jobs.roster import check_in, read_roster
from tests.service.harness import problem
from tests.service.toys import Toy, command, toys


def analyze(site, old="One."):
    return site.http.post("/v1/analyze", json={"old": old, "new": "Two."})


def test_a_pair_is_answered_and_not_stored(site):
    site.work()
    record = site.client.analyze("One.", "Two.", id="a", student_id="s", metadata={"n": 1})
    assert [record[key] for key in ("id", "old", "student_id")] == ["a", "One.", "s"]
    assert record["metadata"] == {"n": 1}
    assert list(site.client.batches()) == []


def test_failures_are_problems(open_site):
    site = open_site()
    site.work()
    assert problem(analyze(site, "")) == (422, "empty_draft")
    assert problem(analyze(site, "displease the labeler")) == (422, "too_odd")
    assert problem(analyze(site, "break the aligner")) == (500, "internal_error")


def test_a_missing_stage_is_named(open_site):
    site = open_site(analyze_seconds=0.5)
    site.work(toys()[:2])
    reply = analyze(site)
    assert problem(reply) == (503, "no_workers")
    assert reply.json()["detail"] == "No worker is running for: classifier."


def test_a_stuck_stage_runs_into_the_deadline(open_site):
    site = open_site(analyze_seconds=1)
    site.work()[1].gate.clear()
    assert problem(analyze(site)) == (504, "deadline_exceeded")


def test_requests_spread_over_live_replicas_and_avoid_a_dead_one(open_site):
    site = open_site()
    site.work(toys()[:2])
    [first], [second] = (site.work([Toy("classifier")]) for _ in range(2))
    with site.ledger.write() as db:
        alive = read_roster(db).serving("classifier")[0]
        check_in(db, [replace(alive, id="dead", address=f"127.0.0.1:{free_port()}")], 600)
    assert {analyze(site).status_code for _ in range(40)} == {200}
    assert len(first.seen) > 5 and len(second.seen) > 5


def test_a_silent_workers_calls_go_to_another_and_later_ones_avoid_it(site, monkeypatch):
    monkeypatch.setattr(links, "_SHUNNED_SECONDS", 600)
    site.work(toys()[:2])
    [stuck], [sound] = (site.work([Toy("classifier")]) for _ in range(2))
    stuck.gate.clear()
    assert [analyze(site).status_code for _ in range(12)] == [200] * 12
    assert len(stuck.seen) in (1, 2) and len(sound.seen) == 12


def test_a_frozen_workers_calls_go_to_another(open_site, deploy):
    site = open_site()
    site.work(toys()[:2])
    site.work([Toy("classifier")])
    frozen = deploy(lease_seconds=600).start("classifier", command("classifier"))
    wait_until(lambda: site.http.get("/readyz").json()["workers"]["classifier"] == 2, "the worker")
    assert {analyze(site).status_code for _ in range(4)} == {200}
    frozen.child.send_signal(signal.SIGSTOP)
    assert {analyze(site).status_code for _ in range(8)} == {200}


def test_a_pair_that_holds_up_its_workers_is_given_to_only_two(open_site):
    site = open_site(analyze_seconds=3)
    site.work(toys()[:2])
    classifiers = [site.work([Toy("classifier")])[0] for _ in range(3)]
    for classifier in classifiers:
        classifier.gate.clear()
    assert problem(analyze(site)) == (504, "deadline_exceeded")
    assert sum(len(classifier.seen) for classifier in classifiers) <= 2


def test_one_request_stays_with_one_model(open_site):
    site = open_site()
    crews = {model: site.work(toys(model=model)) for model in ("old", "new")}
    answers = {str(n): site.client.analyze("One.", "Two.", id=str(n))["model"] for n in range(8)}
    for model, stages in crews.items():
        answered = [pair_id for pair_id, used in answers.items() if used == model]
        assert answered and all(stage.seen == answered for stage in stages)
