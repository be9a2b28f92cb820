"""Whether the new draft responded to a comment on a passage. It is an estimate."""

from redraft_classifier.comments.drafts import IndexedDrafts
from redraft_classifier.comments.passages import Anchor, Fate
from redraft_core.changes import gains_a_citation, growth
from redraft_core.records import Response, Subject

_ASK_FOR_MORE: set[Subject] = {"evidence", "reasoning", "other_side", "detail"}
_ASK_FOR_A_MEND: set[Subject] = {"conventions", "wording"}
_CLAUSE_WORDS = 4
# An anchor of so few words marks those words, and not the thought around them.
_FEW_WORDS = 4


def follow_anchored(
    drafts: IndexedDrafts, text: str, subjects: list[Subject], anchor: Anchor, fate: Fate
) -> tuple[Response, list[int]]:
    if fate.passage == "cut":
        return "removed", fate.revisions
    wanted, is_touched = set(subjects), fate.passage != "unchanged"
    own = sorted({drafts.old.owners[number] for number in anchor.sentences})
    beside = [*drafts.added_beside(own[0], -1), *drafts.added_beside(own[-1], 1)]
    near = sorted({*fate.revisions, *beside})
    if "citation" in wanted and (
        cited := [k for k in near if gains_a_citation(drafts.revisions[k])]
    ):
        return "revised", sorted({*fate.revisions, *cited})
    if "organization" in wanted and (beside or _was_rearranged(drafts, anchor, own)):
        return "revised", near
    if "cutting" in wanted and fate.lost > fate.gained:
        return "revised", fate.revisions
    wants_more = bool(wanted & _ASK_FOR_MORE) or (
        "?" in text and not wanted and fate.words > _FEW_WORDS
    )
    if wants_more and not wanted & _ASK_FOR_A_MEND:
        grew = sum(max(growth(drafts.revisions[k]), 0) for k in near) >= _CLAUSE_WORDS
        if grew or fate.gained >= _CLAUSE_WORDS:
            return "revised", near
        return "unsure" if fate.gained > 1 else "untouched", near
    if is_touched:
        return "revised", fate.revisions
    is_local = bool(wanted & _ASK_FOR_A_MEND) or fate.words <= _FEW_WORDS
    bearing = fate.revisions if is_local else near
    return "unsure" if bearing else "untouched", bearing


def _was_rearranged(drafts: IndexedDrafts, anchor: Anchor, own: list[int]) -> bool:
    """Whether it moved, or its paragraph was divided or joined to another."""
    if any(drafts.revisions[k].operation == "move" for k in own):
        return True
    around = drafts.old.paragraph_around(anchor.sentences[0])

    def new_paragraphs(numbers: range) -> set[int]:
        homes = (
            drafts.revisions[owner] for owner in drafts.old.owners[numbers.start : numbers.stop]
        )
        return {drafts.new.paragraph(q) for r in homes if r.operation != "move" for q in r.new}

    now = new_paragraphs(around)
    neighbours = range(max(around.start - 1, 0), around.start), range(around.stop, around.stop + 1)
    return len(now) > 1 or any(now & new_paragraphs(each) for each in neighbours)
