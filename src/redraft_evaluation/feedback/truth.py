"""Whether a remark is true, by a corpus's labels. A remark is true only of all that it quotes."""

import csv
from collections.abc import Callable
from functools import cache
from itertools import pairwise
from typing import Literal

from redraft_core.purposes import CATEGORY
from redraft_core.records import Quote, Revision
from redraft_core.roles import OTHER_SIDE, Role
from redraft_documents.reports.feedback import Note
from redraft_evaluation.feedback.trials import FeedbackTrial
from redraft_training.corpora.gold import DATA, GoldPair, GoldRevision
from redraft_training.corpora.role_essays import RoleEssay, RoleSpan
from redraft_training.spans import overlap

Source = Literal["ArgRewrite", "PERSUADE", "Model-labelled"]
Quoted = list[Revision]

MODEL_LABELS = DATA / "feedback-model-labelled.csv"


def verdicts(trial: FeedbackTrial, note: Note) -> dict[Source, bool]:
    """From each source that has a label for it."""
    name, found = note.rule.name, dict[Source, bool]()
    if isinstance(trial.gold, GoldPair):
        # A made pair repeats its whole pair's sentences, so it counts only for whole-essay claims.
        if name in _BY_REVISIONS and (trial.making == "whole" or not note.rule.quote):
            found["ArgRewrite"] = _BY_REVISIONS[name](trial.gold, note.quotes)
    elif name in _BY_MAKING:
        found["PERSUADE"] = _BY_MAKING[name](trial, trial.gold, note.quotes)
    elif name in _BY_ROLES and trial.result.new == trial.gold.text:
        found["PERSUADE"] = _BY_ROLES[name](trial, trial.gold, note.quotes)
    if name in _BY_MODEL:
        question, right = _BY_MODEL[name]
        keys = ((trial.result.id, _first(each).start, question) for each in note.quotes)
        if None not in (answers := [_model_labels().get(key) for key in keys]):
            found["Model-labelled"] = all(answer == right for answer in answers)
    return found


def _first(revision: Revision) -> Quote:
    return (revision.new or revision.old)[0]


def _gold_of(pair: GoldPair, revision: Revision) -> GoldRevision:
    side, quote = "new" if revision.new else "old", _first(revision)

    def shared(gold: GoldRevision) -> int:
        spans = getattr(gold, side)
        return sum(overlap(span, quote) for span in spans)

    return max(pair.revisions, key=shared)


def _each(is_so: Callable[[GoldRevision], bool]) -> Callable[[GoldPair, Quoted], bool]:
    return lambda pair, quoted: all(is_so(_gold_of(pair, revision)) for revision in quoted)


def _purpose(*purposes: str) -> Callable[[GoldPair, Quoted], bool]:
    return _each(lambda gold: not set(purposes).isdisjoint(gold.purposes))


def _operations(pair: GoldPair) -> set[str]:
    return {each.operation for each in pair.revisions if each.operation != "nochange"}


def _paragraphs(text: str) -> int:
    return sum(bool(line.strip()) for line in text.splitlines())


_is_new = _each(lambda gold: gold.operation == "add")
_BY_REVISIONS: dict[str, Callable[[GoldPair, Quoted], bool]] = {
    "nothing_changed": lambda pair, _: not _operations(pair),
    "only_polish": lambda pair, _: all(
        CATEGORY[purpose] == "surface" for each in pair.revisions for purpose in each.purposes
    ),
    "only_deletions": lambda pair, _: _operations(pair) == {"delete"},
    "sentences_added": lambda pair, _: "add" in _operations(pair),
    "sentences_changed": lambda pair, _: "modify" in _operations(pair),
    "most_reworked": lambda pair, _: (
        2 * sum(len(each.new) for each in pair.revisions if each.operation != "nochange")
        > sum(len(each.new) for each in pair.revisions)
    ),
    "paragraphs_made": lambda pair, _: _paragraphs(pair.new) > _paragraphs(pair.old),
    **dict.fromkeys(["paragraph_added", "opening_extended", "ending_extended"], _is_new),
    "support_added": _purpose("evidence", "reasoning", "rebuttal"),
    "reasoning_added": _purpose("reasoning", "rebuttal"),
    **dict.fromkeys(["rebuttal_added", "other_side_maybe"], _purpose("rebuttal")),
}

