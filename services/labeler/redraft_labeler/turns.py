"""Small edits whose effect on the meaning is plain: they turn it, or they cannot.

Corpora hold too few added "not"s and changed numbers for a model to learn them, and a teacher
who sees one called polish stops trusting the rest.
"""

from collections import Counter
from itertools import pairwise
from typing import NamedTuple

from rapidfuzz.distance import OSA

from redraft_core.words import FUNCTION_WORDS, words
from redraft_labeler.diff import hunks
from redraft_labeler.lexicon import Lexicon
from redraft_labeler.quantities import TIME_UNITS, VAGUE, is_quantity, quantities, unit

# The most words, removed and inserted together, that still make a small edit.
SMALL_EDIT = 5
_NEGATIONS = frozenset(
    {"not", "no", "never", "none", "nobody", "nothing", "nowhere", "neither", "without", "non"}
    | {"hardly", "barely", "scarcely", "rarely", "seldom", "noone"}
    | {"lack", "lacks", "lacked", "lacking"}
)
_GRAMMAR = FUNCTION_WORDS | _NEGATIONS | {"ever"}
# These negate nothing.
_IDIOMS = frozenset({"not only", "not just", "or not", "no matter", "no doubt", "without doubt"})
_NEGATED = "do does did is are was were has have had could should would must need"
_SPELLED_OUT = {
    **{verb + end: [verb, "not"] for verb in _NEGATED.split() for end in ("n't", "nt")},
    **{word: ["can", "not"] for word in ("can't", "cant", "cannot")},
    **{word: ["will", "not"] for word in ("won't", "wont")},
    **{word: ["is", "not"] for word in ("ain't", "aint")},
    "unable": ["not", "can"],
    "able": ["can"],
}
_SIGNS = {"%": "percent", "$": "dollars", "&": "and", "°": "degrees"}
_AFTER_NOT = frozenset({"any", "anything", "anybody", "anyone", "anywhere", "ever", "a", "either"})
_PREFIXES = ("un", "in", "im", "il", "ir", "dis", "non", "mis", "anti")
_SOUND_ALIKES = [
    frozenset(group.split("/"))
    for group in """no/know no/now no/on no/not not/knot not/note to/too/two for/four one/won
    one/on ate/eight none/nun their/there/they're your/you're its/it's then/than affect/effect
    lose/loose accept/except weather/whether were/where/wear right/write by/buy hole/whole
    weak/week our/hour/are principal/principle passed/past threw/through""".split()  # noqa: SIM905
]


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

    @property
    def turn(self) -> int:
        """1 if the edit plainly turns the meaning, -1 if it plainly does not, else 0."""
        small = len(self.removed) + len(self.inserted) <= SMALL_EDIT
        leftover = len(self.lost) + len(self.gained)
        # "Not safe" for "dangerous", or "not allowed" for "banned", negates twice.
        flipped = abs(self.negations) % 2 != min(self.opposites, 1)
        reworded = bool(self.negations and self.lost and self.gained)
        if self.renumbered == 2 and leftover <= SMALL_EDIT:
            return 1
        if flipped and (small or not leftover) and not reworded:
            return 1
        return 0 if leftover or flipped or self.renumbered or not small else -1


def describe(lexicon: Lexicon, old_tokens: list[str], new_tokens: list[str]) -> Change:
    old, new = _spell_out(old_tokens), _spell_out(new_tokens)
    negated = "not" in old and "not" in new
    removed, inserted, slips = [], [], 0
    for hunk in hunks(old, new):
        gone, come = old[hunk.old_start : hunk.old_end], new[hunk.new_start : hunk.new_end]
        if _is_slip(lexicon, gone, come) or (negated and _is_double_negative(gone, come)):
            slips += 1
        else:
            removed += gone
            inserted += come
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
        **counts,
    )


def _spell_out(tokens: list[str]) -> list[str]:
    found = words([_SIGNS.get(token, token) for token in tokens])
    if "never" in found:
        found = " ".join(found).replace("almost never", "rarely").split()
    return [part for word in found for part in _SPELLED_OUT.get(word, (word,))]


def _is_double_negative(gone: list[str], come: list[str]) -> bool:
    """Beside a "not", "nothing" and "anything" say the same."""
    changed = {*gone, *come}
    return (
        bool(gone and come and changed & _NEGATIONS and changed & _AFTER_NOT) and len(changed) == 2
    )


def _meaningful(changed: list[str]) -> list[str]:
    return [word for word in changed if word not in _GRAMMAR and not is_quantity(word)]


def _is_slip(lexicon: Lexicon, gone: list[str], come: list[str]) -> bool:
    """One spelling for another, in the same place."""
    if not gone or not come or len(gone) + len(come) > 3:
        return False
    a, b = "".join(gone), "".join(come)
    if not (a + b).replace("'", "").isalpha():
        return False
    if a.replace("'", "") == b.replace("'", "") or any({a, b} <= g for g in _SOUND_ALIKES):
        return True
    return len(gone) == len(come) and _misspells(lexicon, a, b) and not _prefixed(a, b)


def _misspells(lexicon: Lexicon, a: str, b: str) -> bool:
    unknown = not (lexicon.look_up(a).known and lexicon.look_up(b).known)
    return unknown and OSA.distance(a, b, score_cutoff=3) <= min(1 + max(len(a), len(b)) // 4, 3)


def _prefixed(a: str, b: str) -> bool:
    short, long = (a, b) if len(a) < len(b) else (b, a)
    if len(short) > 3 and long.endswith(short) and long.removesuffix(short) in _PREFIXES:
        return True
    return long.endswith("less") and short.removesuffix("ful") == long.removesuffix("less")


def _related(
    lexicon: Lexicon, removed: list[str], inserted: list[str]
) -> list[tuple[str, str, str]]:
    found, free = [], list(inserted)
    for a in removed:
        for b in free:
            if relation := _relation(lexicon, a, b):
                found.append((a, b, relation))
                free.remove(b)
                break
    return found


def _relation(lexicon: Lexicon, a: str, b: str) -> str | None:
    if a in _NEGATIONS or b in _NEGATIONS:
        # "Never" for "always" is one negation, counted as such.
        return None
    x, y = lexicon.look_up(a), lexicon.look_up(b)
    if x.sides & y.facing:
        return "opposites"
    if x.bases & y.bases or (unit(a) and unit(a) == unit(b)):
        return "inflected"
    if a in FUNCTION_WORDS and b in FUNCTION_WORDS:
        return None
    if x.senses & y.senses:
        return "synonyms"
    if x.opposites & y.kindred or y.opposites & x.kindred or _prefixed(a, b):
        return "opposites"
    if x.kindred & y.kindred:
        return "synonyms"
    return "respelled" if a.isalpha() and _misspells(lexicon, a, b) else None


def _negations(changed: list[str], sentence: list[str]) -> int:
    count = sum(word in _NEGATIONS for word in changed)
    if not count:
        return 0
    idle = {word for two in pairwise(sentence) if " ".join(two) in _IDIOMS for word in two}
    return count - len(idle & _NEGATIONS & {*changed})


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
