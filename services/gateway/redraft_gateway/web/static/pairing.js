// Choosing files, checking how they pair, and correcting that.

import { json, newIdempotencyKey } from "./api.js";
import { $, counted, element, guarded, show } from "./view.js";

const MOST_DRAFTS = 9;
let drafts = [];
// The teacher's own choices, sent as a mapping file: a student and one file name for each draft.
let corrections = [];
let preview = null;
// One for each pairing that the teacher has checked, however often she sends it.
let idempotencyKey = null;

function addDrop() {
  const input = element("input", { type: "file", multiple: true });
  const hint = element("span");
  const number = $("#drops").children.length + 1;
  const drop = element("label", { className: "drop" }, `Draft ${number}`, hint, input);
  const describe = () => {
    const { files } = input;
    const chosen = files.length === 1 ? files[0].name : counted(files.length, "file");
    hint.textContent = files.length ? chosen : "Drop a zip here, or choose files";
    drop.classList.toggle("filled", files.length > 0);
  };
  input.addEventListener("change", describe);
  for (const type of ["dragenter", "dragleave", "drop"]) {
    input.addEventListener(type, () => drop.classList.toggle("over", type === "dragenter"));
  }
  describe();
  $("#drops").append(drop);
  $("#add-draft").hidden = number === MOST_DRAFTS;
}

function clearDrops() {
  $("#drops").replaceChildren();
  addDrop();
  addDrop();
}

function form(rows) {
  const body = new FormData();
  drafts.forEach((files, index) => files.forEach((file) => body.append(`draft${index + 1}`, file)));
  if (rows.length) {
    const header = ["student", ...drafts.map((_, index) => `draft${index + 1}`)];
    const table = [header, ...rows.map(({ student, files }) => [student, ...files])];
    const lines = table.map((row) => row.map((cell) => `"${cell.replaceAll('"', '""')}"`).join(","));
    body.append("mapping", new Blob([`\ufeff${lines.join("\n")}`]), "your choices.csv");
  }
  return body;
}

async function check(rows) {
  preview = await json("uploads/preview", { method: "POST", body: form(rows) });
  corrections = rows;
  idempotencyKey = newIdempotencyKey();
}

function picker(student, index) {
  // Files that nobody has paired are the likeliest answer, so they come first.
  const names = byUrgency().flatMap(({ files }) => files[index]);
  const own = student.files[index];
  const options = names.map((name) => new Option(name, name, false, own.length === 1 && own[0] === name));
  const none = new Option(own.length > 1 ? "Choose one…" : "No file", "");
  return element("select", { required: own.length > 1 }, none, ...options);
}

function byUrgency() {
  return preview.students.toSorted((a, b) => (a.status === "paired") - (b.status === "paired"));
}

function studentRow(student, isEditable = student.status !== "paired") {
  const isPaired = student.status === "paired";
  const pickers = isEditable ? student.files.map((_, index) => picker(student, index)) : [];
  const cells = student.files.map((names, index) =>
    element(isEditable ? "label" : "div", {}, element("b", {}, `Draft ${index + 1}`), pickers[index] ?? names[0]),
  );
  const details = element(
    "form",
    {},
    element("div", { className: "files" }, ...cells),
    ...student.problems.map((problem) => element("p", {}, problem)),
  );
  if (student.set_aside.length) {
    const summary = element("summary", {}, `${counted(student.set_aside.length, "file")} set aside`);
    const names = student.set_aside.map((name) => element("p", {}, name));
    details.append(element("details", { className: "quiet small" }, summary, ...names));
  }
  if (isEditable) details.append(element("button", {}, "Use these files"));
  details.addEventListener(
    "submit",
    guarded(async () => {
      const files = pickers.map(({ value }) => value);
      const isClaimed = (name, index) => name && (name === files[index] || student.files[index].includes(name));
      const others = corrections.filter((row) => !row.files.some(isClaimed));
      await check(files.some(Boolean) ? [...others, { student: student.student, files }] : others);
      showPairing();
    }),
  );
  const status = element("span", { className: `status ${isPaired ? "paired" : "problem"}` }, student.status);
  const who = element("div", {}, element("strong", {}, student.student), status);
  const row = element("li", { className: isPaired ? "" : "attention" }, who, details);
  if (!isEditable) {
    const change = element("button", { className: "link", ariaLabel: `Change ${student.student}` }, "Change");
    change.addEventListener("click", () => {
      const editable = studentRow(student, true);
      row.replaceWith(editable);
      editable.querySelector("select").focus();
    });
    status.append(" · ", change);
  }
  return row;
}

export function showPairing() {
  if (!preview) return location.replace("#");
  const total = preview.students.length;
  const paired = preview.students.filter(({ status }) => status === "paired").length;
  const layouts = [...new Set(preview.downloads.map(({ layout }) => layout))].join(", ");
  const rest = paired < total ? " The others come first below, and the report will list them too." : "";
  $("#tally").textContent = `${paired} of ${counted(total, "student")} paired (${layouts}).${rest}`;
  $("#students").replaceChildren(...byUrgency().map((student) => studentRow(student)));
  const skipped = preview.downloads.flatMap(({ name, skipped }) => skipped.map((file) => `${name}: ${file}`));
  $("#skipped").hidden = !skipped.length;
  $("#skipped summary").textContent = `Skipped as nobody's essay: ${counted(skipped.length, "file")}`;
  $("#skipped ul").replaceChildren(...skipped.map((name) => element("li", {}, name)));
  show("pairing");
}

clearDrops();
$("#add-draft").addEventListener("click", addDrop);

$("#upload").addEventListener(
  "submit",
  guarded(async () => {
    drafts = [...document.querySelectorAll("#drops input")].map(({ files }) => [...files]);
    while (drafts.length > 2 && !drafts.at(-1).length) drafts.pop();
    const empty = drafts.findIndex((files) => !files.length);
    if (empty >= 0) throw new Error(`Choose the files for draft ${empty + 1}.`);
    await check([]);
    location.hash = "pairing";
  }),
);

$("#confirm").addEventListener(
  "submit",
  guarded(async () => {
    const query = new URLSearchParams({ title: $("#title").value });
    const request = { method: "POST", headers: { "Idempotency-Key": idempotencyKey }, body: form(corrections) };
    const batch = await json(`uploads?${query}`, request).catch((error) => {
      if (error.code !== "idempotency_key_reused") throw error;
      throw new Error("This report was already made, under the name that you first gave. It is in “Your reports”.");
    });
    preview = null;
    $("#confirm").reset();
    clearDrops();
    location.replace(`#${batch.id}/index.html`);
  }),
);
