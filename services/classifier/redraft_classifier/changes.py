"""The changed revisions of some pairs, as tables with a row for each."""

from collections.abc import Sequence
from copy import copy
from itertools import compress

import numpy as np

from redraft_core.handoff import Labelled, changed_units
from redraft_core.purposes import PURPOSES

_PURPOSE_NUMBER = {None: -1} | {purpose: number for number, purpose in enumerate(PURPOSES)}


class Changes:
    """`items` hold at least one change."""

    def __init__(self, items: Sequence[Labelled]) -> None:
        self.units = [unit for item in items for unit in changed_units(item)]
        # Without rows where the labeler gave none.
        self.marginals = _table([item.marginals for item in items], -1, len(PURPOSES))
        self.cues = _table([item.cues for item in items], len(self.units), -1)
        self.edited = np.array([bool(unit.old and unit.new) for unit in self.units])
        self.moved = np.array([unit.operation == "move" for unit in self.units])
        self.turns = np.array([unit.turn for unit in self.units])
        # The purpose that a rule settled, or -1.
        self.settled = np.array([_PURPOSE_NUMBER[unit.purpose] for unit in self.units])

    def where(self, chosen: np.ndarray) -> "Changes":
        part = copy(self)
        part.units = list(compress(self.units, chosen))
        part.cues = self.cues[chosen]
        part.edited, part.moved = self.edited[chosen], self.moved[chosen]
        part.turns, part.settled = self.turns[chosen], self.settled[chosen]
        if len(self.marginals):
            part.marginals = self.marginals[chosen]
        return part


def _table(parts: list[bytes], rows: int, columns: int) -> np.ndarray:
    return np.frombuffer(b"".join(parts), "<f4").reshape(rows, columns).astype(float)
