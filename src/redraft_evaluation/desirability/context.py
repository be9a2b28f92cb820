"""A revision's place in its passage: the claim above it and the evidence just before."""

import math
import re
from typing import NamedTuple

from redraft_classifier.desirability.subject import Subject
from redraft_core.words import stems

# Characters looked at on each side.
_REACH = 600
_SENTENCE_END = re.compile(r"[.!?\n]+[\"”’)]*(?:\s+|$)|\n")
_WORD = re.compile(r"\w+")
_CAUSE = frozenset(["because", "since", "so", "thus", "therefore", "result", "due", "why", "means"])
_EXAMPLE = frozenset(["example", "instance", "study", "studies", "research", "according"])
_SELF = frozenset(["i", "me", "my"])
_POINTER = frozenset(["this", "these", "that", "it", "such", "they"])


class Context(NamedTuple):
    # The sentence just before.
    previous: str
    cues: list[float]


def read_context(subject: Subject) -> Context:
    """Looks no further than the nearest unchanged sentences, where the college passages end."""
    draft, other, spans = (
        (subject.new_draft, subject.old_draft, subject.new)
        if subject.new
        else (subject.old_draft, subject.new_draft, subject.old)
    )
    start, end = spans[0].start, spans[-1].end
    above = _up_to_unchanged(
        _SENTENCE_END.split(draft[max(0, start - _REACH) : start])[::-1], other
    )
    below = _up_to_unchanged(_SENTENCE_END.split(draft[end : end + _REACH]), other)
    own, previous, anchor, following = (
        _WORD.findall(text.lower()) for text in (draft[start:end], above[0], above[-1], below[0])
    )
    meaning = set(stems(own))
    cues = [
        *(math.log1p(len(run)) for run in (own, above, below)),
        *(
            len(meaning.intersection(stems(words))) / max(1, len(meaning))
            for words in (previous, anchor, following)
        ),
        not _CAUSE.isdisjoint(own),
        not _SELF.isdisjoint(own),
        not _POINTER.isdisjoint(own[:1]),
        not _EXAMPLE.isdisjoint(previous) or any(map(str.isdigit, previous)),
        not _SELF.isdisjoint(previous),
    ]
    return Context(above[0], cues)


def _up_to_unchanged(sentences: list[str], other_draft: str) -> list[str]:
    run = []
    for sentence in filter(None, map(str.strip, sentences)):
        run.append(sentence)
        if sentence in other_draft:
            break
    return run or [""]
