"""A comment without an anchor, tied to the changes of the kind that it speaks of."""

from collections.abc import Callable, Collection

from redraft_classifier.comments.drafts import IndexedDrafts
from redraft_core.changes import CLAUSE_WORDS, gains_a_citation, growth
from redraft_core.records import Response, Result, Revision, Subject
from redraft_core.roles import OTHER_SIDE
from redraft_core.summary import changed_paragraphs

# A tie that rests on a label less sure than this leaves the response in doubt.
_SURE = 0.4
# Their ties rest on the text, and on no label.
_CERTAIN: tuple[Subject, ...] = ("citation", "title", "introduction", "conclusion", "cutting")
_MENDED_BY_REWRITING: set[Subject] = {"conventions", "wording", "organization"}


def _writes(revision: Revision, purpose: str, roles: Collection[str]) -> bool:
    has_role = any(quote.role in roles for quote in revision.new)
    is_content = revision.category == "content" and bool(revision.new)
    return is_content and (revision.purpose == purpose or has_role)


_BODY_CHANGES: dict[Subject, Callable[[Revision], bool]] = {
    "thesis": lambda r: any(quote.role == "thesis" for quote in r.old + r.new),
    "claim": lambda r: _writes(r, "claim", ["claim"]),
    "evidence": lambda r: _writes(r, "evidence", ["evidence"]),
    "reasoning": lambda r: _writes(r, "reasoning", ["reasoning"]),
    "other_side": lambda r: _writes(r, "rebuttal", OTHER_SIDE),
    "citation": gains_a_citation,
    "organization": lambda r: r.purpose == "organization" or r.operation == "move",
    "detail": lambda r: r.category == "content" and growth(r) >= CLAUSE_WORDS,
    "wording": lambda r: r.purpose in ("word_usage", "precision"),
    "conventions": lambda r: r.purpose == "conventions",
    "cutting": lambda r: growth(r) <= -CLAUSE_WORDS or r.operation == "delete",
}


def is_about(drafts: IndexedDrafts, revision: Revision, subject: Subject) -> bool:
    if revision.operation == "nochange":
        return False
    if revision.part != "body":
        return (subject, revision.part) in (("title", "heading"), ("citation", "references"))
    if subject in ("introduction", "conclusion"):
        return drafts.is_in_paragraph(revision, 0 if subject == "introduction" else -1)
    return subject in _BODY_CHANGES and _BODY_CHANGES[subject](revision)


def follow_general(drafts: IndexedDrafts, subjects: list[Subject]) -> tuple[Response, list[int]]:
    result = drafts.result
    ties = [
        (number, subject)
        for subject in subjects
        for number, revision in enumerate(drafts.revisions)
        if is_about(drafts, revision, subject)
    ]
    numbers = sorted({number for number, _ in ties})
    has_new_breaks = changed_paragraphs(result.summary)
    if any(_is_answer(drafts.revisions[number], subject) for number, subject in ties):
        return "revised", numbers
    if "organization" in subjects and has_new_breaks:
        return "revised", numbers
    is_same = not has_new_breaks and all(r.operation == "nochange" for r in drafts.revisions)
    if ties or (_cannot_tell(result, subjects) and not is_same):
        return "unsure", numbers
    return "untouched", numbers


def _cannot_tell(result: Result, subjects: list[Subject]) -> bool:
    """Whether an answer could have escaped notice. Writing anew mends without leaving an edit."""
    summary = result.summary
    is_rewritten = 3 * summary.operations["delete"] > summary.sentences.old
    has_thesis = bool(result.thesis and result.thesis.new)
    return (
        not subjects
        or ("thesis" in subjects and not has_thesis)
        or (is_rewritten and not _MENDED_BY_REWRITING.isdisjoint(subjects))
    )


def _is_answer(revision: Revision, subject: Subject) -> bool:
    # A mended comma does not sharpen a thesis or an ending.
    if subject in ("thesis", "introduction", "conclusion"):
        return revision.purpose != "conventions"
    return subject in _CERTAIN or (revision.confidence or 0) >= _SURE
