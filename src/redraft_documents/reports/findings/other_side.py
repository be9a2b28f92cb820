"""Opposing views: newly taken up, or left standing."""

import re

from redraft_core.roles import OTHER_SIDE
from redraft_documents.reports.findings.drafts import Drafts, Finding, Findings, role_confidence
from redraft_documents.reports.findings.writing import Writing

_TURN = re.compile(
    r"\b(?:but|however|yet|(?:al)?though|while|still|actually|wrong)\b", re.IGNORECASE
)
# An answer begins within so many sentences.
_REACH = 4


def added(writing: Writing) -> Findings:
    for revision in writing.changes:
        if revision.purpose == "rebuttal" and writing.is_telling(revision):
            is_hers = revision.confidence == 1
            yield Finding(revision, 1 if is_hers else role_confidence(revision.new, OTHER_SIDE))


def unanswered(drafts: Drafts) -> Findings:
    """Nothing in the essay rebuts, and the objection's paragraph never turns against it."""
    if any(each.quote.role == "rebuttal" for paragraph in drafts.paragraphs for each in paragraph):
        return
    for paragraph in drafts.paragraphs:
        for place, (quote, revision) in enumerate(paragraph):
            passage = (each.quote.text for each in paragraph[place : place + _REACH])
            if quote.role == "counterclaim" and not any(map(_TURN.search, passage)):
                yield Finding(revision, quote.role_confidence or 0)
