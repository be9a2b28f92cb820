"""What roles say of a revision's purpose."""

from collections.abc import Sequence

import numpy as np

from redraft_classifier.argument.reading import Reading, Readings
from redraft_classifier.changes import changed_units
from redraft_core.handoff import Labelled
from redraft_core.net import Floats
from redraft_core.records import Span


def purpose_inputs(cues: Floats, items: Sequence[Labelled], readings: Sequence[Readings]) -> Floats:
    """A row for each change: its cues, its sentence's roles before and after, and the style."""
    rows = []
    for item, (old, new) in zip(items, readings, strict=True):
        for unit in changed_units(item):
            sides = [
                (reading, spans) for reading, spans in ((old, unit.old), (new, unit.new)) if spans
            ]
            before, after = _roles(*sides[0]), _roles(*sides[-1])
            rows.append(
                np.concatenate([np.log(after + 0.01), after, after - before, sides[-1][0].style])
            )
    return np.c_[cues, rows]


def _roles(reading: Reading, spans: Sequence[Span]) -> Floats:
    rows = reading.rows(spans)
    return reading.probabilities[rows[0] : rows[-1] + 1].sum(0) / len(rows)
