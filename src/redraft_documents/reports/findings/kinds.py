"""Every kind that a rule may name."""

from collections.abc import Callable
from functools import partial

from redraft_core.purposes import FIVE
from redraft_core.records import Revision, Verdict
from redraft_core.summary import changed_paragraphs
from redraft_documents.reports.findings import other_side, paragraphs, support, thesis
from redraft_documents.reports.findings.drafts import Drafts, Finding, Findings, says_more
from redraft_documents.reports.findings.writing import Writing

Kind = Callable[[Writing], Findings]

# A change whose purpose is less sure than this may well be of the other category.
_UNSURE_BELOW = 0.6
_FEWEST_SENTENCES = 12


def _certain(is_one: Callable[[Revision], bool]) -> Kind:
    return lambda drafts: map(Finding, filter(is_one, drafts.changes))


def _labelled(is_one: Callable[[Revision], bool]) -> Kind:
    return lambda drafts: (Finding(r, r.confidence or 0) for r in drafts.changes if is_one(r))


def _or_a_break(kind: Kind) -> Kind:
    """A new or lost paragraph break is a change, though it is no revision."""

    def findings(writing: Writing) -> Findings:
        yield from kind(writing)
        if changed_paragraphs(writing.result.summary):
            yield Finding(None)

    return findings


def _adds(revision: Revision, purpose: str) -> bool:
    return revision.purpose == purpose and says_more(revision)


def _seems(revision: Revision, verdict: Verdict) -> bool:
    return revision.desirability is not None and revision.desirability.label == verdict


def _heading_or_sources(drafts: Drafts) -> Findings:
    aside = (revision for revision in drafts.result.revisions if revision.part != "body")
    return (Finding(revision) for revision in aside if revision.operation != "nochange")


def _most_reworked(writing: Writing) -> Findings:
    """Two thirds of the later draft's sentences are new or changed, and not just polished."""
    sentences = writing.result.summary.sentences.new
    written = sum(len(each.new) for each in writing.own if each.operation != "move")
    content = sum(len(each.new) for each in writing.own if each.category == "content")
    is_most = 3 * written >= 2 * sentences and 3 * content >= sentences
    return [Finding(None)] if is_most and sentences >= _FEWEST_SENTENCES else []


def _is_divided(revision: Revision) -> bool:
    is_cut = len(revision.new) > len(revision.old) == 1
    return is_cut and revision.category == "surface" and not says_more(revision)


KINDS: dict[str, Kind] = {
    "change": _or_a_break(_certain(lambda r: True)),
    "added": _certain(lambda r: r.operation == "add"),
    "deleted": _certain(lambda r: r.operation == "delete"),
    "changed": _certain(lambda r: r.operation == "modify"),
    "moved": _certain(lambda r: r.operation == "move"),
    "written": _certain(lambda r: r.operation != "delete"),
    "heading_or_sources": _heading_or_sources,
    "most_reworked": _most_reworked,
    "divided": _labelled(_is_divided),
    "paragraphs_changed": _or_a_break(_certain(lambda r: r.operation == "move" and len(r.new) > 1)),
    "paragraphs_made": paragraphs.made,
    "paragraphs_reordered": paragraphs.reordered,
    "content": _labelled(lambda r: r.category == "content"),
    "surface": _labelled(lambda r: r.category == "surface"),
    "unsure": _certain(lambda r: (r.confidence or 0) < _UNSURE_BELOW),
    "claim_changed": _labelled(lambda r: r.purpose == "claim" and r.operation != "delete"),
    "support_changed": _labelled(
        lambda r: bool(r.purpose and FIVE[r.purpose] in ("reasoning", "evidence"))
    ),
    "evidence_added": _labelled(lambda r: _adds(r, "evidence")),
    "reasoning_added": _labelled(lambda r: _adds(r, "reasoning")),
    "rebuttal_added": _labelled(lambda r: _adds(r, "rebuttal")),
    "linking_reasoning_added": _labelled(
        lambda r: _adds(r, "reasoning") and _seems(r, "desirable")
    ),
    "loose_reasoning_added": _labelled(
        lambda r: _adds(r, "reasoning") and _seems(r, "undesirable")
    ),
    "linking_reasoning_deleted": _labelled(
        lambda r: r.operation == "delete" and _seems(r, "desirable")
    ),
    "thesis_added": thesis.added,
    "thesis_changed": partial(thesis.altered, changes=["changed", "added"]),
    "thesis_reversed": partial(thesis.altered, changes=["reversed"]),
    "support_kept": thesis.support_kept,
    "new_evidence": support.new_evidence,
    "evidence_explained": partial(support.new_evidence, sequel="explanation"),
    "evidence_unexplained": partial(support.new_evidence, sequel="nothing"),
    "evidence_cut": support.evidence_cut,
    "new_reasoning": support.new_reasoning,
    "new_support": support.new_support,
    "new_content": lambda writing: map(Finding, filter(writing.is_telling, writing.own)),
    "paragraph_added": paragraphs.added,
    "opening_extended": partial(paragraphs.extended, place=0),
    "ending_extended": partial(paragraphs.extended, place=-1),
    "other_side_added": other_side.added,
    "other_side_unanswered": other_side.unanswered,
    "claim_unsupported": support.claim_unsupported,
    "citation_added": support.citation_added,
    "filler_added": support.filler_added,
    "web_marks": lambda writing: map(Finding, writing.marked),
    "another_voice": lambda writing: (Finding(block[0]) for block in writing.other_voices),
}
