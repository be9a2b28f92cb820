"""Erasing the right student, all of them, and nobody else."""

import csv
import re
from io import BytesIO
from zipfile import ZipFile

import pytest
import sqlalchemy as sa

from redraft_core.records import Pair
from redraft_evaluation.benchmarks.documents_samples import zip_of
from redraft_jobs import names
from tests.service.harness import problem, stored_bytes
from tests.service.toys import make_pairs


def upload(site, students, drafts=2, **options):
    def download(draft):
        folders = (f"{name}_{draft}{n}_assignsubmission_file" for n, name in enumerate(students))
        return zip_of({f"{folder}/essay.txt": f"Draft {draft}." for folder in folders})

    files = [(f"draft{d}", (f"{d}.zip", download(d))) for d in range(1, drafts + 1)]
    return site.http.post("/v1/uploads", files=files, **options).json()["id"]


def report(site, batch_id):
    """The zip's files, once each is seen to equal what its own address gives."""
    base = f"/v1/batches/{batch_id}/report"
    archive = ZipFile(BytesIO(site.http.get(f"{base}.zip").content))
    files = {name: archive.read(name) for name in archive.namelist()}
    assert {name: site.http.get(f"{base}/{name}").content for name in files} == files
    return {name: content.decode() for name, content in files.items()}


def named(name, pair_id="p"):
    return Pair(pair_id, f"Essay of  {name}.", "Two.", metadata={"student": name})


def test_even_equal_uploads_share_no_id_and_a_replay_is_one_upload(site):
    site.work()
    key = {"Idempotency-Key": "k"}
    first, again, second = (upload(site, ["Jo Kim"], headers=each) for each in (key, key, {}))
    assert first == again != second
    assert site.client.erase_student("Jo Kim") == 0
    assert site.client.erase_student(next(site.client.results(first))["student_id"]) == 1
    assert (site.codes(first), site.codes(second)) == (["erased"], [None])


def test_a_row_of_an_uploaded_table_keeps_its_student_id_or_gets_an_opaque_one(site):
    site.work()
    table = {"pairs": ("pairs.csv", b"id,old,new,student_id\nAna,A.,B.,\nBen,A.,B.,7")}
    batch_ids = [site.http.post("/v1/uploads", files=table).json()["id"] for _ in range(2)]
    (ana, ben), (ana_again, _) = map(site.client.results, batch_ids)
    assert ben["student_id"] == "7" and ana["student_id"] != ana_again["student_id"]
    assert "<h1>Ana</h1>" in report(site, batch_ids[0])["students/001.html"]
    assert site.client.erase_student(ana["student_id"]) == 1


def test_an_erased_student_leaves_no_name_and_the_rest_of_the_report_as_it_was(site, tmp_path):
    site.work()
    batch_id = site.client.wait(upload(site, ["Al Ames", "Jo Quillfeather", "Zo Zorn"], 3))["id"]
    before = report(site, batch_id)
    for page in ("students/003.html", "slips/003.html"):
        assert "Quillfeather" in before.pop(page)
    for match in list(site.client.find_pairs("Jo Quillfeather")):
        assert site.client.erase_position(match["batch_id"], match["position"]) == 1

    after, results = report(site, batch_id), site.http.get(f"/v1/batches/{batch_id}/results")
    left = f"{after}{results.text}".encode() + stored_bytes(site.ledger, tmp_path)
    assert b"quillfeather" not in left.lower() and b"Zo Zorn" in left
    assert after.keys() == before.keys()
    for page in ("students/001.html", "students/005.html"):
        assert after[page] == before[page]
    gone = site.http.get(f"/v1/batches/{batch_id}/report/students/003.html")
    assert problem(gone) == (404, "page_not_found")
    assert "How 2 students revised" in after["index.html"]
    steps = [re.findall('step-title">(.*?)<', files["index.html"]) for files in (before, after)]
    assert steps[0] == steps[1]
    was, now = (list(csv.reader(files["class.csv"].splitlines())) for files in (before, after))
    assert now[:3] + now[5:] == was[:3] + was[5:]
    assert [(row[0], row[5]) for row in now[3:5]] == [("", "erased")] * 2


def test_a_student_whose_middle_step_is_erased_is_still_one_student(site):
    site.work()
    steps = [Pair("p", f"Draft {n}.", f"Draft {n + 1}.", "s") for n in range(3)]
    for batch_id in (site.run(steps), site.client.wait(upload(site, ["Al Ames"], 4))["id"]):
        site.client.erase_position(batch_id, 1)
        files = report(site, batch_id)
        assert "How 1 student revised" in files["index.html"]
        assert "Draft 3 to Draft 4" in files["students/001.html"]


def test_names_are_found_as_a_teacher_types_them_and_only_by_their_tenant(site):
    pairs = [
        *map(named, ["José de la Cruz", "delacruzjose", "Josh Cruz", "李小龙"]),
        *make_pairs(1),
    ]
    batch_id = site.client.submit([*pairs, Pair("q", "", "", "ana.lee")], {"title": "Civics"})["id"]

    def found(name):
        return [match["position"] for match in site.client.find_pairs(name)]

    assert found("Cruz, JOSE") == found("josé de-la-cruz") == [0, 1]
    assert [found(name) for name in ("小龙", "p0", "Ana Lee", "nobody")] == [[3], [4], [5], []]
    [match] = site.client.find_pairs("josh")
    assert (match["batch_id"], match["id"], match["title"]) == (batch_id, "p", "Civics")
    assert (match["student"], match["opening"]) == ("Josh Cruz", "Essay of Josh Cruz.")
    assert list(site.client_of("other").find_pairs("cruz")) == []
    for body in ({"name": " %"}, {"name": "a" * 201}, {"name": "a", "cursor": "\0"}, {"name": 1}):
        assert problem(site.http.post("/v1/pairs/search", json=body)) == (422, "invalid_request")
    missing = site.http.delete(f"/v1/batches/{batch_id}/positions/6")
    assert problem(missing) == (404, "pair_not_found")


def test_pages_of_matches_miss_nothing_while_each_is_erased(site, monkeypatch):
    monkeypatch.setattr(names, "MATCHES_A_PAGE", 2)
    monkeypatch.setattr(names, "_BATCHES_AT_ONCE", 2)
    ids = [site.client.submit([named("Jo"), named("Al")] * n)["id"] for n in (3, 1, 1, 2, 1)]
    for match in site.client.find_pairs("jo"):
        assert site.client.erase_position(match["batch_id"], match["position"]) == 1
    assert [site.client.batch(each)["counts"]["failed"] for each in ids] == [3, 1, 1, 2, 1]
    assert len(list(site.client.find_pairs("al"))) == 8


@pytest.mark.parametrize("page", ["students/003.html", "nope", "students/9999.html"])
def test_a_page_costs_the_same_in_any_size_of_batch(site, page):
    def statements(size):
        batch_id = site.client.submit(
            [Pair("a", "", "", f"s{n % (size // 2)}") for n in range(size)]
        )["id"]
        seen = []

        def note(_db, _cursor, statement, parameters, *_):
            seen.extend([statement] * (batch_id in str(parameters)))

        sa.event.listen(site.ledger.engine, "before_cursor_execute", note)
        reply = site.http.get(f"/v1/batches/{batch_id}/report/{page}")
        assert reply.status_code == (200 if "003" in page else 404)
        bounded = ("position IN", "student_digest =")
        assert all(any(map(each.__contains__, bounded)) for each in seen if "FROM pairs" in each)
        return len(seen)

    assert 1 <= statements(30) == statements(600) <= 5
