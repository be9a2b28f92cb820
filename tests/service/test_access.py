"""Who may see what, over every route and method that the gateway has."""

import json
import re
from itertools import combinations

import grpc
import pytest
from fastapi.routing import iter_route_contexts
from google.protobuf.message_factory import GetMessageClass
from pydantic.alias_generators import to_snake

from redraft import Client, InputError, RedraftError, SetupError
from redraft_core.records import Pair
from redraft_gateway.dependencies import Allowed
from redraft_gateway.rpc import SERVICE
from redraft_jobs.access import NEEDS, SCOPES
from redraft_jobs.tenants import create_key
from redraft_proto.v1 import gateway_pb2 as calls
from tests.service.harness import Site, problem, redraft, refusal

OPEN = {"/", "/static/{name}", "/healthz", "/readyz", "/metrics", "/openapi.json"}
SECRET = "Quillfeather"
ESSAY = Pair("p", f"{SECRET} one.", f"{SECRET} two.", "s", {"student": f"Jo {SECRET}"})
# Every field that a call takes in its path or its message, with a value that works.
VALUES = {
    "position": 0,
    "review": {},
    "pair_id": "p",
    "student_id": "s",
    "path": "index.html",
    "name": "Jo",
}
BODIES = {"find_pairs": {"name": "Jo"}, "rename_batch": {"title": "Mine"}, "set_review": {}}
NO_SUCH_BATCH = "b" + "0" * 32


def promised_scopes(operation):
    """The rule of docs/access.md, worked out from a name and not from the gateway's table."""
    for start, scopes in [
        ("get_session|end_session", set()),
        ("analyze|submit|preview", {"submit"}),
        ("get|list|find|stream", {"read"}),
        ("rename|cancel|set", {"submit", "read"}),
        ("delete|erase", {"erase"}),
    ]:
        if re.match(start, operation):
            return scopes
    raise AssertionError(f"Decide who may {operation}.")


def every_call(site, key, batch_id, teacher=None):
    """Makes each, and gives its operation, whether it names a batch, its error code and its reply.

    `batch_id` may be a function, which is asked anew for each call that names a batch.
    """

    def values(names):
        fresh = callable(batch_id) and "batch_id" in names
        return VALUES | {"batch_id": batch_id() if fresh else batch_id}

    headers = {"authorization": f"Bearer {key}"} | ({"redraft-teacher": teacher} if teacher else {})
    for route in iter_route_contexts(site.server.app.routes):
        for method in route.methods if route.path not in OPEN else ():
            path = re.sub(r":\w+}", "}", route.path).format(**values(route.path))
            reply = site.http.request(method, path, json=BODIES.get(route.name), headers=headers)
            code = None if reply.is_success else problem(reply)[1]
            yield route.name, "{batch_id}" in route.path, code, reply.content
    for method in SERVICE.methods:
        fields = method.input_type.fields_by_name
        given = {name: value for name, value in values(fields).items() if name in fields}
        request = GetMessageClass(method.input_type)(**given)
        try:
            reply = getattr(site.rpc, method.name)(request, metadata=list(headers.items()))
            code, said = None, str(list(reply) if method.server_streaming else reply)
        except grpc.RpcError as error:
            code, said = dict(error.trailing_metadata())["redraft-code"], error.details()
        yield to_snake(method.name), "batch_id" in fields, code, said.encode()


def client_of(site, teacher=None, **options):
    return site.enter_context(
        Client(site.url, create_key(site.ledger, "school", teacher), **options)
    )


def finished(client, **options):
    return client.wait(client.submit([ESSAY], **options)["id"], timeout=60)["id"]


@pytest.fixture(scope="module")
def running_site(tmp_path_factory):
    with Site(data_dir=tmp_path_factory.mktemp("access")) as site:
        site.work()
        yield site


@pytest.fixture
def no_readers(monkeypatch):
    """`every_call` sends no files, and each reader would be a process."""

    def refuse(*_):
        raise InputError("invalid_request", "No files.")

    monkeypatch.setattr("redraft_gateway.uploads.read_upload", refuse)


@pytest.fixture
def school(running_site, no_readers):
    return running_site


