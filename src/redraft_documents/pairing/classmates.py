"""Keeping one student's name out of another's record, where erasing her would not reach it."""

import re
from collections.abc import Iterable, Iterator
from itertools import islice
from typing import Any

import msgspec

from redraft_core.records import Failure, Notice, Pair
from redraft_documents.names import NameIndex, name_words
from redraft_documents.origin import bare_name
from redraft_documents.pairing.downloads import Entry
from redraft_documents.pairing.roster import Roster
from redraft_documents.pairing.students import Student

WITHHELD = "a file with a classmate’s name"


def without_classmates(roster: Roster, pairs: Iterable[Pair | Failure]) -> Iterator[Pair | Failure]:
    """The roster's own `pairs`, without the file names that name someone else in the class."""
    names, remaining = _names(roster), iter(pairs)
    for place, student in enumerate(roster.students):
        own = set(name_words(student.name))
        withheld = [
            entry.name
            for entry in _files(student)
            if any(
                holders != {place} and not name <= own
                for name, holders in names.within(name_words(entry.name))
            )
        ]
        withheld.sort(key=len, reverse=True)
        for item in islice(remaining, len(student.steps)):
            yield _redacted(item, withheld) if withheld else item


def _names(roster: Roster) -> NameIndex:
    """What each student is called, and what her files call her."""
    names = NameIndex()
    for place, student in enumerate(roster.students):
        if student.named_by != "nothing":
            names.add(bare_name(student.name), place)
        for file in filter(None, map(roster.submissions.get, _files(student))):
            if not file.is_generic:
                names.add(file.name, place)
    return names


def _files(student: Student) -> Iterator[Entry]:
    for draft in student.drafts:
        yield from draft.candidates
        yield from (entry for entry, _ in draft.set_aside)
    yield from (entry for _, entry in student.marked)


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
