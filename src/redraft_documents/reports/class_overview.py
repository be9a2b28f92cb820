"""What the class page shows. It keeps a few numbers for each pair and none of its text."""

from collections import Counter
from dataclasses import dataclass, field
from statistics import multimode
from typing import NamedTuple

from redraft_core.purposes import Purpose
from redraft_core.records import Failure
from redraft_documents.origin import failure_status
from redraft_documents.reports.feedback import Rule
from redraft_documents.reports.student import Comparison
from redraft_documents.reports.wording import depth


class Line(NamedTuple):
    """One pair in the class's table."""

    student: str
    link: str
    status: str
    remarks: tuple[str, ...]
    # None where the pair failed, so that it can never show as "no changes".
    content: int | None = None
    surface: int = 0
    words_gained: int = 0
    focus: Purpose | None = None


@dataclass
class Step:
    """The whole class, from one draft to the next."""

    lines: list[Line] = field(default_factory=list)
    statuses: Counter[str] = field(default_factory=Counter)
    changes: Counter[Purpose] = field(default_factory=Counter)
    students: Counter[Purpose] = field(default_factory=Counter)
    patterns: dict[Rule, list[Line]] = field(default_factory=dict)

    def add(self, pair: Comparison, page: str) -> Line:
        outcome, student, link = pair.outcome, pair.origin.student, f"{page}#{pair.anchor}"
        if isinstance(outcome, Failure):
            line = Line(student, link, failure_status(outcome), (outcome.error.message,))
        else:
            summary = outcome.summary
            made = +Counter(summary.purposes)
            self.changes += made
            self.students.update(made.keys())
            line = Line(
                student,
                link,
                depth(summary),
                tuple(warning.message for warning in outcome.warnings),
                summary.categories["content"],
                summary.categories["surface"],
                summary.words.new - summary.words.old,
                commonest[0] if len(commonest := multimode(made.elements())) == 1 else None,
            )
        for note in pair.notes:
            if note.rule.pattern:
                self.patterns.setdefault(note.rule, []).append(line)
        self.lines.append(line)
        self.statuses[line.status] += 1
        return line

    def commonest_patterns(self) -> list[tuple[Rule, list[Line]]]:
        return sorted(self.patterns.items(), key=lambda pattern: -len(pattern[1]))


@dataclass
class Overview:
    # By the names of the two drafts.
    steps: dict[tuple[str, str], Step] = field(default_factory=dict)
    # For each student, a line for each step that they are in.
    students: list[dict[tuple[str, str], Line]] = field(default_factory=list)
    models: set[str] = field(default_factory=set)

    def add(self, pairs: list[Comparison], page: str) -> None:
        lines = {}
        for pair in pairs:
            drafts = pair.origin.draft_names
            lines[drafts] = self.steps.setdefault(drafts, Step()).add(pair, page)
            if pair.result:
                self.models.add(pair.result.model)
        self.students.append(lines)
