"""The thesis of each draft.

The two drafts are decided together. Read alone, two nearly equal candidates would now and then
change places, and a student who touched neither would be told of a new thesis.
"""

from typing import NamedTuple

import numpy as np

from redraft_classifier.argument.reading import Reading, Readings
from redraft_classifier.argument.stance import take_opposite_sides
from redraft_core.handoff import Labelled, Unit
from redraft_core.net import Floats
from redraft_core.roles import ROLES

_THESIS = ROLES.index("thesis")
# How much likelier two different sentences must be than one that stayed the thesis.
_ODDS_AGAINST_CHANGE = 3.0
# A sentence that both drafts have is the thesis of only one if it is this likely there.
_LEAST_IF_ONLY_ONCE = 0.4
# The least for a neighbour of the likeliest sentence to be part of the thesis.
_LEAST_NEIGHBOUR = 0.3


class Theses(NamedTuple):
    """Sentence numbers."""

    old: list[int]
    new: list[int]
    is_reversed: bool = False


def find_theses(item: Labelled, readings: Readings, least: float) -> Theses:
    old, new = (reading.probabilities[:, _THESIS].copy() for reading in readings)
    links = [
        (unit, readings.old.rows(unit.old), readings.new.rows(unit.new))
        for unit in item.units
        if unit.old and unit.new
    ]
    old_homes = {i: unit for unit, olds, _ in links for i in olds}
    new_homes = {j: unit for unit, _, news in links for j in news}
    apart = int(old.argmax()), int(new.argmax())
    candidates = [(max(olds, key=old.item), max(news, key=new.item)) for _, olds, news in links]
    kept = max(candidates, key=lambda pick: old[pick[0]] * new[pick[1]], default=None)
    homes = old_homes.get(apart[0]), new_homes.get(apart[1])
    if kept and (
        all(home is not None and _says_the_same(home) for home in homes)
        or _ODDS_AGAINST_CHANGE * old[kept[0]] * new[kept[1]] >= old[apart[0]] * new[apart[1]]
    ):
        for unit, olds, news in links:
            if len(olds) == len(news) and _says_the_same(unit):
                old[olds] = new[news] = (old[olds] + new[news]) / 2
        picks, is_found = kept, [max(old[kept[0]], new[kept[1]]) >= least] * 2
    else:
        leasts = (least if home is None else _LEAST_IF_ONLY_ONCE for home in homes)
        picks, is_found = apart, [*map(np.greater_equal, (old.max(), new.max()), leasts)]
    before, after = (
        _passage(reading, chances, pick) if found else []
        for reading, chances, pick, found in zip(readings, (old, new), picks, is_found, strict=True)
    )
    return Theses(before, after, all(is_found) and _is_reversed(item, picks, new_homes))


def _says_the_same(unit: Unit) -> bool:
    return unit.operation == "nochange" or unit.turn == -1


def _passage(reading: Reading, chances: Floats, surest: int) -> list[int]:
    paragraph = reading.sentences[surest].paragraph

    def belongs(k: int) -> bool:
        is_near = 0 <= k < len(chances) and reading.sentences[k].paragraph == paragraph
        return is_near and chances[k] >= _LEAST_NEIGHBOUR

    first = last = surest
    while belongs(first - 1):
        first -= 1
    while belongs(last + 1):
        last += 1
    return [*range(first, last + 1)]


def _is_reversed(item: Labelled, picks: tuple[int, int], new_homes: dict[int, Unit]) -> bool:
    old, new, home = item.old[picks[0]], item.new[picks[1]], new_homes.get(picks[1])
    is_edit = home is not None and any(span.start == old.start for span in home.old)
    if home and is_edit and (home.reverses or _says_the_same(home)):
        return home.reverses
    return take_opposite_sides(
        item.pair.old[old.start : old.end], item.pair.new[new.start : new.end]
    )
