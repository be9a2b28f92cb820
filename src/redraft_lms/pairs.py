"""A class's work as pairs of drafts, or as failures that say what is wrong."""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from itertools import groupby, pairwise
from typing import Any, cast

import msgspec

from redraft_core.records import Failure, Notice, Pair
from redraft_documents.comments.steps import Draft, Step, steps
from redraft_documents.names import name_words
from redraft_documents.origin import Origin, bare_name
from redraft_documents.readers.document import Document
from redraft_lms.downloads import Downloads
from redraft_lms.drafts import Slot, assignments_as_drafts, attempts_as_drafts
from redraft_lms.feedback import with_feedback
from redraft_lms.hand_ins import Files
from redraft_lms.work import Assignment, Stamp, Student, Work


def class_pairs(
    assignments: Sequence[Assignment],
    downloads: Downloads,
    ignored: Sequence[str] = (),
    progress: Callable[[int, int], object] = lambda done, total: None,
) -> list[Pair | Failure]:
    """Student by student, in the order of the class list. Files named as `ignored` are left out."""
    listed = sum(len(assignment.students) for assignment in assignments)
    works: dict[Student, dict[int, Work]] = {}
    students: dict[str, Student] = {}
    done = 0
    for index, assignment in enumerate(assignments):
        for student, work in assignment.work():
            works.setdefault(students.setdefault(student.id, student), {})[index] = work
            progress(done := done + 1, listed + len(assignments[-1].students))
    names = list({frozenset(name_words(each.name)) for each in works} - {frozenset()})
    pairs: list[Pair | Failure] = []
    for place, (student, name) in enumerate(_class_list(list(works)), 1):
        files = Files(downloads, student, names, ignored)
        own = [(each, works[student].get(at, Work())) for at, each in enumerate(assignments)]
        slots = assignments_as_drafts(own, files) if own[1:] else attempts_as_drafts(*own[0], files)
        pairs += _student_pairs(student._replace(name=name), slots, files)
        progress(done + place, done + len(works))
    return pairs


def _class_list(students: list[Student]) -> Iterator[tuple[Student, str]]:
    """Each with a name of her own: namesakes are numbered."""
    holders, seen = Counter(each.name for each in students), Counter[str]()
    for student in sorted(students, key=lambda each: (each.sortable_name.casefold(), int(each.id))):
        seen[name := student.name] += 1
        yield student, f"{name} #{seen[name]}" if holders[name] > 1 else name


def _student_pairs(student: Student, slots: list[Slot], files: Files) -> Iterator[Pair | Failure]:
    compared: dict[int, Step] = {}
    for is_read, run in groupby(slots, lambda slot: isinstance(slot.essay, Document)):
        compared |= _steps(student, list(run), slots[-1], files) if is_read else {}
    for old, new in pairwise(slots):
        pair_id, step = f"{student.id}-{old.number}-{new.number}", compared.get(old.number)
        metadata = _metadata(student, old, new, step.warnings if step else [])
        if step:
            yield Pair(pair_id, step.old, step.new, student.id, metadata, step.comments)
        else:
            yield Failure(pair_id, _problem(old, new), student.id, metadata)


def _steps(student: Student, run: list[Slot], last: Slot, files: Files) -> dict[int, Step]:
    """For drafts in a row that were all read: each step, by the number of its earlier draft."""
    drafts, warnings = [], []
    for old, new in pairwise(run):
        assert old.hand_in and new.hand_in
        attempt, answered = old.hand_in.attempt, new.hand_in.attempt.handed_in
        draft, said = with_feedback(cast(Document, old.essay), attempt, answered, files)
        drafts.append(draft)
        warnings.append(said)
    drafts.append(Draft(cast(Document, run[-1].essay)))
    found = steps(drafts, bare_name(student.name), has_sequel=run[-1] is not last)
    return {
        slot.number: step._replace(warnings=step.warnings + said)
        for slot, step, said in zip(run, found, warnings, strict=False)
    }


def _problem(old: Slot, new: Slot) -> Notice:
    problems = {each.essay.message: each for each in (new, old) if isinstance(each.essay, Notice)}
    slots = sorted(problems.values(), key=lambda slot: slot.number)
    message = " ".join(f"Draft {each.number}: {cast(Notice, each.essay).message}" for each in slots)
    return Notice(cast(Notice, slots[0].essay).code, message)


def _metadata(student: Student, old: Slot, new: Slot, warnings: list[Notice]) -> dict[str, Any]:
    def names(slot: Slot) -> list[str]:
        return [entry.name for entry in slot.hand_in.choice.candidates] if slot.hand_in else []

    # What was passed over on the way to a draft is told once, with the pair that reaches it.
    reached = [old, new] if old.number == 1 else [new]
    origin = Origin(
        student=student.name,
        lms_id=student.id,
        section=student.section,
        drafts=[old.number, new.number],
        old_files=names(old),
        new_files=names(new),
        set_aside=[
            *(each for slot in reached for each in slot.set_aside),
            *(each for s in (old, new) if s.hand_in for each in s.hand_in.choice.left_out()),
        ],
        file_warnings=[*(each for slot in reached for each in slot.warnings), *warnings],
    )
    metadata = msgspec.to_builtins(origin)
    if new.hand_in:
        attempt = new.hand_in.attempt
        stamp = Stamp(str(new.assignment.address), student.id, attempt.number, attempt.handed_in)
        metadata["lms"] = msgspec.to_builtins(stamp)
    return metadata
