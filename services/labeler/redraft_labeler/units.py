"""Settled groups of sentences, written out for the classifier."""

import numpy as np

from redraft_core.handoff import Aligned, Labelled, Unit
from redraft_core.purposes import PURPOSES
from redraft_core.records import Part
from redraft_labeler.cues import Cues
from redraft_labeler.diff import edits, hunks
from redraft_labeler.features import Lattice
from redraft_labeler.paragraph_breaks import count_paragraph_breaks
from redraft_labeler.regroup import Group
from redraft_labeler.rules import plain_purpose
from redraft_labeler.spacing import mended_spaces
from redraft_labeler.turns import describe

_UNKNOWN = np.full(len(PURPOSES), 1 / len(PURPOSES))


def write_units(
    aligned: Aligned, lattice: Lattice, groups: list[Group], with_marginals: bool
) -> Labelled:
    old, new = lattice.old, lattice.new
    units, marginals, rows = [], [], []
    cues = Cues(lattice, groups)
    for group in groups:
        unit = Unit(
            "nochange",
            [old.span(i, i) for i in group.old],
            [new.span(j, j) for j in group.new],
            _part(aligned, group),
        )
        units.append(unit)
        if group.old and group.new:
            row = _compare(lattice, cues, group, unit)
        else:
            unit.operation = "add" if group.new else "delete"
            row = cues.of_sentence(group)
        if row:
            rows.append(row)
            if with_marginals:
                marginals.append(_UNKNOWN if group.marginals is None else group.marginals)
    return Labelled(
        aligned.pair,
        aligned.old,
        aligned.new,
        units,
        np.array(marginals, "<f4").tobytes(),
        np.array(rows, "<f4").tobytes(),
        count_paragraph_breaks(lattice, groups),
        aligned.warnings,
    )


def _compare(lattice: Lattice, cues: Cues, group: Group, unit: Unit) -> list[float] | None:
    """Fills in what changed between the unit's two sides. Its cues, unless nothing did."""
    old, new = lattice.old, lattice.new
    old_tokens, new_tokens = old.tokens_of(group.old), new.tokens_of(group.new)
    old_span = old.span(group.old[0], group.old[-1])
    new_span = new.span(group.new[0], group.new[-1])
    is_same = old_tokens == new_tokens and not group.moved
    spaces = mended_spaces(old.text, old_span, new.text, new_span) if is_same else []
    if is_same and not spaces:
        return None
    changed = hunks(old_tokens, new_tokens)
    change = describe(old.lexicon, old_tokens, new_tokens, max(len(group.old), len(group.new)))
    unit.operation = "move" if group.moved else "modify"
    unit.edits = spaces or edits(changed, old.text, old_span, new.text, new_span)
    unit.turn, unit.reverses = change.turn, change.reverses
    unit.purpose = "conventions" if spaces else plain_purpose(lattice, group, change)
    return cues.of_edit(group, old_tokens, new_tokens, changed, change)


def _part(aligned: Aligned, group: Group) -> Part:
    """Where the drafts disagree it is body, so that no revising goes uncounted."""
    parts = {aligned.old[i].part for i in group.old} | {aligned.new[j].part for j in group.new}
    return parts.pop() if len(parts) == 1 else "body"
