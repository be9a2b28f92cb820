"""Which of a student's attempts are her drafts."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from redraft_core.records import Notice
from redraft_documents.readers.document import Document
from redraft_lms.hand_ins import Files, HandIn, read_attempts
from redraft_lms.work import Assignment, Attempt, Work


@dataclass
class Slot:
    """One draft of one student, whether or not she handed it in."""

    assignment: Assignment
    number: int
    essay: Document | Notice
    hand_in: HandIn | None = None
    # Attempts and drafts that were passed over on the way to this one.
    set_aside: list[str] = field(default_factory=list)
    warnings: list[Notice] = field(default_factory=list)


def attempts_as_drafts(assignment: Assignment, work: Work, files: Files) -> list[Slot]:
    """Each attempt is a draft, but for mistakes that the student put right by handing in again."""
    hand_ins = read_attempts(work.attempts, files)
    slots: list[Slot] = []
    passed_over: list[str] = []
    warnings: list[Notice] = []
    for place, hand_in in enumerate(hand_ins):
        later, called = hand_ins[place + 1 :], f"attempt {hand_in.attempt.number}"
        can_spare = bool(later) and len(slots) + len(later) >= 2
        if can_spare and _is_repeated(hand_in, later[0]):
            passed_over.append(f"{called} (handed in twice)")
        elif can_spare and isinstance(problem := hand_in.essay, Notice) and _is_mistake(problem):
            passed_over.append(f"{called} (unreadable)")
            warnings.append(Notice("skipped_draft", f"Passed over {called}. {problem.message}"))
        else:
            number = len(slots) + 1
            slots.append(Slot(assignment, number, hand_in.essay, hand_in, passed_over, warnings))
            passed_over, warnings = [], []
    missing = _missing(assignment, work, "No later attempt" if slots else "Nothing")
    return slots + [Slot(assignment, number, missing) for number in range(len(slots) + 1, 3)]


def assignments_as_drafts(works: Sequence[tuple[Assignment, Work]], files: Files) -> list[Slot]:
    """Each assignment is a draft. A student who skipped one between is compared across the gap."""
    chosen = {
        number: work.attempts[-1] if number == len(works) else _read_by_teacher(work.attempts)
        for number, (_, work) in enumerate(works, 1)
        if work.attempts
    }
    hand_ins = dict(zip(chosen, read_attempts(list(chosen.values()), files), strict=True))
    slots: list[Slot] = []
    for number, (assignment, work) in enumerate(works, 1):
        if hand_in := hand_ins.get(number):
            others = (each.number for each in work.attempts if each is not hand_in.attempt)
            set_aside = [
                f"attempt {each} at {assignment.name} (another is used)" for each in others
            ]
            slots.append(Slot(assignment, number, hand_in.essay, hand_in, set_aside))
        elif number in (1, len(works)) or work.problem:
            slots.append(Slot(assignment, number, _missing(assignment, work, "Nothing")))
        else:
            continue
        if number > 1 and (before := slots[-2].number) < number - 1:
            gap = f"Drafts {before} and {number} are compared, as none was found between them."
            slots[-1].warnings.append(Notice("skipped_draft", gap))
    return slots


def _is_repeated(hand_in: HandIn, later: HandIn) -> bool:
    """The same essay again is a draft only where she had been told something in between."""
    one, other = hand_in.essay, later.essay
    return (
        isinstance(one, Document)
        and isinstance(other, Document)
        and one.text == other.text
        and not (hand_in.attempt.remarks or hand_in.attempt.slips)
    )


def _is_mistake(problem: Notice) -> bool:
    """These two may hide a real draft, which the teacher can still get."""
    return problem.code not in ("download_failed", "ambiguous_file")


def _read_by_teacher(attempts: Sequence[Attempt]) -> Attempt:
    """Her comments are on the last attempt that has any, so the revising starts there."""
    return next((each for each in reversed(attempts) if each.remarks), attempts[-1])


def _missing(assignment: Assignment, work: Work, what: str) -> Notice:
    unsent = " The student has saved a draft without submitting it." * work.has_unsent_draft
    return work.problem or Notice(
        "missing_draft", f"{what} was handed in for “{assignment.name}”.{unsent}"
    )
