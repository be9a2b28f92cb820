"""Evidence, its explanation and its citation: added, cut or missing."""

import re
from collections import Counter, defaultdict
from collections.abc import Collection
from itertools import pairwise, takewhile
from typing import Literal

from redraft_core.changes import gains_a_citation
from redraft_core.citations import citations
from redraft_core.records import Quote, Revision
from redraft_core.roles import SUPPORT
from redraft_documents.reports.changes import edited_text, sentences
from redraft_documents.reports.findings.drafts import (
    KNOWN,
    Drafts,
    Finding,
    Findings,
    role_confidence,
    says_more,
)
from redraft_documents.reports.findings.writing import Writing

# What follows a piece of evidence in its paragraph.
Sequel = Literal["explanation", "nothing", "unclear"]

_EXPLAINS = re.compile(
    r"\b(?:because|which|so that|therefore|thus|shows?|showing|means?|meaning|prov\w+)\b|, so\b",
    re.IGNORECASE,
)
_POINTS_BACK = re.compile(
    r"(?:(?:so|and),? )?(?:this|that|these|it)\b[^?]*\b"
    r"(?:shows?|proves?|important|matters?|why|reasons?|point|example|good|bad|difference)\b",
    re.IGNORECASE,
)
_QUOTATION = re.compile(r"[\"“][^\"“”]{20,}(?:[\"”]|$)")
# So many sentences after a piece of evidence may still be its explanation.
_REACH = 4
# A fact takes at least so many words of substance.
_FACT_WORDS = 3


def new_evidence(writing: Writing, sequel: Sequel | None = None) -> Findings:
    """With this `sequel`, or with any."""
    for revision in writing.changes:
        if revision.purpose != "evidence" or not _brings_a_fact(writing, revision):
            continue
        if sequel in (None, _sequel(writing, revision)) and writing.is_own(revision):
            yield Finding(revision, _confidence(revision, ["evidence"]))


def evidence_cut(writing: Writing) -> Findings:
    """Not where it came back in other words, nor where new evidence took its place."""
    cut = [r for r in writing.changes if r.operation == "delete" and r.purpose == "evidence"]
    if not cut or any(finding.confidence for finding in new_evidence(writing)):
        return
    writers = defaultdict(list)
    for number, change in enumerate(writing.changes):
        for stem in writing.substance(sentences(change.new)):
            writers[stem].append(number)
    for revision in cut:
        said = writing.substance(sentences(revision.old))
        kept = Counter(number for stem in said for number in writers[stem])
        if len(said) >= _FACT_WORDS and 2 * max(kept.values(), default=0) < len(said):
            yield Finding(revision, _confidence(revision, ["evidence"]))


def new_reasoning(writing: Writing) -> Findings:
    for revision in writing.changes:
        if revision.purpose == "reasoning" and writing.is_telling(revision):
            yield Finding(revision, _confidence(revision, ["reasoning"]))


def new_support(writing: Writing) -> Findings:
    """A new sentence of reasoning, or of evidence of which no more can be said."""
    for revision in writing.changes:
        is_support = revision.purpose in SUPPORT and revision.operation == "add"
        if not (is_support and writing.is_telling(revision)):
            continue
        if revision.purpose == "reasoning" or _sequel(writing, revision) == "unclear":
            yield Finding(revision, _confidence(revision, SUPPORT))


def claim_unsupported(drafts: Drafts) -> Findings:
    """The essay goes straight on to its next point. An opening may just list its reasons."""
    for paragraph, following in pairwise(drafts.paragraphs[1:]):
        quote, revision = paragraph[-1]
        moves_on = role_confidence([following[0].quote], ["claim", "counterclaim", "conclusion"])
        if quote.role == "claim" and all(each.quote.role not in SUPPORT for each in paragraph):
            yield Finding(revision, min(quote.role_confidence or 0, moves_on))


def citation_added(writing: Writing) -> Findings:
    """Not one that only moved."""
    if len(citations(writing.result.new)) > len(citations(writing.result.old)):
        yield from map(Finding, filter(gains_a_citation, writing.own))


def filler_added(writing: Writing) -> Findings:
    for revision in writing.changes:
        if revision.operation == "add" and revision.purpose == "reasoning":
            text = sentences(revision.new)
            if _POINTS_BACK.match(text) and writing.is_filler(text) and writing.is_own(revision):
                yield Finding(revision)


def _confidence(revision: Revision, roles: Collection[str]) -> float:
    """A purpose is relied on only where the sentence's role agrees, or the teacher gave it."""
    agrees = any(quote.role in roles for quote in revision.new or revision.old)
    return (revision.confidence or 0) if agrees or revision.confidence == 1 else 0


def _brings_a_fact(writing: Writing, revision: Revision) -> bool:
    """A citation alone brings none."""
    added = edited_text(writing.result, revision, "new")
    for citation in citations(added):
        added = added.replace(citation, "")
    return says_more(revision) and len(writing.substance(added)) >= _FACT_WORDS


def _sequel(writing: Writing, evidence: Revision) -> Sequel:
    if _EXPLAINS.search(_QUOTATION.sub("", sentences(evidence.new)).partition(",")[2]):
        return "unclear"
    after = writing.after(evidence.new[-1], _REACH + 1)
    same_point = takewhile(
        lambda quote: role_confidence([quote], ["claim", "counterclaim"]) < KNOWN, after[:_REACH]
    )
    telling = [quote for quote in same_point if not writing.is_filler(quote.text)]
    if role_confidence(telling[:1], ["reasoning"]) >= KNOWN:
        return "explanation"
    is_bare = all(writing.is_filler(quote.text) or _is_quoted(quote) for quote in after)
    return "nothing" if is_bare and len(after) <= _REACH else "unclear"


def _is_quoted(quote: Quote) -> bool:
    """Whether the sentence is little but a quotation."""
    return 2 * len(_QUOTATION.sub("", quote.text)) < len(quote.text)
