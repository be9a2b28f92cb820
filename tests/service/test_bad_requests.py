import http.client
import io
import json
import sys
from contextlib import closing, suppress
from itertools import repeat

import httpx2
import pytest
import schemathesis
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st
from schemathesis import GenerationMode, checks
from schemathesis.specs.openapi import checks as openapi_checks

from redraft_core.errors import InputError
from redraft_core.records import Pair
from redraft_evaluation.benchmarks.service_processes import LOOPBACK
from redraft_gateway.bodies import parse_pair
from redraft_jobs.settings import MEBIBYTE
from redraft_jobs.tenants import create_key
from tests.service.harness import problem, tenant_calls
from tests.service.toys import make_pairs

SECRET = "zanzibarquux"
PAIR = f'"id": "a", "old": "{SECRET}", "new": "{SECRET}"'


def test_malformed_bodies_are_refused_by_name_and_not_echoed(open_site):
    site = open_site()
    for content, cause in [
        ("", "truncated"),
        (SECRET, "malformed"),
        ("[]", "Expected `object`"),
        ("{}", "`pairs`"),
        ('{"pairs": []}', "at least one"),
        (f'{{"pairs": ["{SECRET}"]}}', "pairs[0]"),
        (f'{{"pairs": [{{"id": "a", "old": "{SECRET}"}}]}}', "`new`"),
        (f'{{"pairs": [{{{PAIR}}}, {{{PAIR}, "student_id": 7}}]}}', "pairs[1].student_id"),
        (f'{{"pairs": [{{{PAIR}, "metadata": [1]}}]}}', "pairs[0].metadata"),
        (f'{{"pairs": [{{{PAIR}}}], "metadata": {{"n": {"9" * 5000}}}}}', "metadata"),
        ('{"pairs": [{"old": "a", "new": "b"}]}', "pairs[0].id"),
        (f'{{"pairs": [{{{PAIR}, "studentId": "{SECRET}"}}]}}', "`studentId` - at `$.pairs[0]`"),
        (f'{{"pairs": [{{{PAIR}}}], "metaData": {{}}}}', "`metaData`"),
        (f'{{"pairs": [{{{PAIR}, "error": {{"code": "a", "message": "b"}}}}]}}', "in their place"),
        (f'{{"pairs": [{{"id": "a", "error": {{"message": "{SECRET}"}}}}]}}', "pairs[0].error"),
        (
            '{"pairs": [{"id": "a", "error": {"code": "a", "message": "\\ud83d"}}]}',
            "pairs[0].error",
        ),
        ('{"pairs": [{"id": "a", "error": {"code": "erased", "message": ""}}]}', "`erased`"),
        ('{"metadata": ' + "[" * 100_000, "nested"),
        (b'{"pairs": [{"id": "a", "old": "caf\xe9", "new": "b"}]}', "UTF-8"),
    ]:
        reply = site.http.post("/v1/batches", content=content)
        assert problem(reply)[0] == 422
        assert cause in reply.json()["detail"] and SECRET not in reply.text
    assert list(site.client.batches()) == []
    assert problem(site.http.get("/v1/nothing")) == (404, "not_found")
    assert problem(site.http.put("/v1/batches")) == (405, "method_not_allowed")


def test_unknown_fields_and_parameters_are_refused_by_name(site):
    batch_id = site.client.submit(make_pairs(1))["id"]
    replies = [
        site.http.request(m, f"{path}?dryRun=1") for m, _, path in tenant_calls(site, batch_id)
    ]
    replies += [
        site.http.post("/v1/analyze", json={"old": "A.", "new": "B.", "dryRun": 1}),
        site.http.post("/v1/pairs/search", json={"name": "a", "dryRun": 1}),
        site.http.post("/v1/uploads", files={"dryRun": ("a.txt", b"A.")}),
        site.http.post("/v1/uploads", files={"pairs": ("a.csv", b"")}, data={"dryRun": "1"}),
    ]
    for reply in replies:
        assert problem(reply) == (422, "invalid_request") and "`dryRun`" in reply.text
    assert [batch["status"] for batch in site.client.batches()] == ["queued"]


