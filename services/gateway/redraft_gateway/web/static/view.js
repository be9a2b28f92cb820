// Building and showing the page's views. Text only ever goes in as text nodes.

import { currentKey, dropKey } from "./session.js";

const POLL_MILLISECONDS = 700;
let visits = 0;

export const $ = (selector) => document.querySelector(selector);

export const counted = (number, noun) => `${number.toLocaleString("en")} ${noun}${number === 1 ? "" : "s"}`;

export const when = (time) => new Date(time).toLocaleString([], { dateStyle: "medium", timeStyle: "short" });

export const pause = () => new Promise((resolve) => setTimeout(resolve, POLL_MILLISECONDS));

// Children that are false or empty are left out.
export function element(tag, properties, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children.filter(Boolean));
  return made;
}

export const button = (label, handler, properties) =>
  element("button", { type: "button", onclick: guarded(handler), ...properties }, label);

// Gives a test of whether the teacher is still here, for work that ends after she may have left.
export function beginVisit() {
  const visit = ++visits;
  return () => visit === visits;
}

export function show(id, title) {
  const view = $(`#${id}`);
  const wasHidden = view.hidden;
  for (const each of document.querySelectorAll(".view")) each.hidden = each !== view;
  for (const tools of document.querySelectorAll(".report-tools")) tools.hidden = id !== "report";
  if (id !== "report") $("#report").replaceChildren();
  document.title = title ? `${title} · Redraft` : "Redraft";
  if (wasHidden) view.querySelector("h1")?.focus();
}

export function complain(message, retry) {
  const again = retry ? [" ", button("Try again", retry)] : [];
  $("#problem").replaceChildren(message, ...again);
  $("#problem").hidden = false;
}

function refused() {
  return currentKey()?.startsWith("rdl_")
    ? "That link has ended. Open the newest one that “redraft serve” printed."
    : "That key is not valid. Check it, or ask for a new one.";
}

// Wraps a handler: its button rests while it works, and a failure shows on the page.
export function guarded(handler) {
  return async (event) => {
    if (event?.type === "submit") event.preventDefault();
    const pressed = event?.submitter ?? event?.currentTarget?.closest?.("button");
    // Not `disabled`, which would take the keyboard's focus away.
    if (pressed?.ariaBusy) return;
    if (pressed) pressed.ariaBusy = "true";
    $("#problem").hidden = true;
    try {
      await handler(event);
    } catch (error) {
      const inDialog = $("dialog[open] .refusal");
      if (error.status === 401) await dropKey(refused());
      else if (inDialog) Object.assign(inDialog, { textContent: error.message, hidden: false });
      else complain(error.message, error.retry);
    } finally {
      if (pressed) pressed.ariaBusy = null;
    }
  };
}

// The dialog stays open, with all that was entered, until `save` has succeeded or she cancels.
export function ask(dialog, save) {
  const form = dialog.querySelector("form");
  const fields = form.querySelector("fieldset");
  dialog.querySelector(".refusal").hidden = true;
  dialog.querySelector(".cancel").onclick = () => dialog.close();
  dialog.oncancel = (event) => fields.disabled && event.preventDefault();
  form.onsubmit = guarded(async () => {
    fields.disabled = true;
    try {
      const afterwards = await save();
      dialog.close();
      afterwards?.();
    } finally {
      fields.disabled = false;
    }
  });
  dialog.showModal();
}
