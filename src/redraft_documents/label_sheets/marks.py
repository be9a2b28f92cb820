"""A corrected label sheet, read as its pairs and what the teacher marked on each."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

import msgspec

from redraft_core.errors import InputError
from redraft_core.limits import check_draft
from redraft_core.purposes import PURPOSES, Purpose
from redraft_core.records import Outcome, Pair, Result
from redraft_core.review import MAX_REVIEW_CHARACTERS
from redraft_documents.comments.typed import given_comments
from redraft_documents.label_sheets.cells import REQUIRED, Faults, chosen, yes_or_no
from redraft_documents.label_sheets.columns import (
    PASS_ON,
    REMOVE,
    CommentRow,
    LabelRow,
    PairRow,
    RemarkRow,
    short_key,
    text_key,
)
from redraft_documents.label_sheets.packing import unpack
from redraft_documents.label_sheets.writing import joined
from redraft_documents.origin import Origin
from redraft_documents.tables import Row, Table, column_key

# A sheet of the first release says which drafts these are only at the end of the pair's id.
_STEP = re.compile(r"(?:^|-)([1-8])(?: to |-)([2-9])$")


class LabelMark(NamedTuple):
    place: str
    before: str
    texts: tuple[str, str]
    purpose: Purpose
    # Whether she changed or confirmed it, and did not just leave it.
    is_hers: bool


class TickMark(NamedTuple):
    place: str
    comment: str
    start: str
    responded: bool


@dataclass(eq=False)
class MarkedPair:
    place: str
    # The outcome that she reviewed; or, from a sheet that does not hold it, the pair.
    item: Pair | Outcome
    labels: list[LabelMark] = field(default_factory=list)
    ticks: list[TickMark] = field(default_factory=list)
    # Her wording by rule. Empty removes the remark.
    remarks: dict[str, str] = field(default_factory=dict)
    note: str = ""
    # The text of each draft's thesis, where she corrected either.
    thesis: tuple[str, str] | None = None

    @property
    def has_corrections(self) -> bool:
        is_labelled = any(mark.is_hers for mark in self.labels)
        return is_labelled or any((self.ticks, self.remarks, self.note, self.thesis))


class Marks(NamedTuple):
    pairs: list[MarkedPair]
    # The places of marks whose pair is no longer in the sheet.
    strays: list[str]


def is_label_sheet(table: Table) -> bool:
    return table.has_columns(REQUIRED)


def read_marks(table: Table) -> Marks:
    """Raises one `InputError` that lists the faulty rows."""
    reader, faults = _Reader(), Faults(table.name)

    def worksheet(required: Sequence[str], columns: Sequence[str]) -> Iterator[Row]:
        if table.is_workbook and table.has_columns(required):
            yield from table.rows(required, [each for each in columns if each not in required])

    others = [column for column in LabelRow._fields if column not in REQUIRED]
    faults.read(worksheet(("key", "note", "record"), PairRow._fields), reader.pair, "Pairs")
    faults.read(table.rows(REQUIRED, others), reader.label)
    faults.read(worksheet(("key", "responded"), CommentRow._fields), reader.tick, "Comments")
    faults.read(worksheet(("key", "rule"), RemarkRow._fields), reader.remark, "Remarks")
    faults.check()
    if not reader.pairs:
        raise InputError("no_pairs", f"{table.name} has no pairs in it.")
    return Marks(list(reader.pairs.values()), reader.strays)


class _Reader:
    def __init__(self) -> None:
        self.pairs: dict[str, MarkedPair] = {}
        self.strays: list[str] = []
        self._seen: dict[tuple[str, str, str], MarkedPair] = {}
        self._recorded: dict[str, list[MarkedPair]] = defaultdict(list)
        self._ids: set[str] = set()

    def pair(self, cells: dict[str, str], place: str) -> None:
        outcome = unpack(cells, place)
        origin = Origin.of(outcome)
        for column, key in (("name", "student"), ("section", "section")):
            if text_key(cells[column]) not in ("", text_key(getattr(origin, key))):
                outcome.metadata = (outcome.metadata or {}) | {key: cells[column].strip()}
        new = MarkedPair(place, outcome)
        marked = self.pairs.setdefault(cells["key"].strip() or place, new)
        self._ids.add(outcome.id)
        marked.note = _her_words(cells, "note", place) or marked.note
        if isinstance(outcome, Result):
            if marked is new:
                self._recorded[short_key(outcome.old, outcome.new)].append(marked)
            typed = cells["old_thesis"], cells["new_thesis"]
            found = (outcome.thesis.old, outcome.thesis.new) if outcome.thesis else ([], [])
            is_same = text_key(*typed) == text_key(*map(joined, found))
            if not is_same or (outcome.review and outcome.review.thesis):
                marked.thesis = typed

    def label(self, cells: dict[str, str], place: str) -> None:
        pair_id = cells["pair"].strip() or cells["student"].strip()
        identity = pair_id, cells["old_draft"], cells["new_draft"]
        if not (cells["purpose"] + cells["old_draft"] + cells["new_draft"]).strip():
            # A line of her own, such as a total.
            return
        if identity not in self._seen:
            self._seen[identity] = self._owner(identity, cells, place)
        if purpose := chosen(cells, "purpose", PURPOSES, place):
            is_changed = column_key(purpose) != column_key(cells["suggested_purpose"])
            is_hers = is_changed or bool(yes_or_no(cells, "confirmed", place))
            texts = cells["old"], cells["new"]
            mark = LabelMark(place, cells["sentence_before"], texts, purpose, is_hers)
            self._seen[identity].labels.append(mark)

    def tick(self, cells: dict[str, str], place: str) -> None:
        responded = yes_or_no(cells, "responded", place)
        if responded is not None and (marked := self._keyed(cells, place)):
            marked.ticks.append(TickMark(place, cells["comment"], cells["start"], responded))

    def remark(self, cells: dict[str, str], place: str) -> None:
        action = chosen(cells, "action", (REMOVE, PASS_ON, "keep"), place)
        words = _her_words(cells, "own_words", place)
        if action == PASS_ON and not words and cells["goes_to"] != "student":
            words = _her_words(cells, "remark", place)
        if (words or action == REMOVE) and (marked := self._keyed(cells, place)):
            marked.remarks[cells["rule"].strip()] = "" if action == REMOVE else words

    def _keyed(self, cells: dict[str, str], place: str) -> MarkedPair | None:
        if not (marked := self.pairs.get(cells["key"].strip())):
            self.strays.append(place)
        return marked

    def _owner(
        self, identity: tuple[str, str, str], cells: dict[str, str], place: str
    ) -> MarkedPair:
        if (key := short_key(*identity)) in self.pairs:
            return self.pairs[key]
        # She, or her spreadsheet, has changed the pair's id.
        recorded = self._recorded[short_key(*identity[1:])]
        named = [each for each in recorded if Origin.of(each.item).student == cells["name"]]
        if len(named) == 1:
            return named[0]
        pair = _pair(identity[0], cells, place)
        pair.id = f"{pair.id}-{key}" if pair.id in self._ids else pair.id or key
        self._ids.add(pair.id)
        return self.pairs.setdefault(key, MarkedPair(place, pair))


def _pair(pair_id: str, cells: dict[str, str], place: str) -> Pair:
    old, new = cells["old_draft"], cells["new_draft"]
    check_draft(f"{place}: old_draft", old)
    check_draft(f"{place}: new_draft", new)
    try:
        comments = given_comments(cells["comments"], old)
    except msgspec.ValidationError as error:
        raise InputError("bad_labels", f"{place} has faulty comments: {error}.") from error
    student = cells["student"].strip()
    student_id = student if student != pair_id else ""
    step = _STEP.search(cells["drafts"].strip() or (pair_id if student_id else ""))
    drafts = [int(step[1]), int(step[2])] if step else []
    name = cells["name"].strip()
    origin = Origin(name if name != student else "", section=cells["section"], drafts=drafts)
    return Pair(
        pair_id, old, new, student_id or None, msgspec.to_builtins(origin) or None, comments
    )


def _her_words(cells: dict[str, str], column: str, place: str) -> str:
    if len(words := cells[column].strip()) > MAX_REVIEW_CHARACTERS:
        raise InputError(
            "bad_labels", f"{place} has over {MAX_REVIEW_CHARACTERS:,} characters in {column}."
        )
    return words
