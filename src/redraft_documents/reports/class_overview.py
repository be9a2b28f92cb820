"""What the class page shows."""

import re
from collections import Counter, defaultdict
from dataclasses import dataclass, field
from typing import NamedTuple

from redraft_core.purposes import Purpose
from redraft_core.records import CommentOutcome, Result
from redraft_core.words import tokens, words
from redraft_documents.reports import standing
from redraft_documents.reports.class_lines import Line, line_of, quoted, shortened
from redraft_documents.reports.comparison import Comparison
from redraft_documents.reports.depth import BAND_NAMES, Band
from redraft_documents.reports.feedback import Rule

_PASSAGE_CHARACTERS = 120

DraftNames = tuple[str, str]


class Mention(NamedTuple):
    """A student, and the sentence that is meant."""

    line: Line
    quote: str = ""


class Request(NamedTuple):
    text: str
    untouched: list[Mention]


@dataclass
class ClassStep:
    """The whole class, from one draft to the next."""

    lines: list[Line] = field(default_factory=list)
    changes: Counter[Purpose] = field(default_factory=Counter)
    students: Counter[Purpose] = field(default_factory=Counter)
    patterns: dict[Rule, list[Mention]] = field(default_factory=lambda: defaultdict(list))
    without_thesis: list[Mention] = field(default_factory=list)
    without_other_side: list[Mention] = field(default_factory=list)
    request_count: int = 0
    # By its words, since a teacher writes the same to many students.
    requests: dict[str, Request] = field(default_factory=dict)

    def add(self, pair: Comparison, page: str) -> Line:
        self.lines.append(line := line_of(pair, page))
        if not (result := pair.result):
            return line
        made = {purpose: count for purpose, count in result.summary.purposes.items() if count}
        self.changes.update(made)
        self.students.update(made.keys())
        for note in pair.feedback.for_student + pair.feedback.suggestions:
            if note.rule.pattern:
                self.patterns[note.rule].append(Mention(line, quoted(note)))
        if standing.lacks_a_thesis(result):
            self.without_thesis.append(Mention(line))
        if standing.lacks_the_other_side(result):
            self.without_other_side.append(Mention(line))
        self.request_count += len(standing.requests(result))
        for comment in standing.untouched_requests(result):
            text = shortened(comment.text)
            key = " ".join(words(tokens(text))) or text
            request = self.requests.setdefault(key, Request(text, []))
            request.untouched.append(Mention(line, _passage(result, comment)))
        return line

    def bands(self, section: str | None = None) -> dict[Band, list[Line]]:
        found: dict[Band, list[Line]] = {band: [] for band in BAND_NAMES}
        for line in self.lines:
            if line.depth and section in (None, line.origin.section):
                found[line.depth.band].append(line)
        return found

    def sections(self) -> list[str]:
        """None, unless there are several."""
        names = {line.origin.section for line in self.lines}
        return sorted(names, key=lambda name: (not name, _natural(name))) if len(names) > 1 else []

    def commonest_patterns(self) -> list[tuple[Rule, list[Mention]]]:
        """Those that are sure come first."""
        return sorted(
            self.patterns.items(),
            key=lambda each: (each[0].to != "student", -len(each[1]), each[0].name),
        )

    def commonest_requests(self) -> list[Request]:
        return sorted(self.requests.values(), key=lambda request: -len(request.untouched))

    def shared_names(self) -> set[str]:
        holders = Counter(line.bare_name for line in self.lines)
        return {name for name, count in holders.items() if count > 1}

    def sort(self) -> None:
        self.lines.sort(key=_by_name)
        untouched = (request.untouched for request in self.requests.values())
        lacking = (self.without_thesis, self.without_other_side)
        for mentions in (*self.patterns.values(), *untouched, *lacking):
            mentions.sort(key=lambda mention: _by_name(mention.line))


@dataclass
class Overview:
    steps: dict[DraftNames, ClassStep] = field(default_factory=dict)
    # For each student, a line for each step that they are in.
    students: list[dict[DraftNames, Line]] = field(default_factory=list)
    models: set[str] = field(default_factory=set)

    def add(self, pairs: list[Comparison], page: str) -> None:
        lines = {}
        for pair in pairs:
            drafts = pair.origin.draft_names
            lines[drafts] = self.steps.setdefault(drafts, ClassStep()).add(pair, page)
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
            step.sort()


def shows(rule: Rule) -> bool:
    """Whether the class page says for whom this rule spoke."""
    return bool(rule.pattern) or rule.to == "alert"


def _passage(result: Result, comment: CommentOutcome) -> str:
    if comment.start is None:
        return ""
    return shortened(result.old[comment.start : comment.end], _PASSAGE_CHARACTERS)


def _by_name(line: Line) -> tuple[str, str]:
    return _natural(line.student), line.opening


def _natural(text: str) -> str:
    """Sorts 2 before 10."""
    return re.sub(r"\d+", lambda number: number[0].zfill(20), text.casefold())
