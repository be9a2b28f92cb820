"""A request's id and `traceparent` at the gateway: taken or made, echoed, and logged."""

import grpc
import pytest
from structlog.testing import capture_logs

from redraft_gateway.service import Service
from redraft_jobs.tracing import add_trace
from redraft_proto.v1 import gateway_pb2 as calls

TRACED = {"x-request-id": "lms-42", "traceparent": f"00-{'a1' * 16}-{'b2' * 8}-01"}
BODY = {"pairs": [{"id": "a", "old": "", "new": ""}]}


def over_rest(site, headers):
    return site.http.post("/v1/batches", json=BODY, headers=headers).headers["x-request-id"]


def over_grpc(site, headers):
    metadata = list((dict(site.auth["metadata"]) | headers).items())
    try:
        _, call = site.rpc.SubmitBatch.with_call(
            calls.SubmitBatchRequest(**BODY), metadata=metadata
        )
    except grpc.RpcError as refused:
        call = refused
    return dict(call.trailing_metadata())["x-request-id"]


@pytest.mark.parametrize("submit", [over_rest, over_grpc])
def test_a_calls_id_is_echoed_and_in_its_log_lines_however_it_ends(open_site, monkeypatch, submit):
    site = open_site()
    with capture_logs([add_trace]) as logged:
        assert submit(site, TRACED) == "lms-42"
        made = [submit(site, {"x-request-id": "Jo Kim", "traceparent": "Jo Kim"}), submit(site, {})]
        assert submit(site, {"x-request-id": "refused", "authorization": "Bearer no"}) == "refused"
        monkeypatch.setattr(Service, "submit", lambda *_: 1 / 0)
        assert submit(site, {"x-request-id": "failed"}) == "failed"
        site.close()

    def events(request_id):
        return {line["event"] for line in logged if line.get("request_id") == request_id}

    assert len(set(made)) == 2 and "Jo Kim" not in str(logged)
    for request_id in ("lms-42", *made):
        assert events(request_id) == {"batch_accepted", "batch_completed", "request"}
    assert (events("refused"), events("failed")) == ({"request"}, {"request", "call_failed"})
    traced = {line["request_id"] for line in logged if line.get("trace_id") == "a1" * 16}
    assert traced == {"lms-42"}
