"""A roster's students as pairs of consecutive drafts, or as failures that say what is wrong."""

from collections import Counter
from collections.abc import Iterator
from itertools import pairwise

import msgspec

from redraft_core.errors import InputError
from redraft_core.records import Failure, Notice, Pair
from redraft_documents.origin import Origin
from redraft_documents.pairing.choice import read_entry
from redraft_documents.pairing.roster import Roster, Student

_ADVICE = "Say which file is whose: in a mapping file, or on the web page."


def roster_pairs(roster: Roster) -> Iterator[Pair | Failure]:
    """Reads one student's files at a time."""
    holders = Counter(student.user_id for student in roster.students)
    for student in roster.students:
        # A pair's id outlives its erasure, and any user id but a number may spell a name.
        is_own_number = student.user_id.isdecimal() and holders[student.user_id] == 1
        prefix = student.user_id if is_own_number else student.opaque_id
        drafts = [_read_draft(student, index) for index in range(len(student.drafts))]
        for number, (old, new) in enumerate(pairwise(drafts), 1):
            pair_id = f"{prefix}-{number}-{number + 1}"
            metadata = msgspec.to_builtins(_origin(student, number))
            if isinstance(old, str) and isinstance(new, str):
                yield Pair(pair_id, old, new, student.student_id, metadata)
                continue
            problems = [draft for draft in (old, new) if isinstance(draft, Notice)]
            message = " ".join(dict.fromkeys(problem.message for problem in problems))
            yield Failure(pair_id, Notice(problems[0].code, message), student.student_id, metadata)


def _read_draft(student: Student, index: int) -> str | Notice:
    candidates = student.drafts[index].candidates
    draft = f"Draft {index + 1}"
    if student.doubt:
        return Notice("ambiguous_student", f"{student.doubt} {_ADVICE}")
    if not candidates:
        return Notice("missing_draft", f"{draft}: no file from {student.name} was found.")
    if len(candidates) > 1:
        names = "; ".join(entry.name for entry in candidates)
        return Notice(
            "ambiguous_file", f"{draft}: any of these could be the essay: {names}. {_ADVICE}"
        )
    try:
        return read_entry(candidates[0])
    except InputError as error:
        return Notice(error.code, f"{draft}: {error.message}")


def _origin(student: Student, number: int) -> Origin:
    old, new = student.drafts[number - 1 : number + 1]
    return Origin(
        student=student.name,
        lms_id=student.lms_id,
        drafts=[number, number + 1],
        old_files=[entry.name for entry in old.candidates],
        new_files=[entry.name for entry in new.candidates],
        set_aside=old.left_out() + new.left_out(),
    )
