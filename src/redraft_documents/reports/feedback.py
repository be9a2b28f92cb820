"""Formative feedback: plain rules over the kinds of change that a student made."""

import tomllib
from collections.abc import Callable, Sequence
from functools import cache
from pathlib import Path
from typing import Annotated, Literal, NamedTuple

import msgspec

from redraft_core.errors import InputError
from redraft_core.records import Result, Revision
from redraft_documents.files import read_bytes
from redraft_documents.reports.findings.drafts import Finding
from redraft_documents.reports.findings.kinds import KINDS
from redraft_documents.reports.findings.writing import Writing
from redraft_documents.text import decode

DEFAULT_RULES = Path(__file__).with_name("feedback.toml")

_MOST_QUOTES = 2


class Rule(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    name: str
    title: str
    say: str
    some: tuple[str, ...] = ()
    none: tuple[str, ...] = ()
    quote: str = ""
    pattern: str = ""
    lesson: str = ""
    to: Literal["student", "teacher", "alert"] = "student"
    confidence: Annotated[float, msgspec.Meta(ge=0, le=1)] = 0
    unless: tuple[str, ...] = ()
    last_resort: bool = False


class _RuleFile(msgspec.Struct, forbid_unknown_fields=True):
    rule: tuple[Rule, ...]


class Note(NamedTuple):
    rule: Rule
    # Each is quoted as `new`, or as `old` where it was removed. It may be unchanged.
    quotes: list[Revision]
    # The teacher's wording, in the place of the rule's title and text.
    own_words: str = ""


class Feedback(NamedTuple):
    """Each list has the most important first."""

    for_student: list[Note]
    # Not sure enough for the student, unless the teacher passes one on.
    suggestions: list[Note]
    # Facts that are never for the student.
    alerts: list[Note]
    # What the teacher took out.
    removed: list[Note]


def load_rules(path: Path | None = None) -> tuple[Rule, ...]:
    return _read_rules(path) if path else _default_rules()


@cache
def _default_rules() -> tuple[Rule, ...]:
    return _read_rules(DEFAULT_RULES)


def _read_rules(path: Path) -> tuple[Rule, ...]:
    source = decode(read_bytes(path, str(path)), str(path))
    try:
        rules = msgspec.convert(tomllib.loads(source), _RuleFile).rule
    except (tomllib.TOMLDecodeError, msgspec.ValidationError) as error:
        raise InputError(
            "bad_rules", f"{path} is not a file of feedback rules: {error}."
        ) from error
    earlier: set[str] = set()
    for rule in rules:
        if unknown := {*rule.unless} - earlier:
            raise InputError(
                "bad_rules",
                f"Rule {rule.name!r} in {path} has {min(unknown)!r} in `unless`, "
                "which is not the name of a rule before it.",
            )
        earlier.add(rule.name)
        if unknown := {*rule.some, *rule.none, rule.quote or "change"} - KINDS.keys():
            raise InputError(
                "bad_rules",
                f"Rule {rule.name!r} in {path} names an unknown kind of change, "
                f"{min(unknown)!r}. The kinds are: {', '.join(KINDS)}.",
            )
    return rules


def feedback(result: Result, rules: Sequence[Rule]) -> Feedback:
    """Of a result that is already `corrected`."""
    edits = result.review.remarks if result.review else []
    hers = {edit.rule: edit.text.strip() for edit in edits}
    given = Feedback([], [], [], [])
    homes = {"student": given.for_student, "teacher": given.suggestions, "alert": given.alerts}
    spoken = _notes(result, rules)
    for note in spoken:
        words = hers.get(note.rule.name)
        if words is None or note.rule.to == "alert":
            homes[note.rule.to].append(note)
        elif words:
            given.for_student.append(note._replace(own_words=words))
        else:
            given.removed.append(note)
    # What she wrote is hers, also once a corrected label or another file has silenced its rule.
    for name, words in hers.items():
        if words and all(note.rule.name != name for note in spoken):
            given.for_student.append(Note(Rule(name, "", ""), [], words))
    return given


def rules_bearing_on(is_wanted: Callable[[Rule], bool], rules: Sequence[Rule]) -> list[Rule]:
    """Those that are wanted and those that can silence them: the first speak as among all."""
    kept: list[Rule] = []
    for rule in reversed(rules):
        if is_wanted(rule) or any(_silences(rule, later) for later in kept):
            kept.append(rule)
    return kept[::-1]


def _silences(earlier: Rule, later: Rule) -> bool:
    return earlier.name in later.unless or (later.last_resort and earlier.to == later.to)


def _notes(result: Result, rules: Sequence[Rule]) -> list[Note]:
    writing = Writing(result)

    @cache
    def found(kind: str) -> list[Finding]:
        """Surest first, since those are the ones to quote."""
        return sorted(KINDS[kind](writing), key=_doubt)

    def sure(kind: str, rule: Rule) -> list[Finding]:
        return [finding for finding in found(kind) if finding.confidence >= rule.confidence]

    notes: list[Note] = []
    for rule in rules:
        if any(_silences(note.rule, rule) for note in notes):
            continue
        if not all(sure(kind, rule) for kind in rule.some) or any(map(found, rule.none)):
            continue
        quotable = sure(rule.quote, rule) if rule.quote else []
        quotes = [finding.revision for finding in quotable if finding.revision]
        notes.append(Note(rule, quotes[:_MOST_QUOTES]))
    return notes


def _doubt(finding: Finding) -> tuple[float, float]:
    of_purpose = finding.revision and finding.revision.confidence
    return -finding.confidence, -(of_purpose or 0)
