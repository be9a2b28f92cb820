"""The secret links that `redraft serve` prints."""

import re
from types import SimpleNamespace

from redraft.cli.greeting import greet
from redraft_core.records import Pair
from tests.service.harness import Site, problem, stored_bytes


def secrets_printed(capsys):
    return re.findall(r"/#token=(\S+)", capsys.readouterr().err)


def test_each_start_gives_new_links_to_the_reports_that_are_there(tmp_path, capsys):
    with Site(data_dir=tmp_path) as site:
        batch_id = site.client.submit([Pair("a", "", "")])["id"]
        greet(site.server)
        first, _ = secrets_printed(capsys)
    with Site(data_dir=tmp_path) as site:
        greet(site.server)
        own, school = secrets_printed(capsys)
        assert problem(site.http_with(first).get("/v1/batches")) == (401, "unauthorized")
        assert site.http_with(own).get("/v1/session").json() == {
            "tenant": "local",
            "teacher": None,
            "scopes": ["submit", "read", "erase"],
            "signed_in_by": "link",
        }
        assert site.http_with(own).get("/v1/batches").json()["batches"] == []
        assert site.http_with(school).get(f"/v1/batches/{batch_id}").status_code == 200
        assert own.encode() not in stored_bytes(site.ledger, tmp_path)


def test_signing_out_ends_a_link_and_prints_another_but_ends_no_key(open_site, capsys, caplog):
    site = open_site()
    greet(site.server)
    (first,) = secrets_printed(capsys)
    for secret in (first, site.key):
        assert site.http_with(secret).delete("/v1/session").status_code == 204
    (second,) = secrets_printed(capsys)
    statuses = [
        site.http_with(key).get("/v1/session").status_code for key in (first, second, site.key)
    ]
    assert statuses == [401, 200, 200]
    assert first not in caplog.text and second not in caplog.text


def test_a_server_that_others_can_reach_prints_no_link(open_site, monkeypatch, capsys):
    server = open_site().server
    monkeypatch.setattr(server, "_listener", SimpleNamespace(getsockname=lambda: ("0.0.0.0", 1)))
    greet(server)
    said = capsys.readouterr().err
    assert "token" not in said and "signs in with a key" in said
