"""Formative feedback: plain rules over the kinds of change that a student made."""

import tomllib
from collections.abc import Callable, Sequence
from functools import cache
from pathlib import Path
from typing import Literal, NamedTuple

import msgspec

from redraft_core.errors import InputError
from redraft_core.purposes import FIVE
from redraft_core.records import Result, Revision, Verdict
from redraft_documents.files import read_bytes
from redraft_documents.reports.changes import counts, word_count
from redraft_documents.reports.wording import changed_paragraphs
from redraft_documents.text import decode

DEFAULT_RULES = Path(__file__).with_name("feedback.toml")

# A sentence that grows by this many words has gained a clause, not just another wording.
_CLAUSE_WORDS = 4
_MOST_QUOTES = 2


def _adds(revision: Revision, purpose: str) -> bool:
    growth = word_count(revision.new) - word_count(revision.old)
    return revision.purpose == purpose and (revision.operation == "add" or growth >= _CLAUSE_WORDS)


def _seems(revision: Revision, verdict: Verdict) -> bool:
    return revision.desirability is not None and revision.desirability.label == verdict


KINDS: dict[str, Callable[[Revision], bool]] = {
    "change": lambda r: True,
    "content": lambda r: r.category == "content",
    "surface": lambda r: r.category == "surface",
    "added": lambda r: r.operation == "add",
    "deleted": lambda r: r.operation == "delete",
    "changed": lambda r: r.operation == "modify",
    "moved": lambda r: r.operation == "move",
    # A new or lost break counts too, though it is no revision.
    "paragraphs_changed": lambda r: r.operation == "move" and len(r.new) > 1,
    "written": lambda r: r.operation != "delete",
    "claim_changed": lambda r: r.purpose == "claim" and r.operation != "delete",
    "support_changed": lambda r: bool(r.purpose and FIVE[r.purpose] in ("reasoning", "evidence")),
    "evidence_added": lambda r: _adds(r, "evidence"),
    "reasoning_added": lambda r: _adds(r, "reasoning"),
    "rebuttal_added": lambda r: _adds(r, "rebuttal"),
    "linking_reasoning_added": lambda r: _adds(r, "reasoning") and _seems(r, "desirable"),
    "loose_reasoning_added": lambda r: _adds(r, "reasoning") and _seems(r, "undesirable"),
    "linking_reasoning_deleted": lambda r: r.operation == "delete" and _seems(r, "desirable"),
}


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
    for rule in rules:
        if unknown := {*rule.some, *rule.none, rule.quote or "change"} - KINDS.keys():
            raise InputError(
                "bad_rules",
                f"Rule {rule.name!r} in {path} names an unknown kind of change, "
                f"{min(unknown)!r}. The kinds are: {', '.join(KINDS)}.",
            )
    return rules


def feedback(result: Result, rules: Sequence[Rule]) -> Feedback:
    """Of a result that is already `corrected`."""
    # Surest first, since those are the ones to quote.
    changes = sorted(filter(counts, result.revisions), key=lambda each: -(each.confidence or 0))

    def made(kind: str) -> bool:
        if kind in ("change", "paragraphs_changed") and changed_paragraphs(result.summary):
            return True
        return any(map(KINDS[kind], changes))

    notes = [
        Note(rule, list(filter(KINDS[rule.quote], changes))[:_MOST_QUOTES] if rule.quote else [])
        for rule in rules
        if all(map(made, rule.some)) and not any(map(made, rule.none))
    ]
    hers = {each.rule: each.text for each in result.review.remarks} if result.review else {}
    found = Feedback([], [], [], [])
    for note in notes:
        words = hers.get(note.rule.name)
        if words is None:
            homes = {
                "student": found.for_student,
                "teacher": found.suggestions,
                "alert": found.alerts,
            }
            homes[note.rule.to].append(note)
        else:
            (found.for_student if words else found.removed).append(note._replace(own_words=words))
    return found
