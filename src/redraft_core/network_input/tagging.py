"""A revision as one sequence of word pieces, each tagged with what happened to it."""

from collections.abc import Sequence
from functools import lru_cache

from tokenizers import Tokenizer

from redraft_core.handoff import Labelled, Tagged, Unit, changed_units
from redraft_core.records import Pair
from redraft_core.word_cache import WordCache

TOKENIZER_FILE = "tokenizer.json"

KEPT, REMOVED, INSERTED, WHOLE = range(4)
TAG_COUNT = 4
# Unchanged word pieces that the encoder sees on each side of an edit.
CONTEXT = 4
LONGEST = 96
# Of a word with its space; it bounds the text that is looked at.
_MOST_LETTERS = 20


class Tagger:
    def __init__(self, tokenizer: bytes) -> None:
        self.tokenizer = Tokenizer.from_buffer(tokenizer)
        self.start, self.mask = self._split_word("[CLS] [MASK]")
        self._words = WordCache(self._split_word, 50_000)

    def _split_word(self, word: str) -> list[int]:
        # WordPiece takes the longest piece that it has, so most plain words need no splitting.
        is_plain = word.isascii() and word.isalpha() and word.islower()
        if is_plain and (piece := self.tokenizer.token_to_id(word)):
            return [piece]
        return self.tokenizer.encode(word, add_special_tokens=False).ids

    def pieces(self, text: str) -> list[int]:
        return self._split(text[: _MOST_LETTERS * LONGEST].split()[:LONGEST])

    def _split(self, words: list[str]) -> list[int]:
        ids: list[int] = []
        for word in words:
            ids += self._words[word]
        return ids

    def _context(self, text: str, after_edit: bool, before_edit: bool) -> list[int]:
        reach = _MOST_LETTERS * CONTEXT
        words = (text if len(text) <= 2 * reach else f"{text[:reach]} {text[-reach:]}").split()
        run = self._split(words[:CONTEXT] + words[CONTEXT:][-CONTEXT:])
        head = run[:CONTEXT] if after_edit else []
        return head + run[len(head) :][-CONTEXT:] if before_edit else head

    def sentence(self, text: str) -> Tagged:
        """Added and deleted sentences look alike: either way the purpose is the sentence's role."""
        ids = self.pieces(text)[: LONGEST - 1]
        return Tagged([self.start, *ids], [WHOLE] * (len(ids) + 1))

    def edit(self, kept: Sequence[str], removed: Sequence[str], inserted: Sequence[str]) -> Tagged:
        """`kept` holds the text before, between and after the edits."""
        ids, tags = [self.start], [INSERTED]
        for k, text in enumerate(kept):
            runs = [(KEPT, self._context(text, k > 0, k < len(removed)))]
            if k < len(removed):
                runs += [(REMOVED, self.pieces(removed[k])[: LONGEST // 2])]
                runs += [(INSERTED, self.pieces(inserted[k]))]
            for tag, run in runs:
                ids += run
                tags += [tag] * len(run)
            if len(ids) >= LONGEST:
                break
        return Tagged(ids[:LONGEST], tags[:LONGEST])

    def changes(self, item: Labelled) -> list[Tagged]:
        return [self.unit(item.pair, unit) for unit in changed_units(item)]

    def unit(self, pair: Pair, unit: Unit) -> Tagged:
        if not (unit.old and unit.new):
            text, span = (pair.new, unit.new[0]) if unit.new else (pair.old, unit.old[0])
            return self.sentence(text[span.start : span.end])
        starts = [unit.new[0].start, *(edit.new.end for edit in unit.edits)]
        ends = [*(edit.new.start for edit in unit.edits), unit.new[-1].end]
        return self.edit(
            [pair.new[start:end] for start, end in zip(starts, ends, strict=True)],
            [pair.old[edit.old.start : edit.old.end] for edit in unit.edits],
            [pair.new[edit.new.start : edit.new.end] for edit in unit.edits],
        )


@lru_cache(maxsize=1)
def shared_tagger(tokenizer: bytes) -> Tagger:
    """So that the stages of one process load a tokenizer once."""
    return Tagger(tokenizer)
