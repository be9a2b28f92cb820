"""What the classifier should know beside a revision's words: its size, kind and place."""

import math
from collections import Counter
from functools import cached_property
from itertools import chain

from rapidfuzz.distance import Levenshtein

from redraft_core.cue_names import EDIT_CUES
from redraft_labeler.diff import Hunk
from redraft_labeler.essay import Essay
from redraft_labeler.features import Lattice
from redraft_labeler.quantities import is_quantity
from redraft_labeler.regroup import Group
from redraft_labeler.turns import Change

_SIGNALS = [
    frozenset(words.split())
    for words in (
        "because since therefore thus hence so means result consequently if then lead leads",
        "would could will might may",
        "should must need ought believe opinion think conclusion overall",
        "according study studies research report reported survey found said says states article",
        "example instance such like including",
        "however but although though while despite yet still argue critics opponents claim",
        "first firstly second secondly third finally lastly another additionally also moreover",
        "i my me",
        "you your we our us",
        "this these that it they",
        "was were had did",
    )
]
_SIGNAL_OF = {word: kind for kind, words in enumerate(_SIGNALS) for word in words}
_COUNTED_TAGS = ("noun", "verb", "adjective", "adverb", "conjunction")


class _Echoes:
    """The stems that a sentence shares with a paragraph's other sentences."""

    def __init__(self, essay: Essay, paragraph: range) -> None:
        self.essay, self.paragraph = essay, paragraph
        uses = Counter(chain.from_iterable(essay.stems[k] for k in paragraph))
        self.used = set(uses)
        self.repeated = {stem for stem, count in uses.items() if count > 1}

    def count(self, index: int) -> int:
        in_others = self.repeated if index in self.paragraph else self.used
        return len(self.essay.stems[index] & in_others)


class Outline:
    """One draft's shape, and which of its sentences the other draft lacks."""

    def __init__(self, essay: Essay, lone: set[int]) -> None:
        self.essay, self.lone = essay, lone
        uses = Counter(chain.from_iterable(essay.stems))
        often = len(essay) / 6 + 1
        self.rare = {stem for stem, count in uses.items() if count == 1}
        self.frequent = {stem for stem, count in uses.items() if count > often}
        self.opening = _Echoes(essay, essay.paragraphs[essay.body.start])
        self.closing = _Echoes(essay, essay.paragraphs[essay.body[-1]])

    def place(self, index: int) -> list[float]:
        essay, body = self.essay, self.essay.body
        paragraph, own = essay.paragraphs[index], essay.stems[index]
        size = len(own) + 1
        in_first, in_last = essay.frames(index)
        opens, closes = index == paragraph.start, index == paragraph[-1]
        near = range(max(paragraph.start, index - 5), min(paragraph.stop, index + 6))
        # The sentence's own stems that none just before it has, and none just after it.
        fresh = own.difference(*essay.stems[near.start : index])
        dropped = own.difference(*essay.stems[index + 1 : near.stop])
        return [
            opens,
            index == paragraph.start + 1,
            closes,
            in_first,
            in_last,
            in_first and closes,
            in_first and opens,
            opens and not in_first and not in_last,
            in_last and index == body[-1],
            (index - paragraph.start) / len(paragraph),
            math.log(min(len(paragraph), 12)),
            index - 1 in self.lone and not opens,
            index + 1 in self.lone and not closes,
            len(self.lone.intersection(near)) / len(near),
            (len(own) - len(fresh)) / size,
            (len(own) - len(dropped)) / size,
            self.opening.count(index) / size,
            self.closing.count(index) / size,
            len(own & self.rare) / size,
            len(own & self.frequent) / size,
        ]


class Cues:
    """Rows in the order of `redraft_core.cue_names.CUE_NAMES`."""

    def __init__(self, lattice: Lattice, groups: list[Group]) -> None:
        self.lattice, self.groups = lattice, groups

    @cached_property
    def old(self) -> Outline:
        return Outline(self.lattice.old, {g.old[0] for g in self.groups if not g.new})

    @cached_property
    def new(self) -> Outline:
        return Outline(self.lattice.new, {g.new[0] for g in self.groups if not g.old})

    def of_sentence(self, group: Group) -> list[float]:
        """For an added or deleted sentence."""
        outline, index = (self.new, group.new[0]) if group.new else (self.old, group.old[0])
        text = _text(outline.essay, outline.essay.tokens[index], outline.essay.words[index])
        return [0, not group.new, *[0] * len(EDIT_CUES), *text, *outline.place(index)]

    def of_edit(
        self, group: Group, old: list[str], new: list[str], changed: list[Hunk], change: Change
    ) -> list[float]:
        gone = [old[hunk.old_start : hunk.old_end] for hunk in changed]
        come = [new[hunk.new_start : hunk.new_end] for hunk in changed]
        touched = [token for run in gone + come for token in run]
        growths = [len(b) - len(a) for a, b in zip(gone, come, strict=True)] or [0]
        old_text, new_text = (
            " ".join(token for run in side for token in run) for side in (gone, come)
        )
        counts = [
            len(changed),
            len(change.removed),
            len(change.inserted),
            len(change.lost),
            len(change.gained),
            max(len(change.gained) - len(change.lost), 0),
            max(len(change.lost) - len(change.gained), 0),
            max(*growths, 0),
            -min(*growths, 0),
            change.respelled,
            change.inflected,
            change.synonyms,
            change.opposites,
            abs(change.negations),
            sum(not token[0].isalnum() for token in touched),
            Levenshtein.distance(old_text[:200].lower(), new_text[:200].lower()),
        ]
        edit = [
            *map(math.log1p, counts),
            change.renumbered,
            change.turn == 1,
            change.turn == -1,
            not change.removed,
            not change.inserted,
            not change.lost and not change.gained,
            len(touched) / (len(old) + len(new) + 1),
            len(group.old) + len(group.new) > 2,
            bool(changed) and changed[0].old_start == 0,
            bool(changed) and changed[-1].old_end >= len(old) - 1,
            math.log1p(len(new)),
        ]
        text = _text(self.new.essay, ["", *touched], change.removed + change.inserted)
        return [1, 0, *edit, *text, *self.new.place(group.new[0])]


def _text(essay: Essay, tokens: list[str], words: list[str]) -> list[float]:
    signals = {_SIGNAL_OF[word] for word in _SIGNAL_OF.keys() & words}
    tags = essay.lexicon.tags(words)
    names = sum(token[0].isupper() and token != "I" for token in tokens[1:])
    return [
        math.log1p(len(words)),
        math.log1p(sum(map(is_quantity, words))),
        math.log1p(names),
        any(word[0].isdigit() for word in words),
        "'" in tokens,
        "(" in tokens,
        "?" in tokens,
        *[kind in signals for kind in range(len(_SIGNALS))],
        *[tags.count(tag) / (len(words) + 1) for tag in _COUNTED_TAGS],
    ]
