"""A teacher's reviews and comments: stored, read back the same everywhere, and erased."""

import io
import json
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import msgspec
import openpyxl
import pytest
from grpc import StatusCode

from redraft import InputError, Record, RedraftError
from redraft.pipeline import shared_pipeline
from redraft_core.records import Comment, Failure, Notice, Pair, Review
from redraft_jobs.ledger import Ledger
from redraft_jobs.retention import delete_expired, retain
from redraft_jobs.settings import Settings
from redraft_proto.v1 import gateway_pb2 as calls
from redraft_proto.v1 import records_pb2
from tests.service.harness import Site, problem, redraft, refusal, stored_bytes
from tests.service.toys import make_pairs

ESSAY = Pair("a", "Buses are bad.", "Buses are bad. A 2019 survey found that half come late.", "s")
REVIEW = {
    "labels": [{"revision": 1, "purpose": "rebuttal"}],
    "thesis": {"old": [], "new": [0]},
    "remarks": [{"rule": "mine", "text": ""}],
    "note": "Très bien\u2028😀",
}


@pytest.fixture(scope="module")
def school(tmp_path_factory):
    """With the shipped model, whose results have changes to correct."""
    with Site(data_dir=tmp_path_factory.mktemp("reviews")) as site:
        site.work(shared_pipeline().stages)
        yield site


def test_a_review_lies_beside_the_models_record_everywhere(school):
    client, batch_id = school.client, school.run([ESSAY, ESSAY])
    before = list(client.results(batch_id))
    blank = client.review(batch_id, 1)
    stored = client.set_review(batch_id, 1, REVIEW)
    assert (blank["review"], stored["review"]) == ({}, REVIEW)
    assert list(client.results(batch_id)) == [before[0], before[1] | {"review": REVIEW}]

    place = {"batch_id": batch_id, "position": 1}
    over_grpc = school.rpc.GetReview(calls.PositionRef(**place), **school.auth)
    assert over_grpc == calls.VersionedReview(**stored)
    streamed = school.rpc.StreamResults(calls.ResultsRequest(batch_id=batch_id), **school.auth)
    assert [each.result.review for each in streamed][1] == over_grpc.review

    clear = calls.SetReviewRequest(**place, review={}, version=stored["version"])
    assert school.rpc.SetReview(clear, **school.auth).version == blank["version"]
    assert list(client.results(batch_id)) == before
    school.rpc.SetReview(calls.SetReviewRequest(**place, review=REVIEW), **school.auth)
    assert client.review(batch_id, 1) == stored


def test_every_file_of_the_report_follows_a_review_at_once(school):
    batch_id = school.run([Failure("b", Notice("one_attempt", "Only one."), "t"), ESSAY])

    def file(path):
        return school.http.get(f"/v1/batches/{batch_id}/report/{path}")

    def sheet():
        book = openpyxl.load_workbook(io.BytesIO(file("labels.xlsx").content))
        return [row for page in book for row in page.values]

    before = file("class.csv").text, sheet()
    school.client.set_review(batch_id, 1, REVIEW | {"note": "Quokka"})
    assert file("class.csv").text != before[0] and sheet() != before[1]
    for path in ("slips/002.html", "slips.html"):
        assert "Quokka" in file(path).text, path
    assert "Quokka" in school.client.slip_text(batch_id, 1)
    assert school.codes(batch_id) == ["one_attempt", None]
    school.client.erase_position(batch_id, 1)
    assert "Quokka" not in file("slips.html").text + str(sheet())
    for path in ("slips/002.html", "slips/002.txt", "slips/003.txt", "students/001.txt", "slips"):
        assert problem(file(path)) == (404, "page_not_found"), path


