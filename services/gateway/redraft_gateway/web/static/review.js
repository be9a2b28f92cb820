// The teacher's review of the student on the screen: her controls, undo, and what was saved.

import { giveUp, isSameItem, onSaving, save, saving, settled, tryAgain } from "./saving.js";
import { $, counted, guarded } from "./view.js";

const TYPING_PAUSE_MILLISECONDS = 700;

// The batch's id, the student's name and how to bring the page up to date. Null away from a student's page.
let reviewed = null;
// Each step is an edit with the value `before` it.
let steps = { done: [], undone: [] };
// Textareas with words that are not yet an edit, and their timers.
const typing = new Map();
let news = "";
let isStale = false;
let editCount = 0;

const controls = () => $("#report").querySelectorAll("[data-field]");

function thesisOf(control) {
  const boxes = [...control.closest(".picking").querySelectorAll("[data-side]")];
  if (control.closest(".picking").querySelector(".mirror").checked) {
    const isTwin = ({ dataset }) => dataset.revision === control.dataset.revision && dataset.side !== control.dataset.side;
    for (const box of boxes.filter(isTwin)) box.checked = control.checked;
  }
  const starts = (side) => boxes.filter((box) => box.checked && box.dataset.side === side).map((box) => Number(box.value));
  return { old: starts("old"), new: starts("new") };
}

function valueOf(control) {
  if ("value" in control.dataset) return JSON.parse(control.dataset.value);
  return control.dataset.side ? thesisOf(control) : control.value || null;
}

function send(edit, said, onSaved) {
  [isStale, editCount] = [true, editCount + 1];
  const whose = reviewed.student;
  save({
    ...edit,
    whose,
    onSaved(before) {
      news = said;
      onSaved(before);
    },
  });
}

function edit(control) {
  const { position, field, key, says } = control.dataset;
  const made = { batch: reviewed.batch, position, field, key: JSON.parse(key), value: valueOf(control) };
  const isTyped = control.matches("textarea");
  const seen = field === "note" && { seen: (control.sent ?? control.defaultValue) || null };
  const history = steps;
  if (isTyped) control.sent = control.value;
  control.closest(".line")?.setAttribute("data-kept", "");
  send({ ...made, ...seen }, says, (before) => {
    const last = history.done.at(-1);
    // A spell of typing is undone as one.
    if (isTyped && last?.isTyped && isSameItem(last, made) && !history.undone.length) last.value = made.value;
    else history.done.push({ ...made, before, says, isTyped });
    history.undone = [];
  });
}

// A remark is removed by its button, and not by a moment without words.
const isEmptied = (textarea) => textarea.required && !textarea.value.trim();

function endTyping(textarea) {
  clearTimeout(typing.get(textarea));
  if (!typing.delete(textarea)) return;
  if (isEmptied(textarea)) follow();
  else edit(textarea);
}

// Sends what she is typing, and waits until the server has answered for all of it.
export function flushReview() {
  [...typing.keys()].forEach(endTyping);
  return settled();
}

async function retrace(from, to, word) {
  await flushReview();
  const history = steps;
  const step = history[from].pop();
  if (!step) return;
  const { before, says, isTyped, ...made } = step;
  const value = from === "done" ? before : made.value;
  send({ ...made, value }, `${word}: ${says}`, () => history[to].push({ ...step, isTyped: false }));
}

// What she set by hand now follows the page, which has all that was saved.
function resetControls() {
  for (const control of controls()) {
    if (control.matches("input")) control.checked = control.defaultChecked;
    else if (control.matches("select")) control.selectedIndex = Math.max([...control.options].findIndex((each) => each.defaultSelected), 0);
    else if (control.matches("textarea") && !(control === document.activeElement && isEmptied(control))) {
      if (control.value !== control.defaultValue) control.value = control.defaultValue;
      delete control.sent;
    }
  }
}

async function refresh() {
  const [page, count] = [reviewed, editCount];
  const isCurrent = () => page === reviewed && count === editCount && !typing.size;
  isStale = false;
  try {
    if (await page.refresh(isCurrent)) resetControls();
    else if (page === reviewed && count === editCount) isStale = true;
  } catch (error) {
    if (page !== reviewed) return;
    isStale = true;
    throw Object.assign(new Error(`Your review is saved, but the page could not be updated. ${error.message}`), { status: error.status, retry: refresh });
  }
}

function showSaving() {
  const { isBusy, unsaved, failure, edit: failed } = saving();
  $("#unsaved").hidden = !failure;
  if (failure) {
    $("#unsaved span").textContent = `Not saved: ${counted(unsaved, "change")}, for ${failed.whose}. ${failure.message}`;
    $("#save-again").textContent = failure.isConflict ? "Keep mine" : "Try again";
  }
  $("#saved").textContent = failure ? "Not saved." : isBusy || typing.size ? "Saving…" : news && `${news} Saved.`;
  $("#review-undo").ariaDisabled = !steps.done.length;
  $("#review-redo").ariaDisabled = !steps.undone.length;
}

// Call it with null on leaving a student's page.
export function review(page) {
  flushReview();
  [reviewed, steps, news, isStale] = [page, { done: [], undone: [] }, "", Boolean(saving().unsaved)];
  $("#report").classList.toggle("reviewing", Boolean(page));
  $("#review-tools").hidden = !page;
  showSaving();
}

function follow() {
  showSaving();
  if (reviewed && isStale && !saving().unsaved && !saving().isBusy) guarded(refresh)();
}

onSaving(follow);

const listen = (type, selector, handler) =>
  $("#report").addEventListener(type, (event) => {
    const control = event.target.closest(selector);
    if (reviewed && control) handler(control, event);
  });

listen("click", "button[data-field]", (control, { detail }) => {
  // By a double click's second half, another button may have moved under the pointer.
  if (detail > 1) return;
  flushReview();
  edit(control);
});
listen("change", ":is(input, select)[data-field]", edit);
listen("input", "textarea[data-field]", (textarea) => {
  clearTimeout(typing.get(textarea));
  typing.set(textarea, setTimeout(endTyping, TYPING_PAUSE_MILLISECONDS, textarea));
  showSaving();
});
listen("focusout", "textarea[data-field]", (textarea) => {
  endTyping(textarea);
  if (isEmptied(textarea)) textarea.value = textarea.sent ?? textarea.defaultValue;
});
listen("change", "[name=show]", (filter) => {
  for (const row of filter.closest(".drafts").querySelectorAll("[data-kept]")) row.removeAttribute("data-kept");
});

$("#review-undo").addEventListener("click", () => retrace("done", "undone", "Undone"));
$("#review-redo").addEventListener("click", () => retrace("undone", "done", "Redone"));
$("#save-again").addEventListener("click", tryAgain);
$("#give-up").addEventListener("click", () => {
  news = "";
  giveUp();
});
addEventListener("online", () => saving().failure?.isOutage && tryAgain());
addEventListener("beforeunload", (event) => {
  flushReview();
  if (saving().unsaved && !document.documentElement.hidden) event.preventDefault();
});
