"""What is certain of the passage that a comment is anchored to."""

from typing import NamedTuple

from redraft_classifier.comments.drafts import IndexedDrafts
from redraft_core.anchors import anchored_sentences
from redraft_core.records import Passage, Revision, Span
from redraft_core.words import stems, stems_in, tokens, words

# A passage that gains this many words, and loses at most this share of its own, was extended.
_LEAST_GAINED, _MOST_LOST = 3, 1 / 3
# New sentences in a removed passage's place are its rewording if they keep this share of it.
_LEAST_KEPT = 0.25
# So many words in a row stand in both drafts by no accident.
_DISTINCTIVE_WORDS = 5


class Anchor(NamedTuple):
    span: Span
    # Numbers of the old draft's sentences.
    sentences: range


class Fate(NamedTuple):
    passage: Passage
    # The changes within the passage or straight after it.
    revisions: list[int]
    words: int
    lost: int
    gained: int


def anchor_of(drafts: IndexedDrafts, start: int, end: int) -> Anchor:
    """A point stands for its sentence."""
    old = drafts.old
    sentences, is_point = anchored_sentences(drafts.result.old, old.starts, old.ends, start, end)
    first, last = old.starts[sentences[0]], old.ends[sentences[-1]]
    span = Span(first, last) if is_point else Span(max(start, first), min(end, last))
    return Anchor(span, sentences)


def fate_of(drafts: IndexedDrafts, anchor: Anchor) -> Fate:
    text = drafts.result.old[anchor.span.start : anchor.span.end]
    own = sorted({drafts.old.owners[number] for number in anchor.sentences})
    edits = [edit for k in own for edit in _edits_within(drafts, drafts.revisions[k], anchor.span)]
    changed = [k for k in own if drafts.revisions[k].operation != "nochange"]
    size = _count(text)
    lost, gained = (sum(_count(edit[side]) for edit in edits) for side in (0, 1))
    if all(drafts.revisions[k].operation == "delete" for k in own):
        return _fate_of_removed(drafts, text, own)
    added = _added_within(drafts, anchor, own)
    gained += sum(_count(quote.text) for k in added for quote in drafts.revisions[k].new)
    passage: Passage = "reworded"
    if not edits and not added:
        passage = "unchanged"
    elif lost >= size > 0 and not gained:
        passage = "cut"
    elif gained - lost >= _LEAST_GAINED and lost <= _MOST_LOST * size:
        passage = "extended"
    return Fate(passage, sorted({*changed, *added}), size, lost, gained)


def _count(text: str) -> int:
    return len(words(tokens(text)))


def _edits_within(drafts: IndexedDrafts, revision: Revision, span: Span) -> list[tuple[str, str]]:
    """The text that each edit took from the span, and what it put there or at its edge."""

    def taken(start: int, end: int) -> str:
        return drafts.result.old[max(start, span.start) : min(end, span.end)]

    if revision.operation == "delete":
        return [(taken(quote.start, quote.end), "") for quote in revision.old]
    found = []
    for edit in revision.edits:
        old = edit.old
        is_insertion = not drafts.result.old[old.start : old.end].strip()
        touches = old.start <= span.end and span.start <= old.end
        if taken(old.start, old.end).strip() or (is_insertion and touches):
            found.append(
                (taken(old.start, old.end), drafts.result.new[edit.new.start : edit.new.end])
            )
    return found


def _added_within(drafts: IndexedDrafts, anchor: Anchor, own: list[int]) -> set[int]:
    """New sentences among the passage's, or after it if it takes in most of its last sentence."""
    last = drafts.old.sentences[anchor.sentences[-1]]
    covered = anchor.span.end - max(anchor.span.start, last.start)
    reaches_end = not words(tokens(drafts.result.old[anchor.span.end : last.end]))
    is_whole = reaches_end and (len(anchor.sentences) > 1 or 2 * covered > last.end - last.start)
    staying = [k for k in own if drafts.revisions[k].new]
    return {
        k for number in staying[: None if is_whole else -1] for k in drafts.added_beside(number, 1)
    }


def _fate_of_removed(drafts: IndexedDrafts, text: str, own: list[int]) -> Fate:
    """The aligner gives a sentence up where it was much rewritten, or went into another."""
    size, theirs = _count(text), stems_in(text)
    if size >= _DISTINCTIVE_WORDS and (start := drafts.result.new.find(text)) >= 0:
        homes = {drafts.new.owners[k] for k in drafts.new.within(start, start + len(text))}
        if homes := {k for k in homes if drafts.revisions[k].operation != "nochange"}:
            return Fate("unchanged", sorted({*own, *homes}), size, 0, 0)
    heirs, kept, gained = [], set(), 0
    for k in {*drafts.added_beside(own[0], -1), *drafts.added_beside(own[0], 1)}:
        said = words(tokens(" ".join(quote.text for quote in drafts.revisions[k].new)))
        if len(shared := theirs.intersection(stems(said))) >= min(2, len(theirs) or 1):
            heirs.append(k)
            kept |= shared
            gained += len(said)
    if heirs and len(kept) >= _LEAST_KEPT * len(theirs):
        return Fate("reworded", sorted(own + heirs), size, size, gained)
    return Fate("cut", own, size, size, 0)
