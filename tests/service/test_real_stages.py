"""The shipped model through the commands that users run."""

import json
import re
import signal
import subprocess
from contextlib import closing
from itertools import cycle, takewhile

import msgspec
import psutil
from google.protobuf.json_format import MessageToDict

from redraft import Client, Record
from redraft.pipeline import shared_pipeline
from redraft_core.records import Comment, Pair
from redraft_evaluation.benchmarks.service_processes import REDRAFT, Deployment, wait_until
from redraft_proto.v1 import gateway_pb2, records_pb2
from tests.service.faults import EACH_FAULT_ONCE, FaultRun, our_pairs


def without_nulls(value):
    if isinstance(value, dict):
        return {key: without_nulls(item) for key, item in value.items() if item is not None}
    return [without_nulls(item) for item in value] if isinstance(value, list) else value


def as_record(message):
    return MessageToDict(
        message, preserving_proto_field_name=True, always_print_fields_with_no_presence=True
    )


def redraft(deployment, *arguments, **variables):
    command = [*REDRAFT, *map(str, arguments)]
    return subprocess.run(command, env=deployment.environment | variables, capture_output=True)


def assert_same_everywhere(deployment, pairs):
    expected = [Record.of(outcome) for outcome in shared_pipeline()(pairs)]
    source = deployment.folder / "pairs.jsonl"
    source.write_bytes(msgspec.json.Encoder().encode_lines(pairs))
    key = redraft(deployment, "keys", "create", "school").stdout.decode().strip()
    queued = redraft(deployment, "batch", source, "--server", deployment.url, REDRAFT_API_KEY=key)
    assert [json.loads(line) for line in queued.stdout.splitlines()] == expected
    assert queued.returncode == 0

    client = deployment.client("school")
    [batch] = client.batches()
    with deployment.rpc("school") as (stub, key):
        stream = stub.StreamResults(gateway_pb2.ResultsRequest(batch_id=batch["id"]), metadata=key)
        streamed = [as_record(getattr(one, one.WhichOneof("kind"))) for one in stream]
        assert streamed == without_nulls(expected)
        for pair, record in zip(pairs, expected, strict=True):
            assert client.analyze(**msgspec.to_builtins(pair)) == record
            message = records_pb2.Pair(**msgspec.to_builtins(pair))
            assert as_record(stub.Analyze(message, metadata=key)) == without_nulls(record)


def test_every_interface_gives_the_same_records(deploy):
    deployment = deploy()
    deployment.start_all()
    pairs = our_pairs()
    long = Pair("long", "", "")
    for pair in takewhile(lambda _: len(long.old.split()) <= 20_000, cycle(pairs)):
        long.old, long.new = f"{long.old}{pair.old}\n\n", f"{long.new}{pair.new}\n\n"
    long.comments = [Comment("Add evidence.", 0, 40, "Ms Ng"), Comment("Clarify your thesis.")]
    assert_same_everywhere(deployment, [*pairs[:20], long])


def test_no_fault_loses_doubles_or_changes_a_result(deploy, redis, postgres):
    deployment = deploy(database_url=postgres.create_database(), lease_seconds=3)
    FaultRun(deployment, redis, postgres).run(our_pairs()[:30], 280, EACH_FAULT_ONCE)


def test_serve_needs_no_set_up_replaces_a_dead_worker_and_stops_cleanly(tmp_path):
    with closing(Deployment(tmp_path)) as deployment:
        serve = deployment.start_serve(workers=2)
        [key] = re.findall(r"rdk_\w+", serve.log.read_text())
        [secret] = re.findall(r"/#token=(\S+)", serve.log.read_text())
        pairs = our_pairs()[:20]
        expected = shared_pipeline()(pairs)
        with Client(deployment.url, key) as client:
            assert list(client.analyze_stream(pairs)) == expected
            with Client(deployment.url, secret) as by_link:
                assert list(by_link.batches()) == list(client.batches()) != []
            taken = redraft(deployment, "serve", "--port", deployment.port)
            assert taken.returncode == 2 and b"already in use" in taken.stderr

            for pid in re.findall(r'"worker": "[^:]*:(\d+):', serve.log.read_text()):
                psutil.Process(int(pid)).kill()
            wait_until(lambda: serve.log.read_text().count("worker_ready") == 4, "new workers")
            assert client.analyze(pairs[0].old, pairs[0].new, id=pairs[0].id).typed() == expected[0]

        children = psutil.Process(serve.child.pid).children()
        serve.child.send_signal(signal.SIGINT)
        assert serve.child.wait(60) == 0
        assert serve.log.read_text().count("worker_stopped") == 2
        assert not [c for c in psutil.wait_procs(children, 5)[1] if c.status() != "zombie"]


def test_serve_says_why_its_workers_cannot_start(tmp_path):
    with closing(Deployment(tmp_path, model=tmp_path / "absent")) as deployment:
        failed = redraft(deployment, "serve", "--port", 0, "--workers", 1)
    assert failed.returncode == 2 and b"absent is unusable" in failed.stderr
