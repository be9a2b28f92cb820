"""Pairs in the order that a class report needs: each student's together, from draft to draft."""

from collections import Counter, defaultdict
from collections.abc import Iterable
from typing import TypeVar

from redraft_core.records import Failure, Pair, Result
from redraft_documents.origin import Origin

T = TypeVar("T", Pair, Result)
Item = TypeVar("Item", bound=Pair | Result | Failure)


def has_several_steps(items: Iterable[Pair | Result | Failure]) -> bool:
    """Whether any student has more than one pair. If none has, the order is already good."""
    counts = Counter(item.student_id for item in items if item.student_id)
    return max(counts.values(), default=0) > 1


def in_student_order(items: Iterable[Pair | Failure]) -> list[Pair | Failure]:
    """The same order, whichever they came in."""
    students = defaultdict(list)
    for item in items:
        students[item.student_id or "", "" if item.student_id else item.id].append(item)
    # Shorter first, so that numbers are in order too.
    order = sorted(students, key=lambda key: (len("".join(key)), key))
    return [item for key in order for item in in_draft_order(students[key])]


def by_student(items: Iterable[Item]) -> list[Item]:
    """Each student's items together, where the first of them stood."""
    students = defaultdict(list)
    for place, item in enumerate(items):
        students[item.student_id or place].append(item)
    return [item for own in students.values() for item in own]


def in_draft_order(items: list[T | Failure]) -> list[T | Failure]:
    """A pair follows the one whose new draft is its old, unless they say which drafts they are."""
    items = sorted(items, key=lambda item: (Origin.of(item).drafts, len(item.id), item.id))
    if all(Origin.of(item).drafts for item in items):
        return items
    pairs = [item for item in items if not isinstance(item, Failure)]
    onward: dict[str, list[T]] = defaultdict(list)
    # A step that changes nothing must be taken before the step that leaves its text.
    for pair in sorted(pairs, key=lambda pair: pair.old != pair.new):
        onward[pair.old].append(pair)
    later_drafts = {pair.new for pair in pairs if pair.new != pair.old}
    ordered: list[T | Failure] = []
    for text in sorted(dict.fromkeys(pair.old for pair in pairs), key=later_drafts.__contains__):
        while onward[text]:
            ordered.append(pair := onward[text].pop(0))
            text = pair.new
    return ordered + [item for item in items if isinstance(item, Failure)]
