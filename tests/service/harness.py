"""The real gateway and workers as threads of the test's process, with toy stages."""

import re
import socket
import subprocess
import threading
from contextlib import ExitStack, closing, contextmanager

import grpc
import httpx2
import pytest
from click.testing import CliRunner

from redraft import Client
from redraft.cli import main
from redraft_evaluation.benchmarks.service_processes import LOOPBACK
from redraft_gateway.server import GatewayServer
from redraft_jobs.settings import Settings
from redraft_jobs.tables import metadata
from redraft_jobs.tenants import create_key
from redraft_jobs.worker import Worker
from redraft_proto.v1 import gateway_pb2_grpc
from tests.service.toys import toys


class Site(ExitStack):
    """A running gateway, and the tenant "school" with each way to call it."""

    def __init__(self, **settings):
        super().__init__()
        self.settings = Settings(**settings)
        self.server = self.enter_context(closing(GatewayServer(self.settings, LOOPBACK, 0, 0)))
        self.ledger, self.url = self.server.ledger, self.server.url
        self.shares = self.server.service.shares
        self.workers = []
        thread = threading.Thread(target=self.server.run)
        thread.start()
        self.callback(thread.join)
        self.callback(self.server.stop)
        self.key = create_key(self.ledger, "school")
        self.client = self.enter_context(Client(self.url, self.key, retry_seconds=0))
        self.http = self.http_with(self.key)
        self.channel = self.enter_context(
            grpc.insecure_channel(f"{LOOPBACK}:{self.server.grpc_port}")
        )
        self.rpc = gateway_pb2_grpc.RedraftStub(self.channel)
        self.auth = {"metadata": [("authorization", f"Bearer {self.key}")], "timeout": 60}

    def http_with(self, key):
        headers = {"authorization": f"Bearer {key}"} if key else {}
        return self.enter_context(httpx2.Client(base_url=self.url, headers=headers, timeout=120))

    def http_of(self, tenant):
        return self.http_with(create_key(self.ledger, tenant))

    def auth_of(self, tenant):
        return {
            **self.auth,
            "metadata": [("authorization", f"Bearer {create_key(self.ledger, tenant)}")],
        }

    def connect(self, sent=b""):
        """A bare connection to the HTTP port, on which these bytes were sent."""
        connection = socket.create_connection((LOOPBACK, int(self.url.rpartition(":")[2])), 60)
        self.enter_context(connection).sendall(sent)
        return connection

    def begin(self, request, body=b"", length=None):
        """The connection of a request such as "GET /v1/batches" by "school", not yet answered."""
        head = f"{request} HTTP/1.1\r\nhost: x\r\nauthorization: Bearer {self.key}\r\n"
        return self.connect(f"{head}content-length: {length or len(body)}\r\n\r\n".encode() + body)

    def client_of(self, tenant):
        return self.enter_context(Client(self.url, create_key(self.ledger, tenant)))

    @contextmanager
    def worker(self, stages):
        self.workers.append(Worker(stages, self.settings))
        with self.workers[-1].running():
            try:
                yield stages
            finally:
                for stage in stages:
                    if hasattr(stage, "gate"):
                        stage.gate.set()

    def work(self, stages=None):
        """Starts a worker for the rest of the test, and returns its stages."""
        return self.enter_context(self.worker(stages or toys()))

    def run(self, pairs, **options):
        """The id of a batch that has ended."""
        return self.client.wait(self.client.submit(pairs, **options)["id"], timeout=120)["id"]

    def codes(self, batch_id):
        """Each pair's error code, or None."""
        return [record.get("error", {}).get("code") for record in self.client.results(batch_id)]


def problem(reply):
    """A refusal's status and code, once it is seen to follow RFC 9457."""
    assert reply.headers["content-type"] == "application/problem+json"
    body = reply.json()
    assert body["status"] == reply.status_code
    assert body["title"] and body["detail"]
    return reply.status_code, body["code"]


def tenant_calls(site, batch_id):
    """Every operation under /v1 that the OpenAPI document lists."""
    for path, methods in site.http.get("/openapi.json").json()["paths"].items():
        if path.startswith("/v1/"):
            for method in methods:
                yield method, path, re.sub(r"{\w+}", "0", path.replace("{batch_id}", batch_id))


def refusal(call, request, **options):
    """A refused gRPC call's status and code."""
    with pytest.raises(grpc.RpcError) as raised:
        next(call(request, **options))
    return raised.value.code(), dict(raised.value.trailing_metadata()).get("redraft-code")


def redraft(database_url, *arguments, **options):
    """An operator's command, run in this process."""
    runner = CliRunner(env={"REDRAFT_DATABASE_URL": database_url})
    return runner.invoke(main, list(map(str, arguments)), catch_exceptions=False, **options)


def stored_bytes(ledger, folder):
    """Every file in the folder, and every row if the ledger is PostgreSQL."""
    # Read by another process: closing SQLite's files here would drop this one's locks on them.
    files = [path for path in folder.rglob("*") if path.is_file()]
    stored = subprocess.run(["cat", *files], capture_output=True, input=b"").stdout
    if not ledger.is_sqlite:
        with ledger.read() as db:
            rows = [db.execute(table.select()).all() for table in metadata.sorted_tables]
        stored += repr([tuple(row) for table in rows for row in table]).encode()
    return stored
