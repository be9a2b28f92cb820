"""How the thesis changed."""

from collections.abc import Sequence

from redraft_core.records import Quote, Revision, Thesis
from redraft_core.words import tokens


def describe_thesis(revisions: Sequence[Revision], is_reversed: bool) -> Thesis:
    """From revisions whose sentences have their roles."""
    old, new = (
        sorted(_theses([q for r in revisions for q in getattr(r, side)]), key=lambda q: q.start)
        for side in ("old", "new")
    )
    if not (old and new):
        return Thesis(old, new, "added" if new else "removed" if old else "none")
    if is_reversed:
        return Thesis(old, new, "reversed")
    if tokens(" ".join(q.text for q in old)) == tokens(" ".join(q.text for q in new)):
        return Thesis(old, new, "none")
    holding = [revision for revision in revisions if _theses(revision.old + revision.new)]
    is_kept = all(_theses(revision.old) and _theses(revision.new) for revision in holding)
    is_surface = all(revision.category != "content" for revision in holding)
    return Thesis(old, new, "reworded" if is_kept and is_surface else "changed")


def _theses(quotes: list[Quote]) -> list[Quote]:
    return [quote for quote in quotes if quote.role == "thesis"]
