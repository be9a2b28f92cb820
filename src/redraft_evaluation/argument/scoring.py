"""Results against an essay's labels. A sentence takes the role of what covers most of it."""

from collections.abc import Sequence
from statistics import fmean
from typing import NamedTuple

import numpy as np
from sklearn.metrics import f1_score

from redraft_core.records import Quote, Revision
from redraft_core.roles import OTHER_SIDE, SUPPORT
from redraft_training.corpora.role_essays import RoleEssay
from redraft_training.corpora.role_pairs import (
    PURPOSE_OF,
    RoleSentence,
    labelled_sentences,
    thinned,
)
from redraft_training.spans import overlap
from redraft_training.statistics import calibration_error

# What the corpus's labels can tell apart, for roles and for purposes alike.
FAMILY: dict[str | None, str] = {
    "thesis": "thesis",
    "claim": "claim",
    **dict.fromkeys(["counterclaim", "rebuttal"], "other side"),
    **dict.fromkeys(["evidence", "reasoning"], "support"),
    **dict.fromkeys(["lead", "conclusion", "other", "general"], "frame"),
}
HEADINGS = ["Roles F1", "Thesis found", "Other side: precision", "Recall", "Added F1"]
_NOTHING = Quote(0, 0, ""), Revision("nochange", [], [], "body", None, None, None, [], None)


class Scored(NamedTuple):
    essay: RoleEssay
    # The gold family and the predicted one: of each sentence's role, and of each added's purpose.
    roles: list[tuple[str, str]]
    added: list[tuple[str, str]]
    # A confidence, and whether that very role is right. The gold cannot say so for support.
    confidences: list[tuple[float, bool]]
    # None for an essay without one.
    thesis_found: bool | None
    has_other_side: bool
    said_other_side: bool


def score(essay: RoleEssay, revisions: Sequence[Revision]) -> Scored:
    """A pair that failed has no revisions, and counts as all wrong."""
    quoted = [(quote, revision) for revision in revisions for quote in revision.new] or [_NOTHING]

    def cover(sentence: RoleSentence) -> tuple[Quote, Revision]:
        return max(quoted, key=lambda q: overlap(q[0], sentence))

    covered = [(sentence, cover(sentence)[0]) for sentence in labelled_sentences(essay)]
    theses = [quote for quote, _ in quoted if quote.role == "thesis"]
    surest = max(theses, key=lambda quote: quote.role_confidence or 0, default=None)
    positions = [span for span in essay.spans if span.roles == ("thesis",)]
    is_found = any(surest and overlap(span, surest) > 3 for span in positions)
    return Scored(
        essay,
        [(FAMILY[s.roles[0]], FAMILY.get(quote.role, "none")) for s, quote in covered],
        [
            (FAMILY[PURPOSE_OF[s.roles[0]]], FAMILY.get(cover(s)[1].purpose, "none"))
            for s in thinned(essay)[1]
        ],
        [_confidence(essay, quote) for quote, _ in quoted if quote.role not in (None, *SUPPORT)],
        is_found if positions else None,
        any(span.roles[0] in OTHER_SIDE for span in essay.spans),
        any(quote.role in OTHER_SIDE for quote, _ in quoted),
    )


def _confidence(essay: RoleEssay, quote: Quote) -> tuple[float, bool]:
    right = essay.roles_of(quote.start, quote.end) or ("other",)
    return quote.role_confidence or 0, quote.role in right


def f1_by_family(matches: Sequence[tuple[str, str]]) -> dict[str, float]:
    gold, said = zip(*matches, strict=True)
    families = sorted({*gold})
    return dict(zip(families, f1_score(gold, said, labels=families, average=None), strict=True))


def figures(scored: Sequence[Scored]) -> list[float]:
    """One for each of `HEADINGS`."""
    has, said = np.array([(s.has_other_side, s.said_other_side) for s in scored]).T
    roles, added = (
        fmean(f1_by_family(matches).values()) if matches else np.nan
        for matches in ([m for s in scored for m in s.roles], [m for s in scored for m in s.added])
    )
    return [
        roles,
        fmean([s.thesis_found for s in scored if s.thesis_found is not None] or [np.nan]),
        (has & said).sum() / max(said.sum(), 1),
        (has & said).sum() / max(has.sum(), 1),
        added,
    ]


def role_calibration_error(scored: Sequence[Scored]) -> float:
    return calibration_error(*np.array([both for s in scored for both in s.confidences]).T)
