"""Pairs of drafts made from single essays: the earlier draft lacks a few sentences."""

import random
import re
from typing import NamedTuple

from redraft_core.purposes import Purpose
from redraft_core.records import Pair
from redraft_core.roles import Role
from redraft_training.corpora.role_essays import RoleEssay

# Plainer than Redraft's own, so that no change to that moves the test.
_SENTENCE = re.compile(r"\S[^\n]*?(?:[.?!][\"”]?(?=\s)|(?=[^\S\n]*(?:\n|\Z)))")

# What adding a sentence of each role is. A conclusion may restate a claim or not, so it has none.
PURPOSE_OF: dict[Role, Purpose] = {
    "thesis": "claim",
    "claim": "claim",
    "counterclaim": "rebuttal",
    "rebuttal": "rebuttal",
    "evidence": "evidence",
    "reasoning": "reasoning",
    "lead": "general",
}


class RoleSentence(NamedTuple):
    start: int
    end: int
    roles: tuple[Role, ...]


def labelled_sentences(essay: RoleEssay) -> list[RoleSentence]:
    spans = (found.span() for found in _SENTENCE.finditer(essay.text))
    sentences = (RoleSentence(*span, essay.roles_of(*span)) for span in spans)
    return [sentence for sentence in sentences if sentence.roles not in ((), ("other",))]


def thinned(essay: RoleEssay) -> tuple[Pair, list[RoleSentence]]:
    """The pair, and the up to three sentences that it adds."""
    usable = [
        sentence
        for sentence in labelled_sentences(essay)
        if sentence.roles[0] in PURPOSE_OF
        and 5 <= len(essay.text[sentence.start : sentence.end].split()) <= 60
    ]
    added = sorted(random.Random(essay.id).sample(usable, min(3, len(usable) // 3)))
    old = essay.text
    for start, end, _ in reversed(added):
        old = old[:start] + old[end:].lstrip(" ")
    return Pair(essay.id, old, essay.text), added
