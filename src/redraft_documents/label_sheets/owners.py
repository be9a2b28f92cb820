"""Which result each pair of a label sheet is: by its drafts, and then by its id or its name."""

from collections import defaultdict
from collections.abc import Sequence

from redraft_core.records import Failure, Outcome, Pair, Result
from redraft_documents.label_sheets.columns import short_key
from redraft_documents.label_sheets.marks import MarkedPair
from redraft_documents.origin import Origin


def places_among(outcomes: Sequence[Outcome], pairs: Sequence[MarkedPair]) -> dict[MarkedPair, int]:
    """Two students may hand in the same drafts, and a note for one must not reach the other."""
    results: dict[str, list[int]] = defaultdict(list)
    marked: dict[str, list[MarkedPair]] = defaultdict(list)
    for place, outcome in enumerate(outcomes):
        if isinstance(outcome, Result):
            results[short_key(outcome.old, outcome.new)].append(place)
    for pair in pairs:
        if not isinstance(pair.item, Failure):
            marked[short_key(pair.item.old, pair.item.new)].append(pair)
    places: dict[MarkedPair, int] = {}
    for drafts, rivals in marked.items():
        for names in (_id, _name_and_step, lambda _: None):
            own, theirs = defaultdict(list), defaultdict(list)
            taken = {places[pair] for pair in rivals if pair in places}
            for pair in (each for each in rivals if each not in places):
                own[names(pair.item)].append(pair)
            for place in (each for each in results[drafts] if each not in taken):
                theirs[names(outcomes[place])].append(place)
            for name, (pair, *others) in own.items():
                if others or len(theirs[name]) != 1:
                    continue
                if name or not _are_two_people(pair.item, outcomes[theirs[name][0]]):
                    places[pair] = theirs[name][0]
    return places


def _id(item: Pair | Outcome) -> object:
    return item.id


def _name_and_step(item: Pair | Outcome) -> object:
    origin = Origin.of(item)
    return origin.student, *origin.drafts


def _are_two_people(one: Pair | Outcome, other: Pair | Outcome) -> bool:
    """An LMS's ids last, where an opaque one is new with each upload."""
    ids = {one.student_id or "", other.student_id or ""}
    return len(ids) == 2 and all(map(str.isdecimal, ids))
