// The pairing view. It shows the server's preview of the present step and holds no choice of its own.

import { firstPage } from "./batches.js";
import { changeStudent, describeFile, fileButton } from "./changing.js";
import { putBack, withComments, withFiles, withoutStudent } from "./corrections.js";
import { discard, move, present, setTitle, submit, take } from "./steps.js";
import { $, button, counted, element, guarded, show } from "./view.js";

const STATUSES = { paired: "Paired", missing: "A draft is missing", ambiguous: "Choose the files", unreadable: "Cannot be read", failed: "Failed" };
const GROUPS = [
  ["Need your choice", (student) => student.status !== "paired"],
  ["Paired, but worth a look", (student) => student.status === "paired" && student.warnings.length],
  ["Paired", (student) => student.status === "paired" && !student.warnings.length],
];

// One thing at a time, so that no step starts from a screen that is out of date.
async function alone(work) {
  const focused = document.activeElement;
  $("#checking").disabled = true;
  try {
    await work();
  } finally {
    $("#checking").disabled = false;
    render();
    const isUsable = focused.isConnected && !focused.disabled;
    if (!$("#pairing").hidden) (isUsable ? focused : $("#last-step")).focus({ preventScroll: true });
  }
}

const correct = (change, label) => alone(() => take(change(present().step), label));

function showChanged(files) {
  render();
  const row = [...document.querySelectorAll("#students li")].find(({ student }) =>
    files.some((name, index) => student.files[index].includes(name)),
  );
  row?.classList.add("changed");
  row?.querySelector("button").focus({ preventScroll: true });
}

function studentRow(student, files) {
  const cells = student.files.map((names, index) =>
    element(
      "div",
      {},
      element("b", {}, `Draft ${index + 1}`),
      ...names.map((name) => describeFile(files.get(`${index + 1}/${name}`))),
      !names.length && element("span", { className: "quiet" }, "No file"),
    ),
  );
  const isPaired = student.status === "paired";
  const status = student.matched_by_text && isPaired ? "Matched by text" : STATUSES[student.status];
  const remove = () => correct((step) => withoutStudent(step, present().preview, student), `Removed ${student.student}.`);
  const actions = [
    button("Change", () => changeStudent(student, showChanged), { ariaLabel: `Change ${student.student}` }),
    button("Remove", remove, { ariaLabel: `Remove ${student.student}` }),
  ];
  const setAside = student.set_aside.length > 0 && element(
    "details",
    { className: "quiet" },
    element("summary", {}, `${counted(student.set_aside.length, "file")} set aside`),
    ...student.set_aside.map((name) => element("p", {}, name)),
  );
  // That a draft is missing shows in its column.
  const problems = student.status === "missing" ? [] : student.problems;
  const remarks = [...problems, ...student.warnings].map((said) => element("p", { className: "said" }, said));
  const facts = [student.section, student.comments && counted(student.comments, "comment")].map((fact) => fact && element("span", { className: "quiet" }, fact));
  const markedUp = student.comment_files.length > 0 && element("p", { className: "quiet" }, `Comments from ${student.comment_files.join(", ")}`);
  return element(
    "li",
    { student },
    element("div", { className: "who-is" }, element("strong", {}, student.student), element("span", { className: `status ${isPaired ? "paired" : "problem"}` }, status), ...facts),
    element("div", { className: "about" }, element("div", { className: "files" }, ...cells), markedUp, ...remarks, setAside),
    element("p", { className: "row-actions" }, ...actions),
  );
}

function group(heading, students, files) {
  const rows = students.map((student) => studentRow(student, files));
  const title = element("h2", {}, `${heading} `, element("span", { className: "quiet" }, String(rows.length)));
  return element("section", {}, title, element("ul", { className: "card" }, ...rows));
}

function renderLeftOut({ removed }, { downloads }) {
  const rows = removed.flatMap((names, index) =>
    names.map((name) => {
      const restore = button("Put back", () => correct((step) => putBack(step, index, name), `Put back ${name}.`), { ariaLabel: `Put back ${name}` });
      return element("li", {}, element("div", {}, `Draft ${index + 1}: ${name}`), restore);
    }),
  );
  $("#removed").hidden = !rows.length;
  $("#removed ul").replaceChildren(...rows);
  const skipped = downloads.flatMap(({ skipped }, index) =>
    skipped.filter((name) => !removed[index].includes(name)).map((name) => `Draft ${index + 1}: ${name}`),
  );
  $("#skipped").hidden = !skipped.length;
  $("#skipped summary").textContent = `Skipped as nobody’s essay: ${counted(skipped.length, "file")}`;
  $("#skipped ul").replaceChildren(...skipped.map((name) => element("li", {}, name)));
}

const addedLabel = (files) => `Added ${files.length > 1 ? counted(files.length, "file") : files[0].name}.`;

function render() {
  const { step, next, canUndo, preview } = present();
  if (!preview) {
    for (const list of ["#students", "#pickers", "#removed ul", "#skipped ul", "#last-step"]) $(list).replaceChildren();
    return;
  }
  const total = preview.students.length;
  const paired = preview.students.filter(({ status }) => status === "paired").length;
  const layouts = [...new Set(preview.downloads.map(({ layout }) => layout))].join(", ");
  const rest = paired < total ? " The report will list the others as not compared." : "";
  const commented = preview.students.filter(({ comments }) => comments).length;
  const comments = commented || step.comments?.length ? ` Comments found for ${counted(commented, "student")}.` : "";
  $("#tally").textContent = `${paired} of ${counted(total, "student")} paired (${layouts}).${comments}${rest}`;
  $("#upload-warnings").replaceChildren(...preview.warnings.map(({ message }) => element("p", { className: "notice" }, message)));
  const files = new Map(preview.files.map((file) => [`${file.draft}/${file.name}`, file]));
  const groups = GROUPS.map(([heading, belongs]) => [heading, preview.students.filter(belongs)]).filter(([, own]) => own.length);
  $("#students").replaceChildren(...groups.map(([heading, own]) => group(heading, own, files)));
  $("#additions").replaceChildren(
    ...step.drafts.map((_, index) =>
      fileButton(`Add files to draft ${index + 1}…`, true, (picked) =>
        correct((now) => withFiles(now, index, picked), addedLabel(picked)),
      ),
    ),
    fileButton("Add your comments…", true, (picked) => correct((now) => withComments(now, picked), addedLabel(picked)), true),
  );
  renderLeftOut(step, preview);
  $("#last-step").textContent = step.label;
  $("#undo").disabled = !canUndo;
  $("#redo").disabled = !next;
}

export async function showPairing(isHere) {
  if (!present().step) return location.replace("#");
  if (!present().preview) {
    await move(0).catch(async (error) => {
      if (error.code === "files_lost") await discard();
      throw error;
    });
  }
  if (!isHere()) return;
  $("#title").value = present().title;
  render();
  show("pairing", "Check the pairing");
}

$("#title").addEventListener("input", () => setTitle($("#title").value));
$("#undo").addEventListener("click", guarded(() => alone(() => move(-1))));
$("#redo").addEventListener("click", guarded(() => alone(() => move(1))));
$("#confirm").addEventListener(
  "submit",
  guarded(() => alone(async () => location.replace(firstPage(await submit())))),
);
