"""Settled groups of sentences, written out for the classifier."""

import numpy as np

from redraft_core.handoff import Aligned, Labelled, Unit
from redraft_core.purposes import PURPOSES
from redraft_core.records import Part
from redraft_labeler.cues import Cues
from redraft_labeler.diff import edits, hunks
from redraft_labeler.features import Lattice
from redraft_labeler.regroup import Group
from redraft_labeler.turns import describe

_UNKNOWN = np.full(len(PURPOSES), 1 / len(PURPOSES))


def write_units(aligned: Aligned, lattice: Lattice, groups: list[Group]) -> Labelled:
    old, new = lattice.old, lattice.new
    units, marginals, rows = [], [], []
    cues = None
    for group in groups:
        old_tokens = [token for i in group.old for token in old.tokens[i]]
        new_tokens = [token for j in group.new for token in new.tokens[j]]
        unit = Unit(
            "nochange",
            [old.span(i, i) for i in group.old],
            [new.span(j, j) for j in group.new],
            _part(aligned, group),
        )
        units.append(unit)
        if group.old and group.new and old_tokens == new_tokens and not group.moved:
            continue
        cues = cues or Cues(lattice, groups)
        marginals.append(_UNKNOWN if group.marginals is None else group.marginals)
        if not (group.old and group.new):
            unit.operation = "add" if group.new else "delete"
            rows.append(cues.of_sentence(group))
            continue
        changed = hunks(old_tokens, new_tokens)
        change = describe(old.lexicon, old_tokens, new_tokens)
        old_span = old.span(group.old[0], group.old[-1])
        new_span = new.span(group.new[0], group.new[-1])
        unit.operation = "move" if group.moved else "modify"
        unit.edits = edits(changed, old.text, old_span, new.text, new_span)
        unit.turn = change.turn
        rows.append(cues.of_edit(group, old_tokens, new_tokens, changed, change))
    return Labelled(
        aligned.pair,
        units,
        np.array(marginals, "<f4").tobytes(),
        np.array(rows, "<f4").tobytes(),
        aligned.warnings,
    )


def _part(aligned: Aligned, group: Group) -> Part:
    """Where the drafts disagree it is body, so that no revising goes uncounted."""
    parts = {aligned.old[i].part for i in group.old} | {aligned.new[j].part for j in group.new}
    return parts.pop() if len(parts) == 1 else "body"
