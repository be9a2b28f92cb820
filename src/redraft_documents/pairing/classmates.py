"""Keeping one student's name out of another's record, where erasing her would not reach it."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from itertools import islice
from typing import Any

import msgspec

from redraft_core.records import Failure, Notice, Pair
from redraft_documents.names import name_words
from redraft_documents.origin import bare_name
from redraft_documents.pairing.downloads import Entry
from redraft_documents.pairing.roster import Roster
from redraft_documents.pairing.students import Student

WITHHELD = "a file with a classmate’s name"

_Name = frozenset[str]


def without_classmates(roster: Roster, pairs: Iterable[Pair | Failure]) -> Iterator[Pair | Failure]:
    """The roster's own `pairs`, without the file names that name someone else in the class."""
    names, remaining = _Names(roster), iter(pairs)
    for place, student in enumerate(roster.students):
        own = set(name_words(student.name))
        withheld = [
            entry.name
            for entry in _files(student)
            if any(not name <= own for name in names.of_others(entry.name, place))
        ]
        withheld.sort(key=len, reverse=True)
        for item in islice(remaining, len(student.steps)):
            yield _redacted(item, withheld) if withheld else item


class _Names:
    """What each student is called, and what her files call her."""

    def __init__(self, roster: Roster) -> None:
        self._holders: dict[_Name, set[int]] = defaultdict(set)
        for place, student in enumerate(roster.students):
            called = [roster.names_on_files.get(entry, "") for entry in _files(student)]
            called += [bare_name(student.name)] if student.named_by != "nothing" else []
            for words in filter(None, map(name_words, called)):
                self._holders[frozenset(words)].add(place)
        uses = Counter(word for name in self._holders for word in name)
        self._by_rarest_word: dict[str, list[_Name]] = defaultdict(list)
        for name in self._holders:
            self._by_rarest_word[min(name, key=uses.__getitem__)].append(name)

    def of_others(self, file_name: str, place: int) -> Iterator[_Name]:
        words = set(name_words(file_name))
        for word in words:
            for name in self._by_rarest_word.get(word, ()):
                if name <= words and any(holder != place for holder in self._holders[name]):
                    yield name


def _files(student: Student) -> Iterator[Entry]:
    for draft in student.drafts:
        yield from draft.candidates
        yield from (entry for entry, _ in draft.set_aside)


def _redacted(item: Pair | Failure, file_names: list[str]) -> Pair | Failure:
    pattern = re.compile("|".join(map(re.escape, file_names)))

    def cleaned(value: Any) -> Any:
        if isinstance(value, dict):
            return {key: cleaned(each) for key, each in value.items()}
        if isinstance(value, list | tuple):
            return [cleaned(each) for each in value]
        return pattern.sub(WITHHELD, value) if isinstance(value, str) else value

    item = msgspec.structs.replace(item, metadata=cleaned(item.metadata))
    if isinstance(item, Failure):
        item.error = Notice(item.error.code, cleaned(item.error.message))
    return item
