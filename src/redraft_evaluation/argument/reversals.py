"""Real theses turned round by a few words, to see whether Redraft says so."""

import re
from collections.abc import Sequence

from redraft_core.records import Outcome, Pair, Result
from redraft_training.corpora.role_essays import RoleEssay
from redraft_training.markdown import markdown

_TURNS = {
    r"\b(should|would|could|is|are|do|does)(?: not|n['’]?t)\b": r"\1",
    r"\bdisagree\b": "agree",
    r"\bagree\b": "disagree",
    r"\b(am|are) against\b": r"\1 for",
    r"\bgood idea\b": "bad idea",
    r"\bbad idea\b": "good idea",
    r"\b(should|would)\b": r"\1 not",
}


def reversed_pair(essay: RoleEssay) -> Pair | None:
    """By the first of the turns that fits the essay's thesis, if any does."""
    for span in (span for span in essay.spans if span.roles == ("thesis",)):
        for pattern, turned in _TURNS.items():
            thesis, count = re.subn(pattern, turned, essay.text[span.start : span.end], count=1)
            if count:
                new = essay.text[: span.start] + thesis + essay.text[span.end :]
                return Pair(essay.id, essay.text, new)
    return None


def reversal_table(outcomes: Sequence[Outcome]) -> str:
    results = [outcome for outcome in outcomes if isinstance(outcome, Result)]
    changes = [[r for r in result.revisions if r.purpose] for result in results]
    counts = [
        sum(any(change.category == "content" for change in own) for own in changes),
        sum(any(change.purpose == "claim" for change in own) for own in changes),
        sum(bool(result.thesis and result.thesis.change == "reversed") for result in results),
    ]
    row = [len(outcomes), *(f"{count / max(len(outcomes), 1):.3f}" for count in counts)]
    return markdown(["Theses turned round", "Content", "Claim", "Thesis `reversed`"], [row])
