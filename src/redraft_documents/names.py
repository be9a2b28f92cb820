"""People's names, however a file or a program spells them."""

import re
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from functools import cached_property

Name = frozenset[str]


def name_words(text: str) -> list[str]:
    """`AnaLee_2` has the same first words as `Ana Lée`."""
    letters = "".join(
        c for c in unicodedata.normalize("NFKD", text) if not unicodedata.combining(c)
    )
    return re.findall(r"[^\W\d_]+|\d+", re.sub("(?<=[a-z])(?=[A-Z])", " ", letters).casefold())


class NameIndex:
    """Finds a class's names among other words. All are added before the first search."""

    def __init__(self) -> None:
        self._holders: dict[Name, set[int]] = defaultdict(set)

    def add(self, name: str, holder: int) -> None:
        if words := name_words(name):
            self._holders[frozenset(words)].add(holder)

    def within(self, words: Iterable[str]) -> Iterator[tuple[Name, set[int]]]:
        """Each name that has no other words than these, with its holders."""
        present = set(words)
        for word in present:
            for name in self._by_rarest_word.get(word, ()):
                if name <= present:
                    yield name, self._holders[name]

    @cached_property
    def _by_rarest_word(self) -> dict[str, list[Name]]:
        uses = Counter(word for name in self._holders for word in name)
        index = defaultdict(list)
        for name in self._holders:
            index[min(name, key=uses.__getitem__)].append(name)
        return index
