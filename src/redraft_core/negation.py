"""Negations, however a student spelled them or a file garbled them."""

import re

from redraft_core.words import words

NEGATIONS = frozenset(
    {"not", "no", "never", "none", "nobody", "nothing", "nowhere", "neither", "nor", "without"}
    | {"hardly", "barely", "scarcely", "rarely", "seldom", "noone", "non"}
    | {"lack", "lacks", "lacked", "lacking"}
)
# These negate nothing.
IDIOMS = frozenset({"not only", "not just", "or not", "no matter", "no doubt", "without doubt"})

_VERBS = "do|does|did|is|are|was|were|has|have|had|could|should|would|must|need"
_IRREGULAR = {"ca": "can", "wo": "will", "ai": "is"}
# Nothing, a space, or what a wrong encoding makes of an apostrophe.
_APOSTROPHE = r"(?: ?(?:'|[^\x00-\x7f]+(?: [^\x00-\x7f]+)?(?: ?tm)?) ?| )?"
_CONTRACTION = re.compile(
    rf"\b(?:({_VERBS}|ca|wo|ai)'?n{_APOSTROPHE}t'?(?![\w'])|({_VERBS})n\b(?!'))"
)
_SPELLED_OUT = {"cannot": "can not", "unable": "not can", "able": "can"}


def spell_out(tokens: list[str]) -> list[str]:
    """The words in lower case, with `don't`, `dont` and `don?t` each as `do not`."""
    found = _CONTRACTION.sub(_uncontracted, " ".join(words(tokens))).split()
    if _SPELLED_OUT.keys().isdisjoint(found):
        return found
    return " ".join(_SPELLED_OUT.get(word, word) for word in found).split()


def _uncontracted(found: re.Match[str]) -> str:
    verb = found[1] or found[2]
    return f"{_IRREGULAR.get(verb, verb)} not"