def test_comments_give_the_same_result_by_every_way_in(school):
    comments = [
        {"text": "Add evidence 😀.", "start": 0, "end": 5, "author": "Ms Ng"},
        {"text": "Good."},
    ]
    pair = {"id": "a", "old": ESSAY.old, "new": ESSAY.new, "comments": comments}
    expected = Record.of(*shared_pipeline()([msgspec.convert(pair, Pair)]))
    assert [each["start"] for each in expected["comments"]] == [0, None]
    assert school.client.analyze(**pair) == expected
    batch = school.rpc.SubmitBatch(calls.SubmitBatchRequest(pairs=[pair]), **school.auth)
    for batch_id in (batch.id, school.run([pair])):
        assert list(school.client.results(batch_id)) == [expected]
    assert school.rpc.Analyze(records_pb2.Pair(**pair), **school.auth) == records_pb2.Result(
        **expected
    )
    assert school.client.analyze(ESSAY.old, ESSAY.new)["comments"] == []
    ticked = {"ticks": [{"comment": 1, "responded": False}]}
    school.rpc.SetReview(calls.SetReviewRequest(batch_id=batch.id, review=ticked), **school.auth)
    assert school.client.review(batch.id, 0)["review"] == ticked


def test_an_uploads_comments_reach_its_results(school):
    files = {
        "draft1": ("Ana Lee.txt", ESSAY.old.encode()),
        "draft2": ("Ana Lee.txt", ESSAY.new.encode()),
        "comments": ("Ana Lee.txt", f"{ESSAY.old}[a]\n\n[a]Says who?".encode()),
    }
    [result] = school.client.results(school.http.post("/v1/uploads", files=files).json()["id"])
    assert [comment["text"] for comment in result["comments"]] == ["Says who?"]


def test_unusable_comments_fail_their_own_pair_and_are_never_echoed(school):
    unusable = [
        ("invalid_comment", [{"text": "Quokka", "start": 0}]),
        ("invalid_comment", [{"text": "Quokka", "start": -1, "end": 10**15}]),
        ("invalid_text", [{"text": "Quokka \ud83d"}]),
        ("too_many_comments", [{"text": "Quokka"}] * 501),
        ("too_many_comments", [{"text": "Quokka" * 20_000}]),
        (None, None),
    ]
    pairs = [{"id": "a", "old": "One.", "new": "Two.", "comments": each} for _, each in unusable]
    batch_id = school.run(pairs)
    assert school.codes(batch_id) == [code for code, _ in unusable]
    assert "Quokka" not in str(list(school.client.results(batch_id)))
    for comments in (
        "Quokka",
        ["Quokka"],
        [{"text": ["Quokka"]}],
        [{"text": "", "start": "Quokka"}],
        [{"text": "Quokka", "by": "Quokka"}],
        [{"text": "Quokka" * 400_000}],
        [{"text": ""}] * 9000,
    ):
        with pytest.raises(InputError, match=r"pairs\[1\]\.comments") as refused:
            school.client.submit([pairs[-1], pairs[-1] | {"comments": comments}])
        assert "Quokka" not in refused.value.message
    endless = records_pb2.Pair(old="One.", new="Two.", comments=[{}] * 9000)
    assert refusal(school.rpc.Analyze, endless, **school.auth)[1] == "invalid_request"


def test_a_review_that_does_not_fit_is_refused_and_changes_nothing(school):
    batch_id = school.run([ESSAY, Pair("empty", "", "")])
    stored = school.client.set_review(batch_id, 0, REVIEW)

    def put(body, position=0):
        path = f"/v1/batches/{batch_id}/reviews/{position}"
        return problem(school.http.put(path, content=body, headers={"If-Match": "*"}))

    for code, review in [
        ("invalid_review", {"labels": [{"revision": 0, "purpose": "claim"}]}),
        ("invalid_review", {"ticks": [{"comment": 0, "responded": True}]}),
        ("invalid_review", {"thesis": {"new": [3]}}),
        ("invalid_review", {"note": "a" * 4001}),
        ("invalid_request", {"labels": [{"revision": 1, "purpose": "flair"}]}),
        ("invalid_request", {"labels": [{"purpose": "claim"}]}),
    ]:
        assert put(json.dumps(review)) == (422, code)
        request = calls.SetReviewRequest(batch_id=batch_id, review=review, version="*")
        assert refusal(school.rpc.SetReview, request, **school.auth)[1] == code
    for body in (b"", b"[]", b'{"grade": 1}', b'{"note": "\\ud83d"}', b'{"note": "\xff"}'):
        assert put(body) == (422, "invalid_request")
    forgotten = calls.SetReviewRequest(batch_id=batch_id, version="*")
    assert refusal(school.rpc.SetReview, forgotten, **school.auth)[1] == "invalid_request"
    assert put(b" " * (1 << 20) + b"{}") == (413, "body_too_large")
    assert put(b"{}", 1) == (409, "no_result")
    assert put(b"{}", 2) == put(b"{}", 2**32 - 1) == (404, "pair_not_found")
    assert school.client.review(batch_id, 0) == stored


