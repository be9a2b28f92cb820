"""Whether the new draft responded to a comment on a passage. It is an estimate."""

from redraft_classifier.comments.drafts import IndexedDrafts
from redraft_classifier.comments.general import is_about
from redraft_classifier.comments.passages import Anchor, Fate
from redraft_core.changes import CLAUSE_WORDS, gains_a_citation, growth
from redraft_core.records import Response, Subject
from redraft_core.words import stems, tokens, words

_ASK_FOR_MORE: set[Subject] = {"evidence", "reasoning", "other_side", "detail"}
_ASK_FOR_A_MEND: set[Subject] = {"conventions", "wording"}
# An anchor of so few words marks those words, and a comment of so few is a mark or a correction.
_FEW_WORDS = 4
# A new sentence that has this many of a comment's words takes it up, wherever it stands.
_ECHOED_WORDS = 2

Estimate = tuple[Response, list[int]]


def follow_anchored(
    drafts: IndexedDrafts, text: str, subjects: list[Subject], anchor: Anchor, fate: Fate
) -> Estimate:
    if fate.passage == "cut":
        return "removed", fate.revisions
    wanted, said = set(subjects), words(tokens(text))
    own = sorted({drafts.old.owners[number] for number in anchor.sentences})
    beside = [*drafts.added_beside(own[0], -1), *drafts.added_beside(own[-1], 1)]
    near = sorted({*fate.revisions, *beside})
    if "citation" in wanted and any(gains_a_citation(drafts.revisions[k]) for k in near):
        return "revised", near
    if "organization" in wanted and (beside or _was_rearranged(drafts, anchor, own)):
        return "revised", near
    if ("cutting" in wanted and fate.lost > fate.gained) or _adopts(drafts, own, said):
        return "revised", fate.revisions
    if wanted & _ASK_FOR_A_MEND or (len(said) <= _FEW_WORDS and not wanted and "?" not in text):
        return _mended(fate)
    if not wanted & _ASK_FOR_MORE and fate.words <= _FEW_WORDS and fate.passage != "unchanged":
        return "revised", fate.revisions
    response, numbers = _developed(drafts, said, fate, near, bool(wanted & _ASK_FOR_MORE))
    if response == "untouched" and (elsewhere := _in_its_paragraph(drafts, anchor, wanted)):
        return "unsure", sorted({*numbers, *elsewhere})
    return response, numbers


def _adopts(drafts: IndexedDrafts, own: list[int], said: list[str]) -> bool:
    """Whether the student wrote in words that the comment offers."""
    new = drafts.result.new
    edits = (edit for number in own for edit in drafts.revisions[number].edits)
    written = words(tokens(" ".join(new[edit.new.start : edit.new.end] for edit in edits)))
    offered = said if len(said) <= _FEW_WORDS else [word for word in said if stems([word])]
    return not set(offered).isdisjoint(written)


def _mended(fate: Fate) -> Estimate:
    if fate.passage != "unchanged":
        return "revised", fate.revisions
    return "unsure" if fate.revisions else "untouched", fate.revisions


def _developed(
    drafts: IndexedDrafts, said: list[str], fate: Fate, near: list[int], wants_more: bool
) -> Estimate:
    """Polish does not answer a question about the thought."""
    grown = sum(max(growth(drafts.revisions[number]), 0) for number in near)
    rewritten = fate.gained if wants_more else max(fate.gained, fate.lost)
    if max(grown, rewritten) >= CLAUSE_WORDS:
        return "revised", near
    if echoes := drafts.added_with(set(stems(said)), _ECHOED_WORDS):
        return "revised", sorted({*near, *echoes})
    is_touched = rewritten > 1 or (fate.passage != "unchanged" and not wants_more)
    return "unsure" if is_touched else "untouched", near


def _in_its_paragraph(drafts: IndexedDrafts, anchor: Anchor, wanted: set[Subject]) -> list[int]:
    """Changes of the kind that it asks for. They may answer it, or be about a neighbour."""
    around = drafts.old.paragraph_around(anchor.sentences[0])
    kept = drafts.old.owners[around.start : around.stop]
    added = (number for owner in kept for number in drafts.added_beside(owner, 1))
    return [
        number
        for number in {*kept, *added}
        if any(is_about(drafts, drafts.revisions[number], kind) for kind in wanted & _ASK_FOR_MORE)
    ]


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
