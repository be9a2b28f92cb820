"""Made ledger_0001.sqlite3.xz and ledger_0001.json. It runs only with the code of commit 4027316.

The essays and the students are invented.
"""

import json
import lzma
import tempfile
from pathlib import Path

from redraft.pipeline import shared_pipeline
from redraft_core.records import Pair
from redraft_evaluation.benchmarks.documents_samples import zip_of
from redraft_evaluation.benchmarks.service_processes import wait_until
from redraft_jobs.tenants import create_key, revoke_key, set_webhook
from tests.service.harness import Site

HERE = Path(__file__).parent


def essay(topic, draft):
    return f"{topic} matter to our town." + " Many families rely on them." * (draft - 1)


def upload(site, title, files, drafts=2):
    zips = [
        (f"draft{d}", (f"{d}.zip", zip_of({n.format(d=d): essay(t, d) for n, t in files.items()})))
        for d in range(1, drafts + 1)
    ]
    return site.http.post("/v1/uploads", params={"title": title}, files=zips).json()["id"]


def moodle(*students):
    return {
        f"{name}_{n}{{d}}_assignsubmission_file/essay.txt": topic
        for n, (name, topic) in enumerate(students, 1)
    }


def pairs(topic):
    return [Pair(f"p{n}", essay(topic, 1), essay(topic, 2), f"s{n}", {"n": n}) for n in range(2)]


def fill(site):
    ids = {}
    with site.worker(shared_pipeline().stages):
        ids["sent"] = site.run([*pairs("Buses"), Pair("empty", "", "")], idempotency_key="once")
        history = [("Jo Quillfeather", "Ferries"), ("Bo Ng", "Parks"), ("Vex Marlowe", "Pools")]
        ids["history"] = upload(site, "History", moodle(*history), drafts=3)
        ids["civics"] = upload(site, "Civics", moodle(("Jo Quillfeather", "Trams")))
        ids["canvas"] = upload(site, "Canvas", {"leeana_4100_90{d}_essay.txt": "Libraries"})
        receipt = "Essay_zed.yarrow_attempt_2025-10-0{d}-08-00-00_a.txt"
        ids["blackboard"] = upload(site, "Blackboard", {receipt: "Markets"})
        for batch_id in ids.values():
            site.client.wait(batch_id)
    site.client.erase_student("Vex Marlowe")
    ids["cancelled"] = site.client.cancel(site.client.submit(pairs("Bridges"))["id"])["id"]
    with site.worker(shared_pipeline().stages[:1]):
        ids["aligned"] = site.client.submit(pairs("Clinics"))["id"]
        aligned = 'redraft_queue_depth{stage="labeler"} 2'
        wait_until(lambda: aligned in site.http.get("/metrics").text, "the aligner")
    ids["queued"] = upload(site, "Queued", moodle(("Jo Quillfeather", "Gardens")))
    return ids


with tempfile.TemporaryDirectory() as folder:
    with Site(data_dir=folder, retention_days=0) as site:
        ids = fill(site)
        revoked = create_key(site.ledger, "school")
        revoke_key(site.ledger, revoked)
        create_key(site.ledger, "other")
        answers = {
            "key": site.key,
            "revoked_key": revoked,
            "webhook_secret": set_webhook(site.ledger, "other", "http://127.0.0.1:1/hook"),
            "ids": ids,
            "batches": list(site.client.batches()),
            "results": {
                name: site.http.get(f"/v1/batches/{batch_id}/results?partial=true").text
                for name, batch_id in ids.items()
            },
        }
    stored = Path(folder, "ledger.sqlite3").read_bytes()
(HERE / "ledger_0001.sqlite3.xz").write_bytes(lzma.compress(stored))
(HERE / "ledger_0001.json").write_text(json.dumps(answers, indent=1) + "\n")
