"""Adding the networks' input to what the labeler hands on."""

from collections.abc import Callable, Sequence
from functools import cache
from itertools import groupby

import numpy as np

from redraft_core.handoff import Labelled, LaidOut, Sentence
from redraft_core.network_input.layout import Layout
from redraft_core.network_input.tagging import Tagger

# A longer word counts as this long, so that a link does not pass for a style.
_MOST_LETTERS = 16


class Preparer:
    def __init__(self, tagger: Tagger, with_roles: bool) -> None:
        self.tagger = tagger
        self.layout = Layout(tagger) if with_roles else None

    def fill(self, items: Sequence[Labelled]) -> None:
        for item in items:
            item.tagged = self.tagger.changes(item)
        if self.layout:
            texts = [text for item in items for text in (item.pair.old, item.pair.new)]
            sentences = [side for item in items for side in (item.old, item.new)]
            drafts = lay_out(self.layout, texts, sentences)
            for item, old, new in zip(items, drafts[::2], drafts[1::2], strict=True):
                item.drafts = [old, new]


def lay_out(
    layout: Layout, texts: Sequence[str], sentences: Sequence[Sequence[Sentence]]
) -> list[LaidOut]:
    """A draft that repeats the one before, as in a student's next step, is laid out once."""
    # Most sentences stand in both drafts.
    pieces = cache(layout.pieces)
    drafts: list[LaidOut] = []
    for (text, own), copies in groupby(zip(texts, sentences, strict=True)):
        drafts += [_lay_out_body(layout, pieces, text, own)] * len(list(copies))
    return drafts


def _lay_out_body(
    layout: Layout, pieces: Callable[[str], list[int]], text: str, sentences: Sequence[Sentence]
) -> LaidOut:
    body = [sentence for sentence in sentences if sentence.part == "body"]
    draft = layout.draft(
        [pieces(text[sentence.start : sentence.end]) for sentence in body],
        [sentence.paragraph for sentence in body],
    )
    words = text[body[0].start : body[-1].end].split()
    lengths = np.log(draft.lengths)
    letters = np.minimum(np.fromiter(map(len, words), int), _MOST_LETTERS)
    style = [np.log(len(words)), lengths.mean(), lengths.std(), letters.mean(), letters.std()]
    return draft.to_handoff([float(measure) for measure in style])
