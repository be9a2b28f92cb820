"""The purposes that need no model."""

from redraft_core.purposes import Purpose
from redraft_labeler.features import Lattice
from redraft_labeler.regroup import Group
from redraft_labeler.turns import Change

_OPINION = frozenset(
    {"should", "shouldn't", "shouldnt", "must", "ought", "agree", "disagree", "believe", "opinion"}
    | {"outweigh", "outweighs", "oppose", "favor", "favour", "conclusion"}
    | {"good", "bad", "better", "worse", "best", "worst", "wrong"}
)
_JOINING = frozenset({"and", "but", "so", "or", "yet", "because", "which", "while", "as", "since"})


def plain_purpose(lattice: Lattice, group: Group, change: Change) -> Purpose | None:
    """For an edited sentence."""
    if change.reverses:
        is_opinion = not _OPINION.isdisjoint(lattice.new.words[group.new[0]])
        return "claim" if is_opinion else None
    if change.turn != -1 or group.moved:
        return None
    if _mends_run_on(lattice, group, change):
        return "conventions"
    if change.removed or change.inserted:
        return None
    if change.reordinals:
        return "organization"
    return "conventions" if change.respelled and len(group.old) == len(group.new) else None


def _mends_run_on(lattice: Lattice, group: Group, change: Change) -> bool:
    """Some new full stop stands where no conjunction or semicolon joined the two parts."""
    joins = sum(word in _JOINING for word in change.removed)
    joins += sum(lattice.old.tokens[i].count(";") for i in group.old)
    joins += sum(not _JOINING.isdisjoint(lattice.new.words[j][:1]) for j in group.new[1:])
    return len(group.new) - len(group.old) > joins
