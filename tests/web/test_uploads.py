from io import BytesIO
from zipfile import ZipFile

import pytest

from redraft_evaluation.benchmarks.documents_samples import docx_of, pdf_of, zip_of
from redraft_gateway import uploads_sandbox
from redraft_jobs.tenants import create_key
from tests.service.harness import Site, problem, stored_bytes

OLD, NEW = "Buses are bad. Zebras agree.", "Buses are very bad. Zebras agree."


def two_zips(**second):
    first = zip_of({"ana.docx": docx_of(OLD), "ben.txt": "Cats are good."})
    later = zip_of(
        {"ana.pdf": pdf_of(NEW), **{f"ben.{kind}": file for kind, file in second.items()}}
    )
    return [("draft1", ("1.zip", first)), ("draft2", ("2.zip", later))]


def finish(site, files):
    reply = site.http.post("/v1/uploads", files=files)
    assert reply.status_code == 202, reply.text
    return site.client.wait(reply.json()["id"], timeout=120)["id"]


def test_a_preview_accounts_for_everyone_and_stores_nothing(idle_site):
    students = idle_site.http.post("/v1/uploads/preview", files=two_zips(pages="x")).json()[
        "students"
    ]
    assert [(each["student"], each["status"]) for each in students] == [
        ("ana", "paired"),
        ("ben", "unreadable"),
    ]
    assert list(idle_site.client.batches()) == []


@pytest.mark.parametrize(
    "files",
    [
        [("draft1", ("mine.docx", docx_of(OLD))), ("draft2", ("other name.txt", NEW.encode()))],
        [("pairs", ("pairs.csv", f"id;old;new\na;{OLD};{NEW}".encode()))],
        [
            *(("draft1", (name, OLD.encode())) for name in ("a.txt", ".DS_Store")),
            ("draft2", ("b.txt", NEW.encode())),
            ("mapping", ("map.csv", b"student,draft1,draft2\nAna,a.txt,b.txt")),
        ],
    ],
    ids=["one student", "pairs", "loose files"],
)
def test_each_kind_of_upload_gives_the_pair(site, files):
    (record,) = site.client.results(finish(site, files))
    assert (record["old"], record["new"], record["summary"]["changes"]) == (OLD, NEW, 1)


def test_files_of_one_name_can_each_be_chosen_and_no_two_students_have_one_name(idle_site):
    files = [("draft1", ("a.txt", text.encode())) for text in ("One.", "Two.", "Three.")]
    rows = "student,draft1,draft2\nJo,a.txt,b.txt\nJo,added/a.txt,\nJo #1,added/added/a.txt,"
    files += [("draft2", ("b.txt", b"Uno.")), ("mapping", ("map.csv", rows.encode()))]
    preview = idle_site.http.post("/v1/uploads/preview", files=files).json()
    openings = {each["name"]: each["opening"] for each in preview["files"]}
    assert {each["student"]: openings[each["files"][0][0]] for each in preview["students"]} == {
        "Jo #1": "Three.",
        "Jo #2": "One.",
        "Jo #3": "Two.",
    }


def test_reports_come_from_the_ledger_so_erasing_reaches_them(site, tmp_path):
    batch = finish(site, two_zips())
    base = f"/v1/batches/{batch}"
    assert site.codes(batch) == [None, "missing_draft"]
    archive = ZipFile(BytesIO(site.http.get(f"{base}/report.zip").content))
    assert len(archive.namelist()) == 7
    for name in archive.namelist():
        assert site.http.get(f"{base}/report/{name}").content == archive.read(name)
    assert b"<ins>very</ins>" in archive.read("students/001.html")
    stranger = site.http_with(create_key(site.ledger, "another"))
    for path in ("report.zip", "report/index.html"):
        assert problem(stranger.get(f"{base}/{path}")) == (404, "batch_not_found")
    assert problem(site.http.get(f"{base}/report/nope")) == (404, "page_not_found")
    site.client.erase_student(next(site.client.results(batch))["student_id"])
    after = ZipFile(BytesIO(site.http.get(f"{base}/report.zip").content))
    assert not any(b"Zebras" in after.read(name) for name in after.namelist())
    assert b"Zebras" not in stored_bytes(site.ledger, tmp_path)


def test_the_data_folder_may_hold_a_schools_own_rules(site):
    rule = '[[rule]]\nname = "a"\ntitle = "Our own words"\nsay = "Hm."'
    (site.settings.data_dir / "feedback.toml").write_text(rule)
    page = site.http.get(f"/v1/batches/{finish(site, two_zips())}/report/students/001.html")
    assert "Our own words" in page.text


def endless_pdf():
    """Each drawing draws the next one twenty times."""
    objects = [
        "<</Type/Catalog/Pages 2 0 R>>",
        "<</Type/Pages/Count 1/Kids[3 0 R]>>",
        "<</Type/Page/Parent 2 0 R/Contents 4 0 R/Resources<</XObject<</X 5 0 R>>>>>>",
    ]
    for number in range(4, 14):
        drawing = "/X Do " * 20
        resources = f"/Resources<</XObject<</X {number + 1} 0 R>>>>"
        objects.append(
            f"<</Subtype/Form/BBox[0 0 1 1]{resources}/Length {len(drawing)}>>"
            f"stream\n{drawing}\nendstream"
        )
    body = "".join(f"{number} 0 obj\n{text}\nendobj\n" for number, text in enumerate(objects, 1))
    return f"%PDF-1.4\n{body}trailer<</Root 1 0 R>>".encode()


def test_a_file_that_never_finishes_is_stopped_and_fails_alone(idle_site, monkeypatch):
    monkeypatch.setattr(uploads_sandbox, "FILE_SECONDS", 8)
    reply = idle_site.http.post("/v1/uploads/preview", files=two_zips(pdf=endless_pdf()))
    ana, ben = reply.json()["students"]
    assert ana["status"] == "paired"
    assert "ben.pdf took too much time or memory" in ben["problems"][0]


def test_bad_requests_are_refused_with_their_cause(tmp_path):
    with Site(data_dir=tmp_path, max_body_bytes=20_000, max_batch_pairs=1) as site:

        def refusal(**request):
            return problem(site.http.post("/v1/uploads", **request))

        cut = b'--x\r\nContent-Disposition: form-data; name="pairs"; filename="a.csv"\r\n\r\nid,old'
        form = {"content-type": "multipart/form-data; boundary=x"}
        assert refusal(json={}) == (422, "invalid_request")
        assert refusal(content=cut, headers=form) == (422, "invalid_request")
        assert refusal(files=two_zips()[:1]) == (422, "invalid_request")
        assert refusal(files=[two_zips()[0], ("draft2", ("2.zip", b"no"))]) == (422, "damaged_file")
        assert refusal(files=two_zips()) == (413, "too_many_pairs")
        assert refusal(files={"pairs": ("a.csv", b"x" * 30_000)}) == (413, "body_too_large")


def test_every_call_needs_a_key_and_is_documented(idle_site):
    anyone = idle_site.http_with(None)
    paths = anyone.get("/openapi.json").json()["paths"]
    ours = [path for path in paths if "upload" in path or "report" in path]
    assert len(ours) == 4
    for path in ours:
        (method,) = paths[path]
        assert anyone.request(method, path.format(batch_id="b", path="a")).status_code == 401
