// The pairing being checked: each step that the teacher has taken, and the server's preview of the
// present one. The report is made from the very form that gave that preview.

import { json } from "./api.js";
import { emptyVault, fetchKept, keep, randomId } from "./vault.js";

const STORED = "redraft-pairing";
const MOST_STEPS = 100;

// A step has `drafts`, each a list of { id, name }; `comments`, a list of the same; `rows`, each
// { student, files } with a name or "" for each draft; `removed`, a list of names for each draft; a
// `label`; and an idempotency `key`.
const fresh = () => ({ title: "", steps: [], at: -1 });
let work = JSON.parse(sessionStorage.getItem(STORED)) ?? fresh();
let preview = null;
let isAllKept = true;
const contents = new Map();

export const present = () => ({
  step: work.steps[work.at],
  next: work.steps[work.at + 1],
  canUndo: work.at > 0,
  title: work.title,
  preview,
});

function remember() {
  try {
    sessionStorage.setItem(STORED, JSON.stringify(work));
  } catch {
    sessionStorage.removeItem(STORED);
    isAllKept = false;
  }
}

export function setTitle(title) {
  work.title = title;
  remember();
}

// Takes a copy, so that nothing changes if the file is later edited or moved.
export async function hold(file) {
  const bytes = await file.arrayBuffer().catch(() => {
    throw new Error(`${file.name} cannot be read. If it is a folder, choose the files in it, or zip it.`);
  });
  const id = randomId();
  contents.set(id, new Blob([bytes]));
  if (!(await keep(id, bytes))) isAllKept = false;
  return { id, name: file.name };
}

async function contentOf({ id }) {
  if (!contents.has(id)) {
    const bytes = await fetchKept(id);
    if (!bytes) throw Object.assign(new Error("This browser did not keep the files. Choose them again."), { code: "files_lost" });
    contents.set(id, new Blob([bytes]));
  }
  return contents.get(id);
}

function mappingOf({ drafts, rows, removed }) {
  const only = (name, at) => drafts.map((_, index) => (index === at ? name : ""));
  const table = [
    ["student", ...drafts.map((_, index) => `draft${index + 1}`), "status"],
    ...rows.map(({ student, files }) => [student, ...files, ""]),
    ...removed.flatMap((names, index) => names.map((name) => ["", ...only(name, index), "removed"])),
  ];
  const lines = table.map((row) => row.map((cell) => `"${cell.replaceAll('"', '""')}"`).join(","));
  return table.length > 1 && new Blob([`\ufeff${lines.join("\n")}`]);
}

async function formOf(step) {
  const body = new FormData();
  for (const [index, files] of step.drafts.entries()) {
    for (const file of files) body.append(`draft${index + 1}`, await contentOf(file), file.name);
  }
  for (const file of step.comments ?? []) body.append("comments", await contentOf(file), file.name);
  const mapping = mappingOf(step);
  if (mapping) body.append("mapping", mapping, "your choices.csv");
  return body;
}

export const previewOf = async (step) => json("uploads/preview", { method: "POST", body: await formOf(step) });

// Nothing changes unless the server has shown what the step gives.
async function standAt(steps, at) {
  const before = work;
  const shown = await previewOf(steps[at]);
  if (work !== before) throw new Error("The pairing changed meanwhile, so this step was not taken.");
  [work, preview] = [{ title: work.title, steps, at }, shown];
  remember();
}

export function take(step, label) {
  const steps = [...work.steps.slice(0, work.at + 1), { ...step, label, key: randomId() }].slice(-MOST_STEPS);
  return standAt(steps, steps.length - 1);
}

export const move = (by) => standAt(work.steps, work.at + by);

export async function discard() {
  [work, preview, isAllKept] = [fresh(), null, true];
  contents.clear();
  sessionStorage.removeItem(STORED);
  await emptyVault();
}

// Sent again with the same key, a submission whose reply was lost is not stored twice.
export async function submit() {
  const { step, title } = present();
  const request = { method: "POST", headers: { "Idempotency-Key": step.key }, body: await formOf(step) };
  const batch = await json(`uploads?${new URLSearchParams({ title: title.trim() })}`, request).catch((error) => {
    if (error.code !== "idempotency_key_reused") throw error;
    throw new Error("This report was already made, under the name that you first gave. It is in “Your reports”.");
  });
  await discard();
  return batch;
}

addEventListener("beforeunload", (event) => {
  if (!isAllKept && work.at > 0 && !document.documentElement.hidden) event.preventDefault();
});