TRICKY = st.lists(st.sampled_from([*'\\"/udD8é', "\\ud83d", "\ud83d", "\udc00", "\U0001f68c"]))


@settings(max_examples=200, derandomize=True, deadline=None)
@given(text=TRICKY.map("".join) | st.text())
def test_text_is_read_as_the_standard_library_reads_it(text):
    body = json.dumps({"old": text, "new": "x", "metadata": {text: text}})
    assert parse_pair(io.BytesIO(body.encode())) == Pair(id="pair", **json.loads(body))


@settings(max_examples=200, derandomize=True, deadline=None)
@given(noise=st.binary(max_size=8), at=st.integers(0, 60))
def test_a_damaged_body_is_a_pair_or_an_input_error(noise, at):
    body = b'{"old": "One \\u00e9.", "new": "Two.", "metadata": {"a": [1]}}'
    with suppress(InputError):
        assert isinstance(parse_pair(io.BytesIO(body[:at] + noise + body[at:])), Pair)


@pytest.mark.skipif(sys.platform != "linux", reason="reads /proc")
def test_oversized_requests_are_refused_under_a_memory_cap(deploy):
    deployment = deploy()
    gateway = deployment.start_gateway()
    deployment.wait_for({})
    headers = {"authorization": f"Bearer {create_key(deployment.ledger, 'school')}"}
    before = gateway.peak_bytes

    # No body follows these headers, so an answer proves that none was waited for.
    for sent, status in ((headers, 413), ({}, 401)):
        with closing(http.client.HTTPConnection(LOOPBACK, deployment.port, timeout=60)) as call:
            call.request("POST", "/v1/batches", headers={**sent, "content-length": str(1 << 40)})
            assert call.getresponse().status == status

    many = 24 * MEBIBYTE
    with httpx2.Client(base_url=deployment.url, headers=headers, timeout=120) as api:
        for path, content, refusal in [
            ("batches", repeat(b" " * MEBIBYTE, 300), (413, "body_too_large")),
            ("analyze", b" " * many, (413, "body_too_large")),
            (
                "batches",
                b'{"pairs":[' + b'{"old":0,"new":0},' * (many // 18),
                (413, "too_many_pairs"),
            ),
            ("batches", b'{"pairs":[' + b"0," * (many // 2) + b"0]}", (422, "invalid_request")),
            (
                "batches",
                b'{"pairs":[],"metadata":{"":[' + b"[]," * (many // 3) + b"0]}}",
                (422, "invalid_request"),
            ),
        ]:
            assert problem(api.post(f"/v1/{path}", content=content)) == refusal
    assert gateway.peak_bytes - before < 3 * many


def test_schemathesis_finds_no_5xx_and_nothing_that_the_document_denies(site):
    site.work()
    schema = schemathesis.openapi.from_url(f"{site.url}/openapi.json")
    wanted = [
        checks.not_a_server_error,
        openapi_checks.status_code_conformance,
        openapi_checks.content_type_conformance,
        openapi_checks.response_schema_conformance,
    ]
    operations = [found.ok() for found in schema.get_all_operations()]
    assert len(operations) >= 12
    for operation in operations:
        batch_id = site.run([*make_pairs(1), Pair("empty", "", "")])
        cases = st.one_of(operation.as_strategy(generation_mode=m) for m in GenerationMode)

        @settings(
            max_examples=20,
            derandomize=True,
            deadline=None,
            suppress_health_check=list(HealthCheck),
        )
        @given(case=cases, existing=st.booleans(), batch_id=st.just(batch_id))
        def fuzz(case, existing, batch_id):
            if existing and "batch_id" in (case.path_parameters or {}):
                case.path_parameters["batch_id"] = batch_id
            case.call_and_validate(headers={"Authorization": f"Bearer {site.key}"}, checks=wanted)

        fuzz()
