"""A batch's report: its name, and its students whatever order their pairs came in."""

import re
from itertools import pairwise
from random import Random

from redraft_core.records import Pair
from redraft_evaluation.benchmarks.documents_samples import zip_of
from redraft_proto.v1 import gateway_pb2
from tests.service.harness import problem, stored_bytes
from tests.service.test_students import report


def test_three_drafts_give_the_same_students_and_steps_in_any_order(site):
    site.work()
    pairs = [
        Pair("p", old, new, f"s{n}", {"drafts": [step, step + 1]} if n % 2 else None)
        for n in range(24)
        for step, (old, new) in enumerate(pairwise(f"Essay {n}, take {x}." for x in "CAB"), 1)
    ]
    seen = []
    for order in (pairs, Random(0).sample(pairs, len(pairs))):
        batch_id = site.run(order)
        assert [each["old"] for each in site.client.results(batch_id)] == [p.old for p in order]
        files = report(site, batch_id)
        index = re.sub(r"students/\d+\.html", "", files.pop("index.html"))
        tables = [sorted(files.pop(name).splitlines()) for name in ("class.csv", "slips.html")]
        pages = sorted(re.sub(r"slips/\d+\.html", "", page) for page in files.values())
        seen.append((index, tables, pages))
    assert seen[0] == seen[1] and len(seen[0][2]) == 2 * 24
    assert re.findall('step-title">(Draft.*?)<', index) == [
        "Draft 1 to Draft 2",
        "Draft 2 to Draft 3",
    ]


def test_a_batch_is_renamed_alike_over_rest_and_grpc_and_keeps_the_rest(site):
    pairs, given = [Pair("a", "", "")], {"title": "First", "course": 12}
    batch_id = site.client.submit(pairs, given, "once")["id"]
    title = 'Café "3"/B\r\nX-Evil: 1'
    assert site.client.rename(batch_id, title)["metadata"] == {"title": title, "course": 12}
    assert site.client.submit(pairs, given, "once")["id"] == batch_id
    saved_as = site.http.get(f"/v1/batches/{batch_id}/report.zip").headers["content-disposition"]
    assert saved_as.endswith("filename*=UTF-8''Caf%C3%A9%203%20B%20X-Evil%201.zip")
    for body in ('{"title": 1}', "{}", f'{{"title": "{"a" * 201}"}}', '{"title": "\\ud83d"}'):
        assert problem(site.http.patch(f"/v1/batches/{batch_id}", content=body))[0] == 422
    renamed = site.rpc.RenameBatch(gateway_pb2.RenameRequest(batch_id=batch_id), **site.auth)
    assert renamed.metadata_json == '{"course":12}'


def test_an_erased_students_name_is_left_in_no_classmates_record(site, tmp_path):
    site.work()
    earlier = {"Ana Lee.txt": "One.", "Jo Quillfeather.txt": "Two.", "Cy Fox.txt": "Three."}
    later = {"Jo Quillfeather.txt": "Uno.", "Ana Lee.txt": "Dos.", "for JoQuillfeather.pdf": "x"}
    mapping = (
        "student,draft1,draft2\nAna Lee,Ana Lee.txt,Jo Quillfeather.txt\n"
        "Jo Q,Jo Quillfeather.txt,Ana Lee.txt\nCy Fox,Cy Fox.txt,for JoQuillfeather.pdf"
    )
    files = {
        "draft1": ("1.zip", zip_of(earlier)),
        "draft2": ("2.zip", zip_of(later)),
        "mapping": ("mapping.csv", mapping.encode()),
    }
    batch_id = site.client.wait(site.http.post("/v1/uploads", files=files).json()["id"])["id"]
    (match,) = site.client.find_pairs("Jo Q")
    site.client.erase_position(batch_id, match["position"])
    ana, cy, _ = site.client.results(batch_id)
    assert (ana["new"], ana["metadata"]["old_files"]) == ("Uno.", ["Ana Lee.txt"])
    assert "a file with a classmate’s name" in cy["error"]["message"]
    assert b"quillfeather" not in stored_bytes(site.ledger, tmp_path).lower()
