// The dialog in which the teacher names one student and chooses her file for each draft.

import { assigned, filesOfDraft, isSetAside, nameFor, withFiles } from "./corrections.js";
import { hold, present, previewOf, take } from "./steps.js";
import { $, ask, counted, element, guarded } from "./view.js";

const FEW_FILES = 6;

export function describeFile({ name, opening, words, problem }, note) {
  const folders = name.slice(0, name.lastIndexOf("/") + 1);
  const facts = [problem ? "Cannot be read" : counted(words, "word"), note].filter(Boolean).join(" · ");
  return element(
    "span",
    { className: "document" },
    element("span", { className: "path", title: name }, element("span", { className: "quiet" }, folders), element("span", {}, name.slice(folders.length))),
    opening && element("q", {}, opening),
    element("span", { className: "quiet" }, facts),
  );
}

// The likeliest first: her own, then those that nobody has paired, and last her classmates'.
function ranked(preview, step, student, index) {
  const owners = new Map(preview.students.flatMap((each) => each.files[index].map((name) => [name, each])));
  const place = ({ name }) => {
    const owner = owners.get(name);
    if (owner === student) return [0, ""];
    if (owner) return owner.status === "paired" ? [6, `paired for ${owner.student}`] : [owner.status === "missing" ? 2 : 3, "not paired"];
    if (step.removed[index].includes(name)) return [5, "removed"];
    return [isSetAside(student, name) ? 1 : 4, "set aside"];
  };
  return filesOfDraft(preview, index)
    .map((file) => [...place(file), file])
    .toSorted(([a], [b]) => a - b);
}

const option = (index, value, checked, content) =>
  element("label", {}, element("input", { type: "radio", name: `draft${index}`, value, checked, required: true }), content);

function picker(editing, index) {
  const { student } = editing;
  const own = student.files[index];
  const files = ranked(editing.preview, editing.step, student, index);
  const options = files.map(([, note, file]) => option(index, file.name, own.length === 1 && own[0] === file.name, describeFile(file, note)));
  const list = element("div", { className: "options" }, option(index, "", !own.length, "No file"), ...options);
  const search = element("input", { type: "search", placeholder: "Find by name or first words", ariaLabel: `Find a file of draft ${index + 1}` });
  search.oninput = () => {
    const sought = search.value.trim().toLowerCase();
    for (const each of options) each.hidden = !each.control.checked && !each.textContent.toLowerCase().includes(sought);
  };
  search.onkeydown = (event) => event.key === "Enter" && event.preventDefault();
  const adding = fileButton("Use a file from this computer…", false, async (picked) => {
    const file = await added(editing, index, picked);
    const choice = option(index, file.name, false, describeFile(file, "added"));
    list.prepend(choice);
    choice.control.click();
    list.scrollTop = 0;
  });
  return element("fieldset", {}, element("legend", {}, `Draft ${index + 1}`), files.length > FEW_FILES && search, list, adding);
}

// The server says what the file is called among the others, and how it begins.
async function added(editing, index, picked) {
  const fields = $("#changing fieldset");
  fields.disabled = true;
  try {
    const step = withFiles(editing.step, index, picked);
    const preview = await previewOf(step);
    const file = filesOfDraft(preview, index).find(({ name }) => !editing.known[index].has(name));
    if (!file) throw new Error(`${picked[0].name} is not a document.`);
    editing.known[index].add(file.name);
    editing.added.push({ index, name: file.name });
    editing.step = step;
    return file;
  } finally {
    fields.disabled = false;
  }
}

export function fileButton(label, multiple, onPicked, takesZips = false) {
  const input = element("input", { type: "file", multiple });
  input.onchange = guarded(async () => {
    const files = [...input.files];
    input.value = "";
    const zip = files.find(({ name }) => name.toLowerCase().endsWith(".zip"));
    if (zip && !takesZips) throw new Error(`${zip.name} is a zip. Add the documents in it, or choose other files.`);
    if (files.length) await onPicked(await Promise.all(files.map(hold)));
  });
  return element("label", { className: "file-button" }, label, input);
}

// `onSaved` gets the files that the student then has, once the dialog has closed.
export function changeStudent(student, onSaved) {
  const { step, preview } = present();
  const known = step.drafts.map((_, index) => new Set(filesOfDraft(preview, index).map(({ name }) => name)));
  const editing = { student, step, preview, known, added: [] };
  const chosen = () => step.drafts.map((_, index) => $(`#pickers [name=draft${index}]:checked`)?.value ?? "");
  const name = $("#student");
  let isTyped = false;
  name.value = student.student;
  name.oninput = () => (isTyped = true);
  $("#pickers").replaceChildren(...step.drafts.map((_, index) => picker(editing, index)));
  $("#pickers").onchange = () => {
    if (!isTyped) name.value = nameFor(preview, student, chosen());
  };
  ask($("#changing"), async () => {
    const [files, called] = [chosen(), name.value.trim()];
    if (!called) throw new Error("Give the student a name.");
    if (!files.some(Boolean)) throw new Error("Choose at least one file. To leave this student out, use “Remove” in the list.");
    // A file that she added and then did not choose would otherwise become a student.
    const unused = editing.added.filter((file) => files[file.index] !== file.name);
    const removed = step.removed.map((own, index) => [...own, ...unused.filter((file) => file.index === index).map((file) => file.name)]);
    await take(assigned({ ...editing.step, removed }, student, called, files), `Changed ${called}.`);
    return () => onSaved(files);
  });
}
