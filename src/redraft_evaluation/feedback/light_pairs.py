"""Lighter revisions made from real ones: the later draft has only a few of the writer's changes."""

import random

from msgspec.structs import replace

from redraft_core.records import Span
from redraft_training.corpora.gold import GoldPair, GoldRevision

_MOST_CHANGES = 6


def lighter(pair: GoldPair, number: int) -> GoldPair | None:
    """With one to six changes in a row. None if the pair has no change."""
    changes = [k for k, revision in enumerate(pair.revisions) if revision.operation != "nochange"]
    if not changes:
        return None
    chance = random.Random(f"{pair.id} {number}")
    first = chance.randrange(len(changes))
    kept = changes[first : first + chance.randint(1, _MOST_CHANGES)]
    return with_only(pair, set(kept), f"{pair.id}/{number}")


def polish_only(pair: GoldPair) -> GoldPair | None:
    surface = {"word_usage", "conventions", "organization"}
    kept = {
        number
        for number, revision in enumerate(pair.revisions)
        if revision.operation == "modify" and revision.purposes and surface >= {*revision.purposes}
    }
    return with_only(pair, kept, f"{pair.id}/polish") if kept else None


def with_only(pair: GoldPair, kept: set[int], name: str) -> GoldPair:
    """Both drafts are written anew, so that no sentence without a label is in them."""
    drafts, revisions = ["", ""], []

    def write(side: int, source: str, spans: list[Span]) -> list[Span]:
        written = []
        for span in spans:
            opens = "\n" in source[len(source[: span.start].rstrip()) : span.start]
            drafts[side] += ("\n\n" if opens else " ") * bool(drafts[side])
            written.append(Span(len(drafts[side]), len(drafts[side]) + span.end - span.start))
            drafts[side] += source[span.start : span.end]
        return written

    for number, revision in enumerate(pair.revisions):
        old = write(0, pair.old, revision.old)
        if number in kept:
            revisions.append(replace(revision, old=old, new=write(1, pair.new, revision.new)))
        elif old:
            revisions.append(GoldRevision("nochange", old, write(1, pair.old, revision.old), []))
    return replace(pair, id=name, old=drafts[0], new=drafts[1], revisions=revisions)
