"""The thesis of each draft.

The two drafts are decided together. Read alone, two nearly equal candidates would now and then
change places, and a student who touched neither would be told of a new thesis.
"""

from typing import NamedTuple

from redraft_classifier.argument.reading import Reading, Readings
from redraft_classifier.argument.stance import take_opposite_sides
from redraft_core.handoff import Labelled, Unit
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


class _Link(NamedTuple):
    """A revision that both drafts have, with its sentences' numbers."""

    unit: Unit
    old: list[int]
    new: list[int]


def find_theses(item: Labelled, readings: Readings, least: float) -> Theses:
    old, new = (reading.probabilities[:, _THESIS].tolist() for reading in readings)
    links = [
        _Link(unit, readings.old.rows(unit.old), readings.new.rows(unit.new))
        for unit in item.units
        if unit.old and unit.new
    ]
    old_homes = {i: link.unit for link in links for i in link.old}
    new_homes = {j: link.unit for link in links for j in link.new}
    apart = old.index(max(old)), new.index(max(new))
    homes = old_homes.get(apart[0]), new_homes.get(apart[1])
    kept, kept_chance = _likeliest_kept(links, old, new)
    both_stayed = all(home is not None and _says_the_same(home) for home in homes)
    if kept and (both_stayed or _ODDS_AGAINST_CHANGE * kept_chance >= max(old) * max(new)):
        _average_unchanged(links, old, new)
        picks = kept
        has_old = has_new = max(old[kept[0]], new[kept[1]]) >= least
    else:
        picks = apart
        has_old = max(old) >= (least if homes[0] is None else _LEAST_IF_ONLY_ONCE)
        has_new = max(new) >= (least if homes[1] is None else _LEAST_IF_ONLY_ONCE)
    return Theses(
        _passage(readings.old, old, picks[0]) if has_old else [],
        _passage(readings.new, new, picks[1]) if has_new else [],
        has_old and has_new and _is_reversed(item, picks, new_homes),
    )


def _likeliest_kept(
    links: list[_Link], old: list[float], new: list[float]
) -> tuple[tuple[int, int] | None, float]:
    """The aligned sentences that are likeliest to be both drafts' thesis, and how likely."""
    best, best_chance = None, -1.0
    for link in links:
        for i in link.old:
            for j in link.new:
                if old[i] * new[j] > best_chance:
                    best, best_chance = (i, j), old[i] * new[j]
    return best, best_chance


def _average_unchanged(links: list[_Link], old: list[float], new: list[float]) -> None:
    """A sentence that still says the same gets one chance in both drafts."""
    for unit, olds, news in links:
        if len(olds) == len(news) and _says_the_same(unit):
            for i, j in zip(olds, news, strict=True):
                old[i] = new[j] = (old[i] + new[j]) / 2


def _says_the_same(unit: Unit) -> bool:
    return unit.operation == "nochange" or unit.turn == -1


def _passage(reading: Reading, chances: list[float], surest: int) -> list[int]:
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
