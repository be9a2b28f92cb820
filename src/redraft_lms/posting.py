"""Which slips may be posted, and posting each of them once."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from time import sleep
from typing import NamedTuple

from redraft_core.errors import InputError, SetupError
from redraft_core.records import Outcome, Result
from redraft_documents.origin import Origin, is_erased
from redraft_lms.addresses import Address
from redraft_lms.connection import Fault
from redraft_lms.work import Assignment, Stamp, Work, marked_as_slip

# The pauses before each look for a comment whose request went unanswered.
_LOOKS_SECONDS = (2, 10, 30)


class Slip(NamedTuple):
    student: str
    stamp: Stamp
    text: str
    is_reviewed: bool


@dataclass
class Plan:
    notes: list[str]
    slips: list[Slip] = field(default_factory=list)
    posted_before: list[str] = field(default_factory=list)
    # Students for whom there is nothing to post, each with the reason.
    without: list[tuple[str, str]] = field(default_factory=list)
    # Students whose slip needs something of the teacher first, each with the reason.
    held: list[tuple[str, str]] = field(default_factory=list)


def last_steps(
    address: Address, outcomes: Sequence[Outcome], only: Sequence[str] = ()
) -> dict[int, Outcome]:
    """By position, each student's pair that ends with her latest attempt at the assignment.

    `only` names students, or gives their ids.
    """
    last: dict[str, tuple[int, float, int]] = {}
    sources = set()
    for position, outcome in enumerate(outcomes):
        stamp, student = Stamp.of(outcome), outcome.student_id
        sources |= {stamp.assignment} if stamp else set()
        if is_erased(outcome) or not student or (stamp and stamp.assignment != str(address)):
            continue
        if stamp and stamp.user != student:
            raise InputError("bad_results", f"The result {outcome.id} names two students.")
        rank = (stamp.attempt, stamp.handed_in.timestamp(), position) if stamp else (0, 0, position)
        last[student] = max(last.get(student, rank), rank)
    if str(address) not in sources:
        whose = f"are of {' and '.join(sorted(sources))}" if sources else "name no assignment"
        raise InputError(
            "other_assignment",
            f"These results {whose}. Only what `redraft lms fetch` gave for {address} "
            "can be posted there.",
        )
    steps = {position: outcomes[position] for *_, position in last.values()}
    return dict(_called(steps, name) for name in only) if only else steps


def plan_posting(
    assignment: Assignment, steps: dict[int, Outcome], text_of: Callable[[int], str]
) -> Plan:
    """Changes nothing. `text_of` words the slip of the step at a position."""
    plan = Plan(assignment.check_posting())
    works = {student.id: work for student, work in assignment.work()}
    for position, outcome in steps.items():
        name, stamp = Origin.of(outcome).student, Stamp.of(outcome)
        work = works.get(outcome.student_id or "")
        if not (stamp and isinstance(outcome, Result)):
            plan.without.append((name, "the last two drafts were not compared"))
        elif work is None:
            plan.without.append((name, "no longer has this assignment"))
        elif work.attempts and work.attempts[-1].slips:
            plan.posted_before.append(name)
        elif reason := _reason_to_hold(stamp, work):
            plan.held.append((name, reason))
        else:
            text = marked_as_slip(text_of(position), stamp.attempt)
            plan.slips.append(Slip(name, stamp, text, bool(outcome.review)))
    return plan


def post_slips(assignment: Assignment, slips: Sequence[Slip]) -> Iterator[tuple[Slip, str]]:
    """Each slip with why it was not posted; empty where the LMS was seen to have it."""
    for slip in slips:
        try:
            yield slip, _post(assignment, slip)
        except InputError as error:
            yield slip, error.message


def _post(assignment: Assignment, slip: Slip) -> str:
    student, attempt = slip.stamp.user, slip.stamp.attempt
    before = assignment.standing(student, attempt)
    if before.slips:
        # Two runs would soon be at the same student, where neither could see the other's post.
        raise _other_run(f"{slip.student} has had a slip since the preview")
    if before.obstacle:
        return before.obstacle
    fault = None
    try:
        assignment.comment(student, attempt, slip.text)
    except Fault as error:
        fault = error
    # It is never sent again: a request that timed out may yet be carried out.
    for pause in _LOOKS_SECONDS if fault else (0,):
        sleep(pause)
        if (slips := assignment.standing(student, attempt).slips) > 1:
            raise _other_run(f"{slip.student} has two slips, of which you should delete one")
        if slips:
            return ""
    raise SetupError(
        "slip_unconfirmed",
        f"{fault or ''} The slip for {slip.student} was sent and does not show yet. Wait a few "
        "minutes and run this again: it posts only the slips that are missing.".strip(),
    )


def _other_run(sign: str) -> SetupError:
    return SetupError(
        "posting_elsewhere",
        f"{sign}. Someone else is posting these slips, so this run has stopped. "
        "When theirs has ended, run this again for any that are missing.",
    )


def _called(steps: dict[int, Outcome], name: str) -> tuple[int, Outcome]:
    found = [
        (position, outcome)
        for position, outcome in steps.items()
        if name.strip().casefold() in (outcome.student_id, Origin.of(outcome).student.casefold())
    ]
    if len(found) != 1:
        raise InputError(
            "unknown_student", f"“{name}” is not one student's name or id, as the preview has them."
        )
    return found[0]


def _reason_to_hold(stamp: Stamp, work: Work) -> str:
    if work.problem:
        return work.problem.message
    latest = [(each.number, each.handed_in) for each in work.attempts[-1:]]
    if latest != [(stamp.attempt, stamp.handed_in)]:
        return "the submission has changed since it was fetched; fetch again"
    return work.obstacle
