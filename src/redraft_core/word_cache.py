"""Look-ups of single words, which are all that a process keeps from one essay to the next."""

from collections.abc import Callable
from typing import TypeVar

Entry = TypeVar("Entry")

# A longer one is a link or a row of marks, and will hardly come again.
_LONGEST_KEPT = 40


class WordCache(dict[str, Entry]):
    """`cache[word]` is `look_up(word)`. It starts afresh when it is full.

    `lru_cache` reorders itself at every hit, which costs more than the hit.
    """

    def __init__(self, look_up: Callable[[str], Entry], most_words: int) -> None:
        self.look_up, self.most_words = look_up, most_words

    def __missing__(self, word: str) -> Entry:
        entry = self.look_up(word)
        if len(word) <= _LONGEST_KEPT:
            if len(self) >= self.most_words:
                self.clear()
            self[word] = entry
        return entry
