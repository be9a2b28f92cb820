"""The words that every report uses for a change. None of them may read as a grade."""

from typing import Literal

from redraft_core.purposes import Purpose
from redraft_core.records import Failure, Operation, Outcome, Passage, Revision, Subject, Summary
from redraft_core.summary import changed_paragraphs
from redraft_documents.origin import failure_status

Status = Literal["unchanged", "polished", "revised"]

# Below this a purpose is likelier wrong than right.
DOUBTFUL_BELOW = 0.5

PURPOSE_NAMES: dict[Purpose, str] = {
    "claim": "Claim",
    "reasoning": "Reasoning",
    "rebuttal": "Rebuttal",
    "evidence": "Evidence",
    "general": "General content",
    "precision": "Precision",
    "word_usage": "Word choice",
    "conventions": "Spelling and grammar",
    "organization": "Organization",
}
OPERATION_NAMES: dict[Operation, str] = {
    "nochange": "Unchanged",
    "add": "Added",
    "delete": "Removed",
    "modify": "Changed",
    "move": "Moved",
}
PASSAGE_NAMES: dict[Passage, str] = {
    "unchanged": "Unchanged",
    "reworded": "Reworded",
    "extended": "Extended",
    "cut": "Cut",
}
# Each completes "changes to …".
SUBJECT_NAMES: dict[Subject, str] = {
    "thesis": "the thesis",
    "claim": "claims",
    "evidence": "evidence",
    "reasoning": "reasoning",
    "other_side": "the other side",
    "citation": "citations",
    "introduction": "the first paragraph",
    "conclusion": "the last paragraph",
    "title": "the title",
    "organization": "organization",
    "detail": "detail",
    "wording": "wording",
    "conventions": "spelling and grammar",
    "cutting": "length",
}
# By verdict, and by whether the sentence was removed: a deletion's verdict is on what went.
_HINTS = {
    ("desirable", False): "This may help link evidence to a claim.",
    ("undesirable", False): "The link to a claim may not be clear yet.",
    ("desirable", True): "The removed sentence may have linked evidence to a claim.",
    ("undesirable", True): "The removed sentence may not have been tied to a claim.",
}
# A warning's or an error's own message is for the teacher, and may name a classmate's file.
_MISREAD = "Part of a draft could not be read exactly, so a change may be missed or shown wrongly."
_CAUTIONS = {
    **dict.fromkeys(("lost_letters", "printed_markup", "pdf_columns"), _MISREAD),
    "not_english": "Redraft can tell the purpose of a change only in English.",
}
_NOT_COMPARED = {"missing": "A draft was not found.", "unreadable": "A draft could not be read."}


def cautions(outcome: Outcome) -> list[str]:
    """All that a student is told of warnings and errors."""
    if isinstance(outcome, Failure):
        cause = _NOT_COMPARED.get(failure_status(outcome), "")
        return [f"These drafts were not compared. {cause}".strip()]
    codes = (warning.code for warning in outcome.warnings)
    return list(dict.fromkeys(_CAUTIONS[code] for code in codes if code in _CAUTIONS))


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def is_doubtful(revision: Revision) -> bool:
    return revision.confidence is not None and revision.confidence < DOUBTFUL_BELOW


def purpose_label(revision: Revision) -> str:
    name = PURPOSE_NAMES[revision.purpose] if revision.purpose else ""
    return f"Maybe {name.lower()}" if name and is_doubtful(revision) else name


def operation_label(revision: Revision) -> str:
    old, new = len(revision.old), len(revision.new)
    if revision.operation == "modify" and old != new:
        return "Split" if new > old else "Merged"
    return OPERATION_NAMES[revision.operation]


def reasoning_hint(revision: Revision) -> str:
    verdict = revision.desirability.label if revision.desirability else ""
    return _HINTS.get((verdict, revision.operation == "delete"), "")


def status(summary: Summary) -> Status:
    if summary.categories["content"]:
        return "revised"
    return "polished" if summary.changes or changed_paragraphs(summary) else "unchanged"


def headline(summary: Summary) -> str:
    said = []
    if summary.changes:
        said.append(
            f"{counted(summary.changes, 'change')}: {summary.categories['content']} to content, "
            f"{summary.categories['surface']} to surface."
        )
    if breaks := summary.paragraph_breaks:
        for count, what in ((breaks.added, "added"), (breaks.removed, "removed")):
            if count:
                said.append(f"{counted(count, 'paragraph break')} {what}.")
    return " ".join(said) or "No changes in the body of the essay."
