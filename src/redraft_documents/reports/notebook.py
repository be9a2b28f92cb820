"""A result as a notebook shows it: no script, and styles that touch nothing else."""

from hashlib import sha256

import msgspec

from redraft_core.records import Outcome
from redraft_documents.reports.comparison import Comparison
from redraft_documents.reports.feedback import load_rules
from redraft_documents.reports.pages import render


def notebook_html(outcome: Outcome) -> str:
    # Several results share the notebook's page, so each needs ids of its own.
    anchor = f"redraft{sha256(msgspec.json.encode(outcome)).hexdigest()[:8]}"
    pair = Comparison(outcome, load_rules(), anchor, is_for_teacher=True)
    return "".join(render("notebook.html", pair=pair))