def test_every_call_needs_a_key_and_is_in_the_table(school):
    made = list(every_call(school, "wrong", NO_SUCH_BATCH))
    assert [operation for operation, _, code, _ in made if code != "unauthorized"] == []
    assert {operation for operation, *_ in made} | {"reflection"} == set(NEEDS)


def test_a_route_that_nobody_decided_on_is_caught(open_site):
    site = open_site()

    @site.server.app.get("/v1/unguarded")
    def unguarded():
        return SECRET

    @site.server.app.get("/v1/unlisted")
    def unlisted(_: Allowed):
        return SECRET

    passed = [name for name, _, code, _ in every_call(site, "wrong", NO_SUCH_BATCH) if not code]
    assert passed == ["unguarded"]
    assert problem(site.http.get("/v1/unlisted")) == (500, "internal_error")


@pytest.mark.parametrize("scopes", [c for n in (1, 2, 3) for c in combinations(SCOPES, n)], ids=str)
def test_a_key_is_refused_exactly_the_calls_that_it_lacks_a_scope_for(school, scopes):
    key = create_key(school.ledger, "school", None, scopes)
    assert school.http_with(key).get("/v1/session").json()["scopes"] == list(scopes)
    for operation, _, code, said in every_call(school, key, finished(school.client)):
        assert (code == "forbidden") == (not promised_scopes(operation) <= set(scopes)), operation
        assert "read" in scopes or SECRET.encode() not in said


def test_the_openapi_document_gives_each_calls_scopes(school):
    for _ in range(2):
        paths = school.http.get("/openapi.json").json()["paths"]
        for operation in (o for path in paths.keys() - OPEN for o in paths[path].values()):
            [scheme] = operation["security"]
            assert set(*scheme.values()) == promised_scopes(operation["operationId"])
            assert json.dumps(operation).count("Redraft-Teacher") == 1


def test_to_a_teacher_no_one_elses_batch_exists(site, no_readers):
    site.work()
    owners = [client_of(site, "bo"), site.client]
    others = [finished(owner, reference="r") for owner in owners]
    for batch_id in others:
        site.client.set_review(batch_id, 0, {"note": SECRET})
    before = [(site.client.batch(each), list(site.client.results(each))) for each in others]
    strangers = [
        (create_key(site.ledger, "school", "ana"), None),
        (site.key, "ana"),
        (create_key(site.ledger, "other school", "bo"), None),
    ]
    for key, teacher in strangers:
        absent = list(every_call(site, key, NO_SUCH_BATCH, teacher))
        assert {code for _, of_a_batch, code, _ in absent if of_a_batch} == {"batch_not_found"}
        said = b"".join(reply for *_, reply in absent).decode()
        assert not [word for word in (SECRET, *others) if word in said]
        for batch_id in others:
            assert list(every_call(site, key, batch_id, teacher)) == absent
    ana = client_of(site, "ana")
    assert list(ana.batches("r")) == list(ana.batches(student_id="s")) == []
    assert [(site.client.batch(each), list(site.client.results(each))) for each in others] == before


def test_a_teacher_and_her_tenant_can_do_everything_with_her_batch(school):
    key = create_key(school.ledger, "school", "cy")
    hers = school.enter_context(Client(school.url, key))

    def intact():
        """Her last batch, unless a call has erased any of it."""
        last = next(hers.batches(), None)
        return last["id"] if last and last["counts"]["succeeded"] else finished(hers)

    for caller in (key, school.key):
        for operation, of_a_batch, code, _ in every_call(school, caller, intact):
            assert not (of_a_batch and code), operation


