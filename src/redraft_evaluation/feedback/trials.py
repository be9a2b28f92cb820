"""Real essays, each analysed by a bundle that never saw its writer or its topic.

The rules' thresholds were chosen on the other half: ArgRewrite's even folds, and PERSUADE's essays
at even places.
"""

import random
import re
from collections.abc import Callable, Iterator, Sequence
from typing import Literal, NamedTuple

from redraft_core.records import Outcome, Pair, Result
from redraft_evaluation.argument.reversals import reversed_pair
from redraft_evaluation.feedback.light_pairs import lighter, polish_only
from redraft_training.corpora.gold import GoldPair
from redraft_training.corpora.role_essays import RoleEssay
from redraft_training.corpora.role_pairs import thinned

Analyse = Callable[[Sequence[Pair]], Sequence[Outcome]]
# How the pair was made. Only a `whole` one is as its writer left it.
Making = Literal[
    "whole", "light", "polish", "added", "cut", "reversed", "paragraph", "swapped", "pasted"
]

_LIGHT_PAIRS = 5
# The rarer kinds of pair are made of one essay in so many.
_SAMPLED = 8


class FeedbackTrial(NamedTuple):
    making: Making
    gold: GoldPair | RoleEssay
    result: Result


def revision_trials(pairs: Sequence[GoldPair], analyse: Analyse) -> Iterator[FeedbackTrial]:
    for pair in pairs:
        if pair.fold % 2:
            yield from _trial("whole", pair, Pair(pair.id, pair.old, pair.new), analyse)
            if polish := polish_only(pair):
                yield from _trial(
                    "polish", polish, Pair(polish.id, polish.old, polish.new), analyse
                )
            for light in filter(None, (lighter(pair, number) for number in range(_LIGHT_PAIRS))):
                yield from _trial("light", light, Pair(light.id, light.old, light.new), analyse)


def essay_trials(
    essays: Sequence[RoleEssay], passages: Sequence[str], analyse: Analyse
) -> Iterator[FeedbackTrial]:
    """`passages` are other people's paragraphs, to paste."""
    for place, essay in enumerate(essays[1::2]):
        pair = thinned(essay)[0]
        yield from _trial("added", essay, pair, analyse)
        if place % _SAMPLED == 0:
            yield from _trial("cut", essay, Pair(pair.id, pair.new, pair.old), analyse)
        elif place % _SAMPLED == 1 and (turned := reversed_pair(essay)):
            yield from _trial("reversed", essay, turned, analyse)
        elif place % _SAMPLED in (2, 3):
            for making, made in _with_a_paragraph_changed(essay, passages, place % _SAMPLED == 2):
                yield from _trial(making, essay, made, analyse)


def _with_a_paragraph_changed(
    essay: RoleEssay, passages: Sequence[str], is_added: bool
) -> Iterator[tuple[Making, Pair]]:
    chance, parts = random.Random(essay.id), re.split(r"\n\s*", essay.text.strip())
    if len(parts) < 4:
        return
    at = chance.randrange(1, len(parts) - 2)
    before, (one, other, *after) = parts[:at], parts[at:]
    if is_added:
        yield "paragraph", Pair(essay.id, "\n\n".join([*before, other, *after]), essay.text)
    elif chance.random() < 0.5:
        yield "swapped", Pair(essay.id, essay.text, "\n\n".join([*before, other, one, *after]))
    else:
        pasted = [*before, chance.choice(passages), one, other, *after]
        yield "pasted", Pair(essay.id, essay.text, "\n\n".join(pasted))


def long_paragraphs(pairs: Sequence[GoldPair]) -> list[str]:
    return [line for pair in pairs for line in pair.new.splitlines() if len(line.split()) > 60]


def _trial(
    making: Making, gold: GoldPair | RoleEssay, pair: Pair, analyse: Analyse
) -> list[FeedbackTrial]:
    return [FeedbackTrial(making, gold, r) for r in analyse([pair]) if isinstance(r, Result)]
