"""Small edits whose effect on the meaning is plain: they turn it, or they cannot.

Corpora hold too few added "not"s and changed numbers for a model to learn them, and a teacher
who sees one called polish stops trusting the rest.
"""

import re
from collections import Counter
from itertools import pairwise
from typing import NamedTuple

from redraft_core.negation import IDIOMS, NEGATIONS, spell_out
from redraft_core.words import FUNCTION_WORDS
from redraft_labeler.diff import hunks
from redraft_labeler.lexicon import Lexicon, Word
from redraft_labeler.quantities import TIME_UNITS, VAGUE, is_quantity, quantities, unit
from redraft_labeler.slips import differ_by_prefix, is_slip, misspells

# The most words, removed and inserted together, that still make a small edit.
SMALL_EDIT = 5
_GRAMMAR = FUNCTION_WORDS | NEGATIONS | {"ever"}
_SIGNS = {"%": "percent", "$": "dollars", "&": "and", "°": "degrees"}
# Phrases that do not mean what their words do.
_PHRASES = {
    "almost never": "rarely",
    "at least": "over",
    "no less than": "over",
    "at most": "under",
    "no more than": "under",
    "based off of": "based on",
    "based off": "based on",
    "a few": "some",
    **{f"fail{ending} to": "not" for ending in ("", "s", "ed")},
    **{f"struggle{ending} to": "can not" for ending in ("", "s", "d")},
    **{f"{scale}s of": f"a {scale}" for scale in ("hundred", "thousand", "million", "billion")},
}
_PHRASE = re.compile(rf"\b(?:{'|'.join(_PHRASES)})\b")
_AFTER_NOT = frozenset({"any", "anything", "anybody", "anyone", "anywhere", "ever", "a", "either"})
_ORDINALS = frozenset(
    {word + ly for word in ("first", "second", "third", "fourth", "last") for ly in ("", "ly")}
    | {"next", "final", "finally", "another"}
)
_COUNTED = frozenset({"reason", "point", "argument", "example"})
_COMPARING = frozenset({"than", "over", "outweigh", "outweighs", "outweighed", "exceed", "exceeds"})


class Change(NamedTuple):
    """What an edit did to a sentence's words. Reordered words count as neither side's."""

    removed: list[str]
    inserted: list[str]
    respelled: int
    inflected: int
    synonyms: int
    opposites: int
    negations: int
    # Quantities: 2 where one replaced another, 1 where one came or went.
    renumbered: int
    # Words that carry meaning and that nothing on the other side accounts for.
    lost: list[str]
    gained: list[str]
    # Ordinals that only number the essay's points, replaced by others.
    reordinals: int
    # Whether the two sides of a comparison changed places.
    swapped: bool
    # The sentences on its longer side: a run-on's parts may each have a small edit.
    sentences: int

    @property
    def reverses(self) -> bool:
        """Whether the sentence now plainly says the opposite."""
        return self._flipped and not (self.lost or self.gained)

    @property
    def turn(self) -> int:
        """1 if the edit plainly turns the meaning, -1 if it plainly does not, else 0."""
        leftover = len(self.lost) + len(self.gained)
        # A negation that came or went with a few other words, in the place of none.
        negates = self.negations and self._is_small and not (self.lost and self.gained)
        if self.reverses or (self._flipped and negates):
            return 1
        if self.renumbered == 2 and leftover <= SMALL_EDIT:
            return 1
        may_turn = leftover or self._flipped or self.renumbered or not self._is_small
        return 0 if may_turn else -1

    @property
    def _is_small(self) -> bool:
        return len(self.removed) + len(self.inserted) <= SMALL_EDIT * self.sentences

    @property
    def _flipped(self) -> bool:
        # "Not safe" for "dangerous", or "not allowed" for "banned", negates twice.
        return (self.negations + bool(self.opposites) + self.swapped) % 2 == 1


