"""Analyses each student's successive attempts at a Canvas assignment.

    REDRAFT_API_KEY=... python examples/canvas.py examples/canvas.json http://127.0.0.1:8000

The file is Canvas's reply to
GET /api/v1/courses/:course/assignments/:assignment/submissions?include[]=submission_history
"""

import hashlib
import json
import sys
from collections.abc import Iterator
from itertools import pairwise
from pathlib import Path
from typing import Any

import redraft
from redraft_documents.readers.html import read_markup


def attempt_pairs(submission: dict[str, Any]) -> Iterator[dict[str, Any]]:
    user, assignment = submission["user_id"], submission["assignment_id"]
    # A regraded attempt may be listed twice, and a student who sent nothing has no attempt number.
    attempts = {a["attempt"]: a for a in submission["submission_history"] if a.get("attempt")}
    for old, new in pairwise(sorted(attempts)):
        pair_id = f"{assignment}-{user}-{old}-{new}"
        if not all(attempts[n].get("body") for n in (old, new)):
            print(f"{pair_id}: skipped, as one attempt is not typed text", file=sys.stderr)
            continue
        yield {
            "id": pair_id,
            "old": read_markup(attempts[old]["body"], f"attempt {old}").text,
            "new": read_markup(attempts[new]["body"], f"attempt {new}").text,
            "student_id": str(user),
            "metadata": {"assignment_id": assignment, "attempts": [old, new]},
        }


def main(reply: str, url: str) -> None:
    submissions = json.loads(Path(reply).read_bytes())
    pairs = [pair for submission in submissions for pair in attempt_pairs(submission)]
    # Run again on the same attempts, this finds its batch instead of making another.
    key = hashlib.sha256(json.dumps(pairs).encode()).hexdigest()
    with redraft.Client(url) as client:
        for record in client.results(client.submit(pairs, idempotency_key=key)["id"]):
            outcome = record.get("error") or record["summary"]["categories"]
            print(record["id"], json.dumps(outcome))


if __name__ == "__main__":
    main(*sys.argv[1:])
