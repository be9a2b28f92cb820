"""A roster's students as pairs of drafts, or as failures that say what is wrong."""

from collections import Counter
from collections.abc import Iterator
from itertools import groupby

import msgspec

from redraft_core.records import Failure, Notice, Pair
from redraft_documents.comments.steps import Draft, Step, steps
from redraft_documents.origin import Origin, bare_name
from redraft_documents.pairing.choice import TWICE
from redraft_documents.pairing.roster import Roster
from redraft_documents.pairing.shelf import Shelf
from redraft_documents.pairing.students import Student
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
        for step, found in _compared(student, roster.shelf):
            pair_id, origin = f"{prefix}-{step[0] + 1}-{step[1] + 1}", _origin(student, *step)
            if isinstance(found, Notice):
                yield Failure(pair_id, found, student.student_id, msgspec.to_builtins(origin))
            else:
                origin.file_warnings += found.warnings
                metadata = msgspec.to_builtins(origin)
                yield Pair(
                    pair_id, found.old, found.new, student.student_id, metadata, found.comments
                )


def _compared(student: Student, shelf: Shelf) -> Iterator[tuple[tuple[int, int], Step | Notice]]:
    """Each of the student's steps, or why it cannot be compared."""
    indexes = {index for step in student.steps for index in step}
    read = {index: _read_draft(student, index, shelf) for index in indexes}
    drafts = {
        index: Draft(document, _marked(student, index, shelf))
        for index, document in read.items()
        if isinstance(document, Document)
    }

    def problem(step: tuple[int, int]) -> Notice | None:
        if problems := [each for each in map(read.get, step) if isinstance(each, Notice)]:
            return Notice(problems[0].code, " ".join(dict.fromkeys(p.message for p in problems)))
        return _QUESTIONED if student.links.get(step[1]) == "questioned" else None

    for error, group in groupby(student.steps, problem):
        run = list(group)
        if error:
            yield from ((step, error) for step in run)
        else:
            chain = [drafts[run[0][0]], *(drafts[later] for _, later in run)]
            has_sequel = run[-1] != student.steps[-1]
            yield from zip(run, steps(chain, bare_name(student.name), has_sequel), strict=True)


def _marked(student: Student, index: int, shelf: Shelf) -> list[Document]:
    """Of an essay that is there twice, the file that was set aside may be the one with comments."""
    twins = [shelf.read(entry) for entry, why in student.drafts[index].set_aside if why == TWICE]
    given = [shelf.read(entry) for draft, entry in student.marked if draft == index]
    return [
        *(each for each in twins if isinstance(each, Document) and each.comments),
        *(each for each in given if isinstance(each, Document)),
    ]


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
        section=student.section,
        drafts=[earlier + 1, later + 1],
        old_files=[entry.name for entry in old.candidates],
        new_files=[entry.name for entry in new.candidates],
        set_aside=[
            name for draft in student.drafts[earlier : later + 1] for name in draft.left_out()
        ],
        matched_by_text=bool(by_text),
        file_warnings=warnings,
    )
