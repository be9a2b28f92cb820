"""A roster's students as pairs of drafts, or as failures that say what is wrong."""

from collections import Counter
from collections.abc import Iterator

import msgspec

from redraft_core.records import Failure, Notice, Pair
from redraft_documents.origin import Origin
from redraft_documents.pairing.roster import Roster
from redraft_documents.pairing.shelf import Shelf
from redraft_documents.pairing.students import Student
from redraft_documents.readers import reconciled
from redraft_documents.readers.document import Document

_ADVICE = "Correct the pairing to say which file is whose."
# No message names a classmate, whose name would outlive her erasure there.
_QUESTIONED = Notice(
    "ambiguous_student",
    "These two files have one student's name, but their texts are unalike and seem to belong "
    f"with other files. Check that they are the right ones. {_ADVICE}",
)
_BY_TEXT = {
    "text": Notice("matched_by_text", "These drafts were matched by text, not by their names."),
    "overruled": Notice(
        "matched_by_text",
        "These drafts were matched by text, against their files' names. Check whose they are.",
    ),
}


def roster_pairs(roster: Roster) -> Iterator[Pair | Failure]:
    """Reads one student's files at a time."""
    holders = Counter(student.user_id for student in roster.students)
    for student in roster.students:
        # A pair's id outlives its erasure, and any user id but a number may spell a name.
        is_own_number = student.user_id.isdecimal() and holders[student.user_id] == 1
        prefix = student.user_id if is_own_number else student.opaque_id
        for step in student.steps:
            yield _pair(f"{prefix}-{step[0] + 1}-{step[1] + 1}", student, step, roster.shelf)


def _pair(pair_id: str, student: Student, step: tuple[int, int], shelf: Shelf) -> Pair | Failure:
    old, new = (_read_draft(student, index, shelf) for index in step)
    origin = _origin(student, *step)
    if isinstance(old, Notice) or isinstance(new, Notice):
        problems = [draft for draft in (old, new) if isinstance(draft, Notice)]
    elif student.links.get(step[1]) == "questioned":
        problems = [_QUESTIONED]
    else:
        old, new = reconciled(old, new)
        origin.file_warnings += old.warnings + new.warnings
        return Pair(pair_id, old.text, new.text, student.student_id, msgspec.to_builtins(origin))
    message = " ".join(dict.fromkeys(problem.message for problem in problems))
    error = Notice(problems[0].code, message)
    return Failure(pair_id, error, student.student_id, msgspec.to_builtins(origin))


def _read_draft(student: Student, index: int, shelf: Shelf) -> Document | Notice:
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
    found = shelf.read(candidates[0])
    return Notice(found.code, f"{draft}: {found.message}") if isinstance(found, Notice) else found


def _origin(student: Student, earlier: int, later: int) -> Origin:
    old, new = student.drafts[earlier], student.drafts[later]
    by_text = _BY_TEXT.get(student.links.get(later, "name"))
    warnings = [by_text] if by_text else []
    if later > earlier + 1:
        gap = f"Drafts {earlier + 1} and {later + 1} are compared, as none was found between them."
        warnings.append(Notice("skipped_draft", gap))
    return Origin(
        student=student.name,
        lms_id=student.lms_id,
        drafts=[earlier + 1, later + 1],
        old_files=[entry.name for entry in old.candidates],
        new_files=[entry.name for entry in new.candidates],
        set_aside=[
            name for draft in student.drafts[earlier : later + 1] for name in draft.left_out()
        ],
        matched_by_text=bool(by_text),
        file_warnings=warnings,
    )