ByRoles = Callable[[FeedbackTrial, RoleEssay, Quoted], bool]


def _spans_of(essay: RoleEssay, revision: Revision, roles: tuple[Role, ...]) -> list[RoleSpan]:
    """Those of these roles that hold most of one of its sentences, or lie mostly within one."""
    return [
        span
        for span in essay.spans
        for quote in revision.new or revision.old
        if span.roles[0] in roles
        and 2 * overlap(span, quote) > min(quote.end - quote.start, span.end - span.start)
    ]


def _role(*roles: Role) -> ByRoles:
    return lambda trial, essay, quoted: all(
        _spans_of(essay, revision, roles) for revision in quoted
    )


def _is_last(role: Role, sequel: Role) -> ByRoles:
    """Whether each is in a span of `role` that no `sequel` follows at once."""

    def is_so(trial: FeedbackTrial, essay: RoleEssay, quoted: Quoted) -> bool:
        spans = sorted((s for s in essay.spans if s.roles != ("other",)), key=lambda s: s.start)
        followed = [a for a, b in pairwise(spans) if b.roles[0] == sequel]
        own = [_spans_of(essay, revision, (role,)) for revision in quoted]
        return all(each and each[-1] not in followed for each in own)

    return is_so


def _is_reversal(trial: FeedbackTrial, essay: RoleEssay, quoted: Quoted) -> bool:
    return trial.making == "reversed"


def _changes_the_thesis(trial: FeedbackTrial, essay: RoleEssay, quoted: Quoted) -> bool:
    changed = (r for r in trial.result.revisions if r.operation in ("add", "delete"))
    return any(_spans_of(essay, r, ("thesis",)) for r in changed)


# How the pair was made settles these.
_BY_MAKING: dict[str, ByRoles] = {
    "nothing_changed": lambda trial, *_: trial.result.old.split() == trial.result.new.split(),
    "only_deletions": lambda trial, *_: trial.making == "cut",
    "sentences_added": lambda trial, *_: trial.making in ("added", "paragraph", "pasted"),
    "paragraph_added": lambda trial, *_: (
        _paragraphs(trial.result.new) > _paragraphs(trial.result.old)
    ),
    "paragraphs_reordered": lambda trial, *_: trial.making == "swapped",
    "another_voice": lambda trial, *_: trial.making == "pasted",
    **dict.fromkeys(["thesis_reversed", "thesis_reversed_without_support"], _is_reversal),
}
# These need the later draft to be the labelled essay.
_BY_ROLES: dict[str, ByRoles] = {
    **dict.fromkeys(["thesis_changed", "thesis_without_support"], _changes_the_thesis),
    "thesis_added": _role("thesis"),
    **dict.fromkeys(["rebuttal_added", "other_side_maybe"], _role(*OTHER_SIDE)),
    "support_added": _role("evidence", "reasoning"),
    "other_side_unanswered": _is_last("counterclaim", "rebuttal"),
    "claim_unsupported": _is_last("claim", "evidence"),
}
# The question that was put, and the answer that makes the remark true.
_BY_MODEL = {
    "evidence_without_reasoning": ("new_evidence", "unexplained"),
    "evidence_explained": ("new_evidence", "explained"),
    "evidence_cut": ("cut_evidence", "yes"),
    "citation_added": ("citation", "yes"),
    # ArgRewrite's units are not always sentences, so its alignment does not show a division.
    "sentences_divided": ("divided", "yes"),
    "filler_added": ("filler", "yes"),
}


@cache
def _model_labels() -> dict[tuple[str, int, str], str]:
    """A random sample of what the rules quote, labelled blind among sentences that they do not."""
    rows = csv.DictReader(MODEL_LABELS.read_text("utf-8").splitlines())
    return {(row["id"], int(row["start"]), row["question"]): row["answer"] for row in rows}
