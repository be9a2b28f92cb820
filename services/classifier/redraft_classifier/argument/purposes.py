"""What roles say of a revision's purpose."""

from collections.abc import Sequence

import numpy as np

from redraft_classifier.argument.reading import Reading, Readings
from redraft_core.handoff import Labelled, changed_units
from redraft_core.net import Floats
from redraft_core.records import Span


def purpose_inputs(cues: Floats, items: Sequence[Labelled], readings: Sequence[Readings]) -> Floats:
    """A row for each change: its cues, its sentence's roles before and after, and the style."""
    befores, afters, styles = [], [], []
    for item, (old, new) in zip(items, readings, strict=True):
        old_style, new_style = np.array(old.style), np.array(new.style)
        for unit in changed_units(item):
            # An added or deleted sentence has the same roles before and after.
            befores.append(_roles(old, unit.old) if unit.old else _roles(new, unit.new))
            afters.append(_roles(new, unit.new) if unit.new else befores[-1])
            styles.append(new_style if unit.new else old_style)
    before, after = np.array(befores), np.array(afters)
    return np.hstack([cues, np.log(after + 0.01), after, after - before, styles])


def _roles(reading: Reading, spans: Sequence[Span]) -> Floats:
    first = reading.numbers[spans[0].start]
    if len(spans) == 1:
        return reading.probabilities[first]
    last = reading.numbers[spans[-1].start]
    return reading.probabilities[first : last + 1].sum(0) / len(spans)
