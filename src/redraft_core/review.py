"""A teacher's review of a result: whether it fits, and the result as she corrected it."""

from typing import TypeVar

from msgspec.structs import replace

from redraft_core.errors import InputError
from redraft_core.purposes import CATEGORY, Purpose
from redraft_core.records import (
    CommentOutcome,
    CorrectedThesis,
    Outcome,
    Quote,
    Response,
    Result,
    Review,
    Revision,
    Thesis,
)
from redraft_core.roles import Role
from redraft_core.summary import summarize
from redraft_core.thesis import describe_thesis

MAX_REVIEW_CHARACTERS = 4_000
MAX_REVIEWED_REMARKS = 100

_ROLE_OF: dict[Purpose, Role] = {
    "claim": "claim",
    "reasoning": "reasoning",
    "rebuttal": "rebuttal",
    "evidence": "evidence",
    "general": "other",
}

AnyOutcome = TypeVar("AnyOutcome", Result, Outcome)


def check_review(result: Result, review: Review) -> None:
    changes = {k for k, revision in enumerate(result.revisions) if revision.purpose}
    _check_each("labels", [label.revision for label in review.labels], changes, "a change")
    comments = set(range(len(result.comments)))
    _check_each("ticks", [tick.comment for tick in review.ticks], comments, "a comment")
    for side in ("old", "new") if review.thesis else ():
        body = (revision for revision in result.revisions if revision.part == "body")
        starts = {quote.start for revision in body for quote in getattr(revision, side)}
        _check_each(f"thesis.{side}", getattr(review.thesis, side), starts, "a sentence's start")
    rules = {remark.rule for remark in review.remarks}
    if not len(rules) == len(review.remarks) <= MAX_REVIEWED_REMARKS:
        raise InputError(
            "invalid_review", f"remarks may name {MAX_REVIEWED_REMARKS} rules, each once."
        )
    texts = [review.note, *rules, *(remark.text for remark in review.remarks)]
    if max(map(len, texts)) > MAX_REVIEW_CHARACTERS:
        raise InputError(
            "invalid_review", f"A note or a remark may have {MAX_REVIEW_CHARACTERS:,} characters."
        )


def _check_each(field: str, numbers: list[int], known: set[int], what: str) -> None:
    if unknown := set(numbers) - known:
        raise InputError("invalid_review", f"{field} names {min(unknown)}, which is not {what}.")
    if len(set(numbers)) < len(numbers):
        raise InputError("invalid_review", f"{field} names {what} twice.")


def corrected(outcome: AnyOutcome) -> AnyOutcome:
    """A copy with her labels, thesis and ticks in the model's place, each at confidence 1."""
    if not isinstance(outcome, Result) or not (review := outcome.review):
        return outcome
    revisions, comments = list(outcome.revisions), list(outcome.comments)
    for label in review.labels:
        revisions[label.revision] = _relabelled(revisions[label.revision], label.purpose)
    for tick in review.ticks:
        comments[tick.comment] = _ticked(comments[tick.comment], tick.responded)
    if review.thesis:
        revisions = [_with_thesis(revision, review.thesis) for revision in revisions]
    return replace(
        outcome,
        revisions=revisions,
        comments=comments,
        summary=summarize(revisions, outcome.summary.paragraph_breaks),
        thesis=_thesis(outcome.thesis, revisions) if outcome.thesis or review.thesis else None,
    )


def _relabelled(revision: Revision, purpose: Purpose) -> Revision:
    def with_role(quote: Quote) -> Quote:
        # Only a sentence that came or went whole has the role that its purpose names.
        is_whole = revision.operation in ("add", "delete")
        if not is_whole or quote.role in (None, "thesis") or purpose not in _ROLE_OF:
            return quote
        is_kindred = (purpose, quote.role) in (
            ("rebuttal", "counterclaim"),
            ("general", "lead"),
            ("general", "conclusion"),
        )
        return replace(
            quote, role=quote.role if is_kindred else _ROLE_OF[purpose], role_confidence=1.0
        )

    return replace(
        revision,
        old=[*map(with_role, revision.old)],
        new=[*map(with_role, revision.new)],
        purpose=purpose,
        category=CATEGORY[purpose],
        confidence=1.0,
        desirability=revision.desirability if purpose == "reasoning" else None,
    )


def _ticked(comment: CommentOutcome, responded: bool) -> CommentOutcome:
    """Ticking a comment also says that it was a request."""
    done: Response = "removed" if comment.passage == "cut" else "revised"
    return replace(comment, asks=True, response=done if responded else "untouched")


def _with_thesis(revision: Revision, thesis: CorrectedThesis) -> Revision:
    def marked(quote: Quote, starts: list[int]) -> Quote:
        if quote.start in starts:
            return replace(quote, role="thesis", role_confidence=1.0)
        return (
            replace(quote, role="claim", role_confidence=0.0) if quote.role == "thesis" else quote
        )

    return replace(
        revision,
        old=[marked(quote, thesis.old) for quote in revision.old],
        new=[marked(quote, thesis.new) for quote in revision.new],
    )


def _thesis(found: Thesis | None, revisions: list[Revision]) -> Thesis:
    """A reversal stands only while it is still of the same sentences."""
    hers = describe_thesis(revisions, is_reversed=False)
    if found and found.change == "reversed" and _starts(found) == _starts(hers):
        return replace(hers, change="reversed")
    return hers


def _starts(thesis: Thesis) -> list[list[int]]:
    return [[quote.start for quote in side] for side in (thesis.old, thesis.new)]
