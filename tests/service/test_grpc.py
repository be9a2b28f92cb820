import json

import grpc
import pytest
from google.protobuf.message_factory import GetMessageClass
from grpc import StatusCode
from grpc_health.v1 import health_pb2, health_pb2_grpc
from grpc_reflection.v1alpha import reflection_pb2, reflection_pb2_grpc

from redraft_jobs.roster import read_roster
from redraft_jobs.tenants import create_key, stage_secret
from redraft_proto.v1 import gateway_pb2 as calls
from redraft_proto.v1 import records_pb2, stages_pb2, stages_pb2_grpc
from tests.service.harness import refusal


def pair(pair_id, old="One.", **fields):
    return records_pb2.Pair(id=pair_id, old=old, new="Two.", **fields)


def test_every_rest_call_has_its_twin(site):
    rpc, auth = site.rpc, site.auth
    metadata = json.dumps({"user": 2**60 + 1}, separators=(",", ":"))
    pairs = [pair("a", metadata_json=metadata), pair("b", ""), pair("c", student_id="s"), pair("d")]
    request = calls.SubmitBatchRequest(pairs=pairs, idempotency_key="k", metadata_json='{"n":1}')
    batch = rpc.SubmitBatch(request, **auth)
    assert (batch.status, batch.metadata_json) == ("queued", '{"n":1}')
    assert rpc.SubmitBatch(request, **auth).id == batch.id
    doomed = rpc.SubmitBatch(calls.SubmitBatchRequest(pairs=pairs), **auth)
    assert rpc.CancelBatch(calls.BatchRef(batch_id=doomed.id), **auth).status == "cancelled"
    page = rpc.ListBatches(calls.ListBatchesRequest(limit=1), **auth)
    rest = rpc.ListBatches(calls.ListBatchesRequest(cursor=page.next_cursor), **auth)
    assert [b.id for b in [*page.batches, *rest.batches]] == [doomed.id, batch.id]

    site.work()
    site.client.wait(batch.id, timeout=60)
    reference = calls.BatchRef(batch_id=batch.id)
    assert rpc.GetBatch(reference, **auth).counts.succeeded == 3
    assert rpc.EraseStudent(calls.StudentRef(student_id="s"), **auth).erased == 2
    assert rpc.ErasePair(calls.PairRef(batch_id=batch.id, pair_id="d"), **auth).erased == 1
    match, _ = rpc.FindPairs(calls.FindPairsRequest(name="A"), **auth).pairs
    assert (match.batch_id, match.id, match.metadata_json) == (doomed.id, "a", metadata)
    place = calls.PositionRef(batch_id=match.batch_id, position=match.position)
    assert rpc.ErasePosition(place, **auth).erased == 1
    first, *others = rpc.StreamResults(calls.ResultsRequest(batch_id=batch.id), **auth)
    assert first.result.metadata_json == metadata
    assert first.result == rpc.Analyze(pairs[0], **auth)
    assert [other.failure.error.code for other in others] == ["empty_draft", "erased", "erased"]
    assert rpc.DeleteBatch(reference, **auth).erased == 4
    assert refusal(rpc.GetBatch, reference, **auth) == (StatusCode.NOT_FOUND, "batch_not_found")


def test_bad_input_names_its_cause(open_site):
    site = open_site()
    for request, code in [
        (pair("a", ""), "empty_draft"),
        (pair("a", metadata_json="{oops"), "invalid_request"),
        (pair("a", metadata_json="[]"), "invalid_request"),
    ]:
        assert refusal(site.rpc.Analyze, request, **site.auth) == (
            StatusCode.INVALID_ARGUMENT,
            code,
        )


def test_a_field_that_this_gateway_does_not_know_is_refused_by_number(open_site):
    site = open_site()
    later = records_pb2.Pair.FromString(pair("a").SerializeToString() + b"\xf8\x01\x01")
    with pytest.raises(grpc.RpcError, match=r"Unknown field pairs\[1\]\.31"):
        site.rpc.SubmitBatch(calls.SubmitBatchRequest(pairs=[pair("b"), later]), **site.auth)
    assert refusal(site.rpc.Analyze, later, **site.auth)[1] == "invalid_request"
    assert list(site.client.batches()) == []


def test_only_health_is_open(open_site):
    site = open_site()
    batch_id = site.client.submit([{"id": "a", "old": "One.", "new": "Two."}])["id"]
    other = [("authorization", f"Bearer {create_key(site.ledger, 'other')}")]
    for method in calls.DESCRIPTOR.services_by_name["Redraft"].methods:
        call, kind = getattr(site.rpc, method.name), GetMessageClass(method.input_type)
        for metadata in ([], [("authorization", "Bearer wrong")]):
            denied = refusal(call, kind(), metadata=metadata)
            assert denied == (StatusCode.UNAUTHENTICATED, "unauthorized")
        if "batch_id" in method.input_type.fields_by_name:
            assert refusal(call, kind(batch_id=batch_id), metadata=other)[0] == StatusCode.NOT_FOUND

    check = health_pb2.HealthCheckRequest(service="redraft.v1.Redraft")
    health = health_pb2_grpc.HealthStub(site.channel).Check(check)
    assert health.status == health_pb2.HealthCheckResponse.SERVING
    reflect = reflection_pb2_grpc.ServerReflectionStub(site.channel).ServerReflectionInfo
    listing = [reflection_pb2.ServerReflectionRequest(list_services="")]
    assert refusal(reflect, iter(listing))[0] == StatusCode.UNAUTHENTICATED
    services = next(reflect(iter(listing), **site.auth)).list_services_response.service
    assert "redraft.v1.Redraft" in [service.name for service in services]


def test_a_stage_listens_on_loopback_and_wants_the_secret_and_its_own_edition(open_site):
    site = open_site()
    site.work()
    with site.ledger.read() as db:
        [replica] = read_roster(db).serving("labeler")
    assert replica.address.startswith("127.0.0.1:")
    with grpc.insecure_channel(replica.address) as channel:
        run = stages_pb2_grpc.LabelerStub(channel).Run
        request = stages_pb2.StageRequest(edition="another")
        assert refusal(run, request)[0] == StatusCode.UNAUTHENTICATED
        assert refusal(run, request, **site.auth)[0] == StatusCode.UNAUTHENTICATED
        secret = [("authorization", f"Bearer {stage_secret(site.ledger)}")]
        assert refusal(run, request, metadata=secret)[0] == StatusCode.FAILED_PRECONDITION