def describe(
    lexicon: Lexicon, old_tokens: list[str], new_tokens: list[str], sentences: int = 1
) -> Change:
    old, new = _plain_words(old_tokens), _plain_words(new_tokens)
    negated = "not" in old and "not" in new
    removed, inserted, slips, reordinals = [], [], 0, 0
    replacements = []
    for hunk in hunks(old, new):
        gone, come = old[hunk.old_start : hunk.old_end], new[hunk.new_start : hunk.new_end]
        if gone and come and {*gone, *come} <= _ORDINALS and _numbers_a_point(new, hunk.new_start):
            reordinals += 1
        elif is_slip(lexicon, gone, come) or (negated and _is_double_negative(gone, come)):
            slips += 1
        else:
            removed += gone
            inserted += come
            replacements.append((gone, come))
    if not {*removed}.isdisjoint(inserted):
        before, after = Counter(removed), Counter(inserted)
        removed, inserted = [*(before - after).elements()], [*(after - before).elements()]
    renumbered = _renumbered(old, new, removed, inserted)
    lost, gained = _meaningful(removed), _meaningful(inserted)
    if not renumbered and any(map(is_quantity, removed)):
        lost, gained = ([word for word in side if not unit(word)] for side in (lost, gained))
    counts = dict.fromkeys(("respelled", "inflected", "synonyms", "opposites"), 0)
    # Comparing all with all is for edits, not for two unrelated run-ons.
    if len(removed) * len(inserted) <= 400:
        for a, b, relation in _related(lexicon, removed, inserted):
            in_place = any(a in gone and b in come for gone, come in replacements)
            # Apart, two opposites are more often said of different things.
            if relation == "opposites" and not in_place:
                continue
            counts[relation] += 1
            lost, gained = [w for w in lost if w != a], [w for w in gained if w != b]
    counts["respelled"] += slips
    return Change(
        removed,
        inserted,
        negations=_negations(inserted, new) - _negations(removed, old),
        renumbered=renumbered,
        lost=lost,
        gained=gained,
        reordinals=reordinals,
        swapped=_swaps_sides(old, new),
        sentences=sentences,
        **counts,
    )


def _plain_words(tokens: list[str]) -> list[str]:
    text = " ".join(spell_out([_SIGNS.get(token, token) for token in tokens]))
    return _PHRASE.sub(lambda found: _PHRASES[found[0]], text).split()


def _numbers_a_point(words: list[str], place: int) -> bool:
    return place == 0 or not _COUNTED.isdisjoint(words[place + 1 : place + 3])


def _swaps_sides(old: list[str], new: list[str]) -> bool:
    """What the old sentence compared its subject with is now the subject, and the reverse."""
    before, after = _compared(old), _compared(new)
    if not (before and after) or before[1][0] in after[1] or after[1][0] in before[1]:
        return False
    return before[1][0] in after[0] or after[1][0] in before[0]


def _compared(words: list[str]) -> tuple[list[str], list[str]] | None:
    """The two sides of a sentence's first comparison, if it has one."""
    if _COMPARING.isdisjoint(words):
        return None
    place = next(k for k, word in enumerate(words) if word in _COMPARING)
    left, right = _meaningful(words[:place]), _meaningful(words[place + 1 :])
    if not (left and right):
        return None
    is_passive = words[place + 1] == "by"
    return (right, left) if is_passive else (left, right)


def _is_double_negative(gone: list[str], come: list[str]) -> bool:
    """Beside a "not", "nothing" and "anything" say the same."""
    changed = {*gone, *come}
    return (
        bool(gone and come and changed & NEGATIONS and changed & _AFTER_NOT) and len(changed) == 2
    )


def _meaningful(changed: list[str]) -> list[str]:
    return [word for word in changed if word not in _GRAMMAR and not is_quantity(word)]


def _related(
    lexicon: Lexicon, removed: list[str], inserted: list[str]
) -> list[tuple[str, str, str]]:
    def looked_up(words: list[str]) -> list[tuple[str, Word]]:
        # "Never" for "always" is one negation, counted as such.
        return [(word, lexicon.look_up(word)) for word in words if word not in NEGATIONS]

    if not (removed and inserted):
        return []
    found, free = [], looked_up(inserted)
    for a, x in looked_up(removed):
        for place, (b, y) in enumerate(free):
            if relation := _relation(a, x, b, y):
                found.append((a, b, relation))
                del free[place]
                break
    return found


def _relation(a: str, x: Word, b: str, y: Word) -> str | None:
    """`x` and `y` are what the lexicon knows of `a` and `b`."""
    if x.sides & y.facing:
        return "opposites"
    if x.bases & y.bases or (x.unit and x.unit == y.unit):
        return "inflected"
    if a in FUNCTION_WORDS and b in FUNCTION_WORDS:
        return None
    if x.senses & y.senses:
        return "synonyms"
    if x.opposites & y.kindred or y.opposites & x.kindred or differ_by_prefix(a, b):
        return "opposites"
    if x.kindred & y.kindred:
        return "synonyms"
    return "respelled" if a.isalpha() and misspells(a, b, x.known and y.known) else None


def _negations(changed: list[str], sentence: list[str]) -> int:
    count = sum(word in NEGATIONS for word in changed)
    if not count:
        return 0
    idle = {word for two in pairwise(sentence) if " ".join(two) in IDIOMS for word in two}
    return count - len(idle & NEGATIONS & {*changed})


def _renumbered(old: list[str], new: list[str], removed: list[str], inserted: list[str]) -> int:
    changed = {word for word in removed + inserted if is_quantity(word)}
    if changed:
        before, after = quantities(old), quantities(new)
        if before - after and after - before:
            return 2
        if before != after:
            return int(not changed <= VAGUE)
    old_units, new_units = ({*filter(None, map(unit, side))} for side in (removed, inserted))
    converted = changed and old_units | new_units <= TIME_UNITS
    return 2 if old_units - new_units and new_units - old_units and not converted else 0
