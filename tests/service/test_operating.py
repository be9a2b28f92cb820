"""What an operator handles: keys, settings and TLS."""

import os
import shutil
import ssl
import subprocess
import sys
from pathlib import Path

import grpc
import pytest
from click.testing import CliRunner

from redraft import Client, SetupError
from redraft.cli import main
from redraft.cli.serve import plan_workers
from redraft_core.stage import STAGE_NAMES
from redraft_jobs.roster import read_roster
from redraft_jobs.settings import load_settings
from redraft_jobs.settings_page import settings_page
from redraft_jobs.worker import Worker
from redraft_proto.v1 import gateway_pb2_grpc, records_pb2, stages_pb2, stages_pb2_grpc
from tests.service.toys import toys

ROOT = Path(__file__).parents[2]


def test_keys_are_made_listed_and_revoked_while_the_service_runs(open_site, tmp_path):
    def keys(*arguments):
        return CliRunner(env={"REDRAFT_DATA_DIR": str(tmp_path)}).invoke(main, ["keys", *arguments])

    site = open_site()
    [key] = keys("create", "Écoles 2").stdout.splitlines()
    assert site.http_with(key).get("/v1/batches").status_code == 200
    [key_id] = [line.split()[0] for line in keys("list").stdout.splitlines() if "Écoles" in line]
    assert keys("revoke", key_id).exit_code == 0
    assert site.http_with(key).get("/v1/batches").status_code == 401
    assert "revoked" in keys("list").stdout and key not in keys("list").stdout
    assert keys("webhook", "school", "http://127.0.0.1:1/hook").stdout.startswith("whsec_")
    for mistake in (
        ["revoke", "nothing"],
        ["create", ""],
        ["webhook", "school", "file:///hook"],
        ["webhook", "nobody", "--remove"],
        ["webhook", "school"],
    ):
        assert keys(*mistake).exit_code == 2


@pytest.mark.parametrize(
    ("name", "value"),
    [
        ("REDRAFT_RETENTION_DAYS", "-1"),
        ("REDRAFT_BROKER_URL", "amqp://me:hunter2@127.0.0.1"),
        ("REDRAFT_TLS_CERT", __file__),
        ("REDRAFT_STAGE_TLS_CERT", "absent.pem"),
    ],
    ids=["retention", "broker", "certificate-alone", "absent-file"],
)
def test_a_bad_setting_is_named(monkeypatch, name, value):
    monkeypatch.setenv(name, value)
    with pytest.raises(SetupError, match=name) as refused:
        load_settings()
    assert "hunter2" not in refused.value.message


def test_serve_loads_a_gpu_once():
    assert plan_workers(3, "cpu") == [STAGE_NAMES] * 3
    assert sum("classifier" in stages for stages in plan_workers(3, "cuda:1")) == 1


def certificate(folder, name, alternative):
    cert, key = folder / f"{name}.pem", folder / f"{name}.key"
    request = ["openssl", "req", "-x509", "-nodes", "-newkey", "rsa:2048", "-subj", f"/CN={name}"]
    files = ["-addext", f"subjectAltName={alternative}", "-out", cert, "-keyout", key]
    subprocess.run(request + files, check=True, capture_output=True)
    return cert, key


@pytest.mark.skipif(not shutil.which("openssl"), reason="openssl is not installed")
def test_tls_covers_rest_grpc_and_the_stages(open_site, tmp_path):
    cert, key = certificate(tmp_path, "gateway", "IP:127.0.0.1")
    stage_cert, stage_key = certificate(tmp_path, "stage", "DNS:redraft-stage")
    site = open_site(tls_cert=cert, tls_key=key, stage_tls_cert=stage_cert, stage_tls_key=stage_key)
    site.work()
    with Client(site.url, site.key, verify=ssl.create_default_context(cafile=cert)) as trusting:
        assert trusting.analyze("One.", "Two.")["old"] == "One."
    with pytest.raises(SetupError, match="CERTIFICATE_VERIFY_FAILED"):
        site.client.analyze("One.", "Two.")

    # A connection that never begins its handshake makes way too.
    site.server.http.most_connections = 1
    silent = site.connect()
    with Client(site.url, site.key, verify=ssl.create_default_context(cafile=cert)) as trusting:
        assert list(trusting.batches()) == [] and silent.recv(1) == b""

    pair = records_pb2.Pair(old="One.", new="Two.")
    credentials = grpc.ssl_channel_credentials(cert.read_bytes())
    with grpc.secure_channel(f"127.0.0.1:{site.server.grpc_port}", credentials) as channel:
        assert gateway_pb2_grpc.RedraftStub(channel).Analyze(pair, **site.auth).old == "One."
    with pytest.raises(grpc.RpcError, match="UNAVAILABLE"):
        site.rpc.Analyze(pair, **site.auth)
    with site.ledger.read() as db:
        address = read_roster(db).replicas[0].address
    with grpc.insecure_channel(address) as plain, pytest.raises(grpc.RpcError, match="UNAVAILABLE"):
        stages_pb2_grpc.AlignerStub(plain).Run(stages_pb2.StageRequest())


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux answers on all of 127/8")
def test_the_gateway_finds_a_worker_at_another_address(open_site):
    site = open_site()
    with Worker(toys(), site.settings).running(host="127.0.0.2"):
        assert site.client.analyze("One.", "Two.")["old"] == "One."


def test_the_settings_page_is_current():
    assert (ROOT / "docs/settings.md").read_text() == settings_page()


def test_the_stubs_are_current(tmp_path):
    variables = os.environ | {"PYTHON": sys.executable}
    subprocess.run(["sh", ROOT / "proto/generate.sh", tmp_path], env=variables, check=True)
    made = list(tmp_path.rglob("*.py*"))
    assert len(made) == 8
    for path in made:
        assert path.read_text() == (ROOT / "src" / path.relative_to(tmp_path)).read_text()
