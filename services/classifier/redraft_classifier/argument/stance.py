"""Whether two theses take opposite sides, where too much was rewritten for the labeler to tell."""

import re
from typing import NamedTuple

from redraft_core.negation import IDIOMS, NEGATIONS, spell_out
from redraft_core.words import FUNCTION_WORDS, stems, tokens

_CONCESSION = re.compile(r"^\W*(?:although|though|even though|while|despite)\b[^,]*,", re.I)
_REASONS = re.compile(r"[;:]|\b(?:because|becuase|becasue|since|so that|due to|as long as)\b", re.I)
_IDIOM = re.compile(rf"\b(?:{'|'.join(sorted(IDIOMS))})\b")
# With these the side is unclear: two things are weighed, or the word has a harmless sense too.
_UNCLEAR = frozenset(
    {"but", "however", "than", "instead", "rather", "outweigh", "outweighs", "close", "end"}
)
_AGAINST = frozenset(
    """abolish abolished abolishing against awful bad ban banned banning closed dangerous
    disagree eliminate eliminated ended forbid forbidden harm harmful harms horrible hurt hurts
    illegal negative oppose opposed outlaw outlawed pointless prohibit prohibited reject remove
    removed rid stop stopped terrible unfair unnecessary unsafe useless waste
    wrong""".split()  # noqa: SIM905
)
# These carry the writer's stance or frame it, and so are no part of the subject.
_FRAMING = frozenset(
    """able agree allow allowed believe beneficial conclusion definitely excellent fair feel good
    great helpful idea keep kept legal necessary need needs opinion ought personally positive really
    require required right safe strongly support think useful valuable""".split()  # noqa: SIM905
)
# Of the words that name either thesis's subject, both must have more than this share.
_SAME_SUBJECT = 0.5


class _Stance(NamedTuple):
    subject: set[str]
    is_against: bool
    # The negations and words against, in the whole sentence.
    marks: set[str]


def take_opposite_sides(old: str, new: str) -> bool:
    before, after = _stance(old), _stance(new)
    if not (before and after) or before.is_against == after.is_against:
        return False
    # A clause put in between may hide a negation that both have.
    if before.marks == after.marks:
        return False
    shared = before.subject & after.subject
    return len(shared) > _SAME_SUBJECT * len(before.subject | after.subject)


def _stance(thesis: str) -> _Stance | None:
    """Of the main clause."""
    clause = _REASONS.split(_CONCESSION.sub("", thesis))[0]
    text = " ".join(spell_out(tokens(clause)))
    words = set(_IDIOM.sub("", text).split())
    if words & _UNCLEAR:
        return None
    subject = words - _AGAINST - _FRAMING - NEGATIONS - FUNCTION_WORDS
    is_against = bool(words & NEGATIONS) != bool(words & _AGAINST)
    marks = {*spell_out(tokens(thesis))} & (NEGATIONS | _AGAINST)
    return _Stance({stem.removesuffix("s") for stem in stems([*subject])}, is_against, marks)
