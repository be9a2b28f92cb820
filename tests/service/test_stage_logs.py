"""A request's id and traceparent in the logs of worker processes."""

import json

from redraft_evaluation.benchmarks.service_processes import wait_until
from redraft_proto.v1 import records_pb2
from tests.service.toys import command, toys


def trace(number):
    return {"x-request-id": f"call-{number}", "traceparent": f"00-{number:032x}-{'b' * 16}-01"}


def test_queued_and_direct_work_is_logged_under_its_own_request(open_site, deploy):
    site = open_site()
    site.work([stage for stage in toys() if stage.name != "labeler"])
    labeler = deploy().start("labeler", command("labeler"))
    wait_until(lambda: "worker_ready" in labeler.log.read_text(), "the labeler")
    good, bad = ({"id": "p", "old": old, "new": "Two."} for old in ("One.", "break the labeler"))
    for number, pair in ((1, good), (2, bad)):
        batch = site.http.post("/v1/batches", json={"pairs": [pair]}, headers=trace(number)).json()
        site.client.wait(batch["id"], timeout=120)
    site.http.post("/v1/analyze", json=bad, headers=trace(3))
    metadata = [*site.auth["metadata"], *trace(4).items()]
    site.rpc.Analyze(records_pb2.Pair(**good), metadata=metadata, timeout=60)

    wait_until(lambda: "call-4" in labeler.log.read_text(), "the last line")
    ready, *lines = map(json.loads, labeler.log.read_text().splitlines())
    assert ready["event"] == "worker_ready" and "request_id" not in ready
    failure = "The labeler failed with ValueError"
    expected = {
        1: ["chunk_done"],
        2: [failure, "chunk_done"],
        3: [failure, "pair_done"],
        4: ["pair_done"],
    }
    assert len(lines) == 6
    for number, events in expected.items():
        own = [line for line in lines if line["request_id"] == f"call-{number}"]
        assert [line["event"].partition("\n")[0] for line in own] == events
        assert {line["traceparent"] for line in own} == {trace(number)["traceparent"]}