def test_a_teacher_finds_and_erases_a_student_in_her_own_batches_alone(site):
    ana, bo = client_of(site, "ana"), client_of(site, "bo")
    ids = [each.submit([ESSAY] * 30)["id"] for each in (ana, bo, ana, site.client)]
    assert [match["batch_id"] for match in ana.find_pairs("Jo")] == [ids[2]] * 30 + [ids[0]] * 30
    listed = [(batch["id"], batch.get("teacher")) for batch in site.client.batches()]
    assert listed[::-1] == list(zip(ids, ("ana", "bo", "ana", None), strict=True))
    hers = site.http_with(create_key(site.ledger, "school", "ana"))
    page = hers.get("/v1/batches", params={"cursor": ids[3], "limit": 1}).json()
    assert ([batch["id"] for batch in page["batches"]], page["next_cursor"]) == ([ids[2]], ids[2])
    found = hers.post("/v1/pairs/search", json={"name": "Jo", "cursor": f"{ids[1]}-0"}).json()
    assert {match["batch_id"] for match in found["pairs"]} == {ids[0]}
    assert [each.erase_student("s") for each in (ana, ana, site.client)] == [60, 0, 60]


def test_an_idempotency_key_and_an_uploads_ids_are_one_teachers_own(open_site):
    site = open_site()

    def upload(key, headers):
        files = {"pairs": ("pairs.csv", b"id,old,new\na,One.,Two.")}
        headers |= {"Idempotency-Key": "k"}
        reply = site.http_with(key).post("/v1/uploads?reference=r", files=files, headers=headers)
        assert reply.is_success, reply.text
        return site.client.cancel(reply.json()["id"])["id"]

    ids = [upload(create_key(site.ledger, "school", name), {}) for name in ("ana", None)]
    assert upload(site.key, {"Redraft-Teacher": "ana"}) == ids[0]
    assert [batch["id"] for batch in site.client.batches("r")] == ids[::-1]
    assert len({next(site.client.results(each))["student_id"] for each in ids}) == 2
    assert client_of(site, "bo").submit([ESSAY], idempotency_key="k")["teacher"] == "bo"


def test_the_teacher_header_narrows_and_never_widens(school):
    name = "José O'Neil+1@school.edu"
    hers = client_of(school, name.replace("é", "e\u0301"))
    batch = school.enter_context(Client(school.url, school.key, teacher=name)).submit([ESSAY])
    assert batch["teacher"] == name and [each["id"] for each in hers.batches()] == [batch["id"]]

    key = create_key(school.ledger, "school", "ana")
    assert {code for _, _, code, _ in every_call(school, key, batch["id"], "bo")} == {"forbidden"}
    with (
        pytest.raises(SetupError, match="another teacher"),
        Client(school.url, key, teacher=name) as c,
    ):
        c.batch(batch["id"])
    for values in ([""], ["%20"], ["a%00"], ["%ff"], ["a" * 201], ["ana", "bo"]):
        sent = [("redraft-teacher", value) for value in values]
        assert problem(school.http.get("/v1/batches", headers=sent)) == (422, "bad_teacher")
        metadata = school.auth["metadata"] + sent
        listing = refusal(school.rpc.ListBatches, calls.ListBatchesRequest(), metadata=metadata)
        assert listing[1] == "bad_teacher"
    raw = school.http.get("/v1/batches", headers={"redraft-teacher": name.encode()})
    assert problem(raw) == (422, "bad_teacher")
    with (
        pytest.raises(RedraftError, match="name is 1 to"),
        Client(school.url, school.key, teacher="") as c,
    ):
        c.batch(batch["id"])


def test_the_operator_makes_and_lists_a_teachers_key(school):
    def keys(*arguments):
        return redraft(str(school.ledger.engine.url), "keys", *arguments)

    options = ("--teacher", "Ana Lee", "--scope", "read", "--scope", "submit")
    key = keys("create", "school", *options).stdout.strip()
    assert school.http_with(key).get("/v1/session").json() == {
        "tenant": "school",
        "teacher": "Ana Lee",
        "scopes": ["submit", "read"],
        "signed_in_by": "key",
    }
    listed = keys("list").stdout
    [line] = [line.split("\t") for line in listed.splitlines() if key.startswith(line.split()[0])]
    assert line[3:] == ["active", "submit,read", "Ana Lee"]
    # An unset shell variable must not make a key to the whole school.
    for bad in (("--teacher", ""), ("--teacher", "a\tb"), ("--scope", ""), ("--scope", "all")):
        assert keys("create", "school", *bad).exit_code == 2
    assert keys("list").stdout == listed
