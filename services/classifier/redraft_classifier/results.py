"""Putting a pair's result together."""

from collections.abc import Iterator

from redraft_classifier.argument.model import Argument, RolesByStart
from redraft_classifier.comments.outcomes import follow_comments
from redraft_core.handoff import Labelled
from redraft_core.purposes import CATEGORY, Purpose
from redraft_core.records import Desirability, Quote, Result, Revision, Span
from redraft_core.summary import summarize
from redraft_core.thesis import describe_thesis

# A change's purpose, the confidence in it, and its desirability.
Judgement = tuple[Purpose | None, float | None, Desirability | None]
_UNCHANGED: Judgement = (None, None, None)


def write_result(
    model: str, item: Labelled, judgements: Iterator[Judgement], argument: Argument | None
) -> Result:
    """Takes a judgement for each of the item's changes."""
    pair, revisions = item.pair, []
    old_roles, new_roles = (argument.old, argument.new) if argument else ({}, {})
    for unit in item.units:
        changed = unit.operation != "nochange"
        purpose, confidence, desirability = next(judgements) if changed else _UNCHANGED
        revisions.append(
            Revision(
                unit.operation,
                _quotes(pair.old, unit.old, old_roles),
                _quotes(pair.new, unit.new, new_roles),
                unit.part,
                purpose,
                CATEGORY[purpose] if purpose else None,
                confidence,
                unit.edits,
                desirability,
            )
        )
    result = Result(
        pair.id,
        model,
        pair.old,
        pair.new,
        revisions,
        summarize(revisions, item.paragraph_breaks),
        item.warnings,
        pair.student_id,
        pair.metadata,
        describe_thesis(revisions, argument.theses.is_reversed) if argument else None,
    )
    result.comments = follow_comments(item, result)
    return result


def _quotes(text: str, spans: list[Span], roles: RolesByStart) -> list[Quote]:
    return [Quote(s.start, s.end, text[s.start : s.end], *roles.get(s.start, ())) for s in spans]
