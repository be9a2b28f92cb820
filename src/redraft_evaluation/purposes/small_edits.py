"""How often the rules for small edits agree with real essays' labels."""

from collections import Counter
from collections.abc import Sequence

from redraft_core.purposes import CATEGORY
from redraft_core.words import tokens
from redraft_labeler.lexicon import Lexicon
from redraft_labeler.turns import describe
from redraft_training.corpora.gold import GoldPair
from redraft_training.markdown import markdown

_RULES = {1: ("Turns the meaning", "content"), -1: ("Cannot turn it", "surface")}


def small_edit_table(lexicon: Lexicon, pairs: Sequence[GoldPair]) -> str:
    """On the gold's own edited sentences."""
    counts = Counter[tuple[int, str]]()
    for pair in pairs:
        for edit in (r for r in pair.revisions if r.old and r.new and r.purposes):
            old = tokens(pair.old[edit.old[0].start : edit.old[-1].end])
            new = tokens(pair.new[edit.new[0].start : edit.new[-1].end])
            if old != new:
                turn = describe(lexicon, old, new, max(len(edit.old), len(edit.new))).turn
                counts[turn, CATEGORY[edit.purposes[0]]] += 1
    rows = [
        [name, counts[turn, "content"] + counts[turn, "surface"], counts[turn, category]]
        for turn, (name, category) in _RULES.items()
    ]
    return markdown(["Rule", "Firings", "Agree with the label"], rows)
