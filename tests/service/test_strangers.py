"""Callers without a key, and callers who send or read too slowly, keep nobody out."""

import socket
import sys
import threading
from contextlib import suppress

import grpc
import httpx2
import pytest
from grpc import StatusCode
from grpc_health.v1 import health_pb2, health_pb2_grpc

from redraft_core.records import Pair
from redraft_evaluation.benchmarks.service_processes import LOOPBACK, REDRAFT, wait_until
from redraft_gateway import connections, rpc
from redraft_jobs import rpc as shared_rpc
from redraft_jobs.roster import read_roster
from redraft_jobs.settings import MEBIBYTE
from redraft_proto.v1 import gateway_pb2

HEALTHZ = b"GET /healthz HTTP/1.1\r\nhost: x\r\n\r\n"
CHECK = "/grpc.health.v1.Health/Check"
SERVING = health_pb2.HealthCheckResponse(status="SERVING")


@pytest.fixture
def silence():
    """Makes the requests of a gRPC call that never sends its message."""
    over = threading.Event()
    yield lambda: iter(over.wait, True)
    over.set()


@pytest.fixture
def impatient(monkeypatch):
    for name in ("HEADER_SECONDS", "STALL_SECONDS", "SWEEP_SECONDS"):
        monkeypatch.setattr(connections, name, 0.5)
    monkeypatch.setattr(rpc, "SUBMISSION_SECONDS", 0.5)


def read_to_the_end(connection):
    received = b""
    with suppress(ConnectionResetError):
        while piece := connection.recv(1 << 16):
            received += piece
    return received


def test_health_calls_that_never_send_their_message_hold_nothing(open_site, silence):
    site = open_site()
    site.work()
    with site.ledger.read() as db:
        worker = site.enter_context(grpc.insecure_channel(read_roster(db).replicas[0].address))
    calls = [
        channel.stream_unary(CHECK).future(silence(), timeout=60)
        for channel in (site.channel, worker)
        for _ in range(70)
    ]
    assert {call.result() for call in calls} == {SERVING.SerializeToString()}
    assert site.client.analyze("One.", "Two.")["old"] == "One."


def test_health_has_only_so_many_watchers(open_site, monkeypatch):
    monkeypatch.setattr(shared_rpc, "MOST_WATCHERS", 1)
    health = health_pb2_grpc.HealthStub(open_site().channel)
    first = health.Watch(health_pb2.HealthCheckRequest())
    assert next(first) == SERVING
    with pytest.raises(grpc.RpcError, match="RESOURCE_EXHAUSTED"):
        next(health.Watch(health_pb2.HealthCheckRequest()))
    first.cancel()


@pytest.mark.skipif(sys.platform != "linux", reason="reads /proc")
def test_huge_messages_are_not_read_and_idle_sockets_make_way(deploy, cleanup):
    deployment = deploy()
    limited = ["sh", "-c", 'ulimit -n 256 && exec "$@"', "sh", *REDRAFT]
    gateway = deployment.start("gateway", [*limited, "gateway", "--port", deployment.port])
    grpc_port = deployment.wait_for({})["grpc_port"]
    before, huge = gateway.peak_bytes, bytes(64 * MEBIBYTE)
    with grpc.insecure_channel(f"{LOOPBACK}:{grpc_port}") as channel:
        for compression in (None, grpc.Compression.Gzip):
            assert channel.unary_unary(CHECK)(huge, compression=compression)
        with pytest.raises(grpc.RpcError, match="UNAUTHENTICATED"):
            channel.unary_unary("/redraft.v1.Redraft/SubmitBatch")(huge)
    assert gateway.peak_bytes - before < len(huge) / 2

    idle = [
        cleanup.enter_context(socket.create_connection((LOOPBACK, port), 60))
        for port in (deployment.port, grpc_port)
        for _ in range(280)
    ]
    assert httpx2.get(f"{deployment.url}/readyz", timeout=60).status_code == 200
    assert read_to_the_end(idle[0]) == b""
    assert "Too many open files" not in gateway.log.read_text()


def test_the_longest_idle_connection_makes_way_and_a_busy_one_never(open_site, monkeypatch):
    monkeypatch.setattr(connections, "HEADER_SECONDS", 600)
    site = open_site()
    site.server.http.most_connections = 3
    busy = site.begin("POST /v1/analyze", b"{", length=2)
    wait_until(lambda: site.shares.analyses.held, "the request")
    longest, newer = site.connect(), site.connect(HEALTHZ[:9])
    assert site.http.get("/healthz").status_code == 200
    assert read_to_the_end(longest) == b""
    newer.sendall(HEALTHZ[9:])
    busy.sendall(b"}")
    assert (newer.recv(12), busy.recv(12)) == (b"HTTP/1.1 200", b"HTTP/1.1 422")


def test_headers_are_bounded_in_time(open_site, impatient):
    site = open_site()
    for connection in [site.connect(sent) for sent in (b"", HEALTHZ[:-2], HEALTHZ + b"GET /")]:
        read_to_the_end(connection)
    assert not site.server.http.idle


def test_headers_and_pipelines_are_bounded_in_size(open_site, monkeypatch):
    monkeypatch.setattr(connections, "HEADER_SECONDS", 600)
    site = open_site()
    endless = site.connect(HEALTHZ[:-2] + b"cookie: ")
    with pytest.raises(ConnectionError):
        for _ in range(1000):
            endless.sendall(b"x" * 100_000)
    assert read_to_the_end(site.connect(HEALTHZ * 200)).count(b"200 OK") < 100
    assert site.http.get("/healthz", headers={"cookie": "x" * 30_000}).status_code == 200


def test_a_body_or_a_message_that_stops_coming_is_refused(open_site, impatient, silence):
    site = open_site()
    stalled = site.begin("POST /v1/batches", bytes(2 * MEBIBYTE), length=3 * MEBIBYTE)
    assert stalled.recv(12) == b"HTTP/1.1 408"
    submit = site.channel.stream_unary("/redraft.v1.Redraft/SubmitBatch")
    error = submit.future(silence(), **site.auth).exception()
    assert error.code() == StatusCode.DEADLINE_EXCEEDED
    assert dict(error.trailing_metadata())["redraft-code"] == "request_timeout"
    assert not site.shares.spools.held and not site.shares.submissions.held


def test_a_reply_that_nobody_reads_gives_back_its_turn(open_site, impatient):
    site = open_site()
    site.work()
    batch_id = site.run([Pair("a", "Long. " * 40_000, "Long. " * 40_000)] * 50)
    options = [("grpc.http2.bdp_probe", 0)]
    channel = site.enter_context(
        grpc.insecure_channel(f"{LOOPBACK}:{site.server.grpc_port}", options)
    )
    request = gateway_pb2.ResultsRequest(batch_id=batch_id).SerializeToString()
    stream = channel.unary_stream("/redraft.v1.Redraft/StreamResults")(request, **site.auth)
    unread = site.begin(f"GET /v1/batches/{batch_id}/results")
    assert next(stream) and unread.recv(12) == b"HTTP/1.1 200"
    wait_until(lambda: not site.shares.streams.held, "both to be given up", 30)
    # Neither may pass for a whole one.
    assert not read_to_the_end(unread).endswith(b"0\r\n\r\n")
    with pytest.raises(grpc.RpcError):
        list(stream)
