"""An upload's `comments` field."""

from redraft_evaluation.benchmarks.documents_samples import zip_of
from tests.documents.marked_up import word_file
from tests.documents.test_marked_files import marked, opening, plain
from tests.web.test_uploads import finish

DRAFTS = [(f"draft{n}", ("a.zip", zip_of(files))) for n, files in enumerate(plain(), 1)]


def test_a_class_with_a_zip_of_comments_and_a_loose_letter(site):
    copies = zip_of({"1.docx": marked("Ana Lund"), "2.docx": word_file("[Cats purr.|Why?]")})
    files = [*DRAFTS, ("comments", ("m.zip", copies)), ("comments", ("Cy Tran.txt", b"Say more."))]
    preview = site.http.post("/v1/uploads/preview", files=files).json()
    assert [each["comments"] for each in preview["students"]] == [1, 0, 1]
    assert [each["message"][:22] for each in preview["warnings"]] == ["2.docx fits no student"]
    ana, ben, cy = (each.get("comments", []) for each in site.client.results(finish(site, files)))
    assert [(each["start"], each["end"]) for each in ana] == [(0, len(opening("Ana Lund")))]
    assert (ben, [each["text"] for each in cy]) == ([], ["Say more."])


def test_one_students_one_file_of_comments_needs_no_name(idle_site):
    files = [("draft1", ("a.txt", b"Buses are bad.")), ("draft2", ("b.txt", b"Buses are late."))]
    files.append(("comments", ("notes.txt", b"Say why.\nCite a study.")))
    (student,) = idle_site.http.post("/v1/uploads/preview", files=files).json()["students"]
    assert (student["comments"], student["comment_files"]) == (2, ["notes.txt"])
