"""What the class page shows. It keeps a few numbers for each pair, and only its first words."""

import re
import textwrap
from collections import Counter
from dataclasses import dataclass, field
from statistics import multimode
from typing import NamedTuple

from redraft_core.purposes import Purpose
from redraft_core.records import Failure, Result
from redraft_documents.origin import Origin, bare_name, failure_status
from redraft_documents.reports.feedback import Rule
from redraft_documents.reports.student import Comparison
from redraft_documents.reports.wording import depth

_OPENING_CHARACTERS = 70

Drafts = tuple[str, str]


class Line(NamedTuple):
    """One pair in the class's table."""

    origin: Origin
    link: str
    status: str
    remarks: list[str]
    # None where the pair failed, so that it can never show as "no changes".
    content: int | None = None
    surface: int = 0
    words_gained: int = 0
    focus: Purpose | None = None
    opening: str = ""

    @property
    def student(self) -> str:
        return self.origin.student

    @property
    def bare_name(self) -> str:
        return bare_name(self.student).casefold()


@dataclass
class Step:
    """The whole class, from one draft to the next."""

    lines: list[Line] = field(default_factory=list)
    statuses: Counter[str] = field(default_factory=Counter)
    changes: Counter[Purpose] = field(default_factory=Counter)
    students: Counter[Purpose] = field(default_factory=Counter)
    patterns: dict[Rule, list[Line]] = field(default_factory=dict)

    def add(self, pair: Comparison, page: str) -> Line:
        outcome, origin, link = pair.outcome, pair.origin, f"{page}#{pair.anchor}"
        if isinstance(outcome, Failure):
            line = Line(origin, link, failure_status(outcome), pair.remarks)
        else:
            summary = outcome.summary
            made = +Counter(summary.purposes)
            self.changes += made
            self.students.update(made.keys())
            line = Line(
                origin,
                link,
                depth(summary),
                pair.remarks,
                summary.categories["content"],
                summary.categories["surface"],
                summary.words.new - summary.words.old,
                commonest[0] if len(commonest := multimode(made.elements())) == 1 else None,
                _opening(outcome),
            )
        for note in pair.notes:
            if note.rule.pattern:
                self.patterns.setdefault(note.rule, []).append(line)
        self.lines.append(line)
        self.statuses[line.status] += 1
        return line

    def commonest_patterns(self) -> list[tuple[Rule, list[Line]]]:
        return sorted(self.patterns.items(), key=lambda each: (-len(each[1]), each[0].name))

    def shared_names(self) -> set[str]:
        holders = Counter(line.bare_name for line in self.lines)
        return {name for name, count in holders.items() if count > 1}


@dataclass
class Overview:
    # By the names of the two drafts.
    steps: dict[Drafts, Step] = field(default_factory=dict)
    # For each student, a line for each step that they are in.
    students: list[dict[Drafts, Line]] = field(default_factory=list)
    models: set[str] = field(default_factory=set)

    def add(self, pairs: list[Comparison], page: str) -> None:
        lines = {}
        for pair in pairs:
            drafts = pair.origin.draft_names
            lines[drafts] = self.steps.setdefault(drafts, Step()).add(pair, page)
            if pair.result:
                self.models.add(pair.result.model)
        self.students.append(lines)

    def sort(self) -> None:
        """With several steps, the order that the pairs came in says nothing."""
        if len(self.steps) < 2:
            return
        self.steps = dict(sorted(self.steps.items(), key=lambda step: _natural(" ".join(step[0]))))
        self.students.sort(key=lambda lines: _by_name(next(iter(lines.values()))))
        for step in self.steps.values():
            for lines in (step.lines, *step.patterns.values()):
                lines.sort(key=_by_name)


def _by_name(line: Line) -> tuple[str, str]:
    return _natural(line.student), line.opening


def _natural(text: str) -> str:
    """Sorts 2 before 10."""
    return re.sub(r"\d+", lambda number: number[0].zfill(20), text.casefold())


def _opening(result: Result) -> str:
    body = (quote for each in result.revisions if each.part == "body" for quote in each.new)
    first = next((quote.text for quote in body), "")
    return textwrap.shorten(first, _OPENING_CHARACTERS, placeholder="…")
