// What each of the teacher's corrections does to a step. None changes the step that it is given.

const SUREST_FIRST = ["mapping", "lms", "file", "nothing"];

export const uncorrected = (drafts, comments) => ({ drafts, comments, rows: [], removed: drafts.map(() => []) });

export const filesOfDraft = (preview, index) => preview.files.filter(({ draft }) => draft === index + 1);

export const isSetAside = (student, name) => student.set_aside.some((said) => said.startsWith(`${name} (`));

export const withFiles = (step, index, files) => ({ ...step, drafts: step.drafts.with(index, [...step.drafts[index], ...files]) });

export const withComments = (step, files) => ({ ...step, comments: [...(step.comments ?? []), ...files] });

// `names` has a list for each draft.
function released(step, names) {
  const rows = step.rows.map(({ student, files }) => ({
    student,
    files: files.map((name, index) => (names[index].includes(name) ? "" : name)),
  }));
  return {
    ...step,
    rows: rows.filter(({ files }) => files.some(Boolean)),
    removed: step.removed.map((own, index) => own.filter((name) => !names[index].includes(name))),
  };
}

export function assigned(step, student, name, files) {
  const rest = released(step, files.map((file, index) => [file, ...student.files[index]]));
  return { ...rest, rows: [...rest.rows, { student: name, files }] };
}

// Her set-aside files go too, or one of them would take the removed one's place.
export function withoutStudent(step, preview, student) {
  const names = student.files.map((own, index) => {
    const inUse = new Set(preview.students.flatMap(({ files }) => files[index]));
    const unused = filesOfDraft(preview, index).filter(({ name }) => !inUse.has(name));
    return [...own, ...unused.map(({ name }) => name).filter((name) => isSetAside(student, name))];
  });
  const rest = released(step, names);
  return { ...rest, removed: rest.removed.map((own, index) => [...own, ...names[index]]) };
}

export const putBack = (step, at, name) => released(step, step.drafts.map((_, index) => (index === at ? [name] : [])));

// Where the chosen files join two rows into one, the row with the surer name gives it.
export function nameFor(preview, student, files) {
  const isTakenWhole = (other) => other.files.every((own, index) => own.every((name) => name === files[index]));
  const firstDraft = (other) => other.files.findIndex((own) => own.length);
  const sureness = (other) => SUREST_FIRST.indexOf(other.named_by);
  const joined = preview.students.filter((other) => other === student || isTakenWhole(other));
  return joined.toSorted((a, b) => sureness(a) - sureness(b) || firstDraft(a) - firstDraft(b))[0].student;
}
