"""What became of the thesis, and whether its support followed."""

from collections.abc import Collection

from redraft_core.records import ThesisChange
from redraft_documents.reports.findings.drafts import (
    KNOWN,
    Drafts,
    Finding,
    Findings,
    role_confidence,
)
from redraft_documents.reports.findings.writing import Writing

_THESIS = ("thesis",)
# Of the reasons and support, the share that must stand unrevised for them to have stayed.
_MOST = 0.75


def added(writing: Writing) -> Findings:
    """A new sentence is the thesis, and the earlier draft had no clear one."""
    thesis = writing.result.thesis
    if not thesis or thesis.change not in ("added", "changed"):
        return
    if role_confidence(thesis.old, _THESIS) >= KNOWN:
        return
    for revision in writing.changes:
        sure = role_confidence(revision.new, _THESIS)
        if sure and revision.operation == "add" and writing.is_own(revision):
            yield Finding(revision, sure)


def altered(drafts: Drafts, changes: Collection[ThesisChange]) -> Findings:
    thesis = drafts.result.thesis
    if not thesis or thesis.change not in changes:
        return []
    old, new = (role_confidence(side, _THESIS) for side in (thesis.old, thesis.new))
    holders = (each for each in drafts.changes if role_confidence(each.new, _THESIS))
    # A reversal must be sure of both theses. A change to either is a change of thesis.
    sure = min(old, new) if thesis.change == "reversed" else max(old, new)
    return [Finding(each, sure) for each in holders if each.category == "content"][:1]


def support_kept(drafts: Drafts) -> Findings:
    """Most of what stands between the thesis and the conclusion says what it said."""
    body = (revision for revision in drafts.result.revisions if revision.part == "body")
    rest = [each for each in body if not role_confidence(each.old + each.new, _THESIS)]
    middle = [each for each in rest if not role_confidence(each.new, ["conclusion"])] or rest
    kept = sum(revision.category != "content" for revision in middle)
    return [Finding(None)] if middle and kept >= _MOST * len(middle) else []