def test_of_tabs_that_saw_one_version_only_one_saves(site):
    site.work()
    batch_id = site.run(make_pairs(1))
    path = f"/v1/batches/{batch_id}/reviews/0"

    def save(note, tag=None):
        return site.http.put(path, json={"note": note}, headers={"If-Match": tag} if tag else {})

    seen = save("first").headers["etag"]
    with ThreadPoolExecutor(6) as pool:
        replies = list(pool.map(lambda n: save(f"tab {n}", seen), range(6)))
    [saved] = [reply for reply in replies if reply.is_success]
    assert {problem(reply) for reply in replies if reply is not saved} == {(412, "review_changed")}
    assert problem(save("unseen")) == (412, "review_changed")
    late = calls.SetReviewRequest(batch_id=batch_id, review={}, version=seen.strip('"'))
    assert refusal(site.rpc.SetReview, late, **site.auth) == (StatusCode.ABORTED, "review_changed")
    assert site.http.get(path).json() == saved.json()

    assert save(saved.json()["note"], seen).headers["etag"] == saved.headers["etag"]
    assert save("through a proxy", "W/" + saved.headers["etag"]).is_success
    assert save("regardless", "*").is_success


def expire(site, batch_id):
    retain(site.ledger, 1e-9, id=batch_id)
    delete_expired(site.ledger)


ERASURES = [
    lambda site, batch_id: site.client.delete(batch_id),
    lambda site, batch_id: site.client.erase_pair(batch_id, "a"),
    lambda site, batch_id: site.client.erase_position(batch_id, 0),
    lambda site, _: site.client.erase_student("s"),
    expire,
]


def test_every_erasure_takes_the_review_and_its_earlier_versions(site, tmp_path):
    site.work()
    kept = site.run(make_pairs(1))
    site.client.set_review(kept, 0, Review(note="Bystander"))
    for erase in ERASURES:
        batch_id = site.run([ESSAY, *make_pairs(1)])
        for length in (400, 1, 90):
            site.client.set_review(batch_id, 0, Review(note="Quokka" * length), "*")
        assert b"Quokka" in stored_bytes(site.ledger, tmp_path)
        erase(site, batch_id)
        with pytest.raises(RedraftError, match=r"no such batch|its state is erased"):
            site.client.set_review(batch_id, 0, Review(note="Quokka"), "*")
        assert b"Quokka" not in stored_bytes(site.ledger, tmp_path)
    assert site.client.review(kept, 0)["review"] == {"note": "Bystander"}


def test_comments_are_erased_with_a_pair_that_still_waits(site, tmp_path):
    for erase in ERASURES[:-1]:
        pair = Pair("a", "One.", "Two.", "s", comments=[Comment("Quokka", 0, 3, "Quokka")])
        batch_id = site.client.submit([pair])["id"]
        assert b"Quokka" in stored_bytes(site.ledger, tmp_path)
        erase(site, batch_id)
        assert b"Quokka" not in stored_bytes(site.ledger, tmp_path)


def test_a_restored_backup_keeps_reviews_but_not_those_erased_since(tmp_path):
    folder, backup = tmp_path / "data", tmp_path / "backup"
    url = f"sqlite:///{folder}/ledger.sqlite3"
    with Site(database_url=url) as site:
        site.work()
        batch_id = site.run(make_pairs(2))
        for position, note in enumerate(("Quokka", "Bystander")):
            site.client.set_review(batch_id, position, Review(note=note))
        assert redraft(url, "ledger", "backup", backup).exit_code == 0
        site.client.erase_position(batch_id, 0)
    assert redraft(url, "ledger", "restore", backup, "--yes").exit_code == 0
    with closing(Ledger.open(Settings(database_url=url))) as ledger:
        stored = stored_bytes(ledger, folder)
    assert b"Quokka" in backup.read_bytes() and b"Quokka" not in stored and b"Bystander" in stored
