// Building and showing the page's views. Text only ever goes in as text nodes.

import { signOut } from "./api.js";

export const $ = (selector) => document.querySelector(selector);

export const counted = (number, noun) => `${number} ${noun}${number === 1 ? "" : "s"}`;

export const when = (time) => new Date(time).toLocaleString([], { dateStyle: "medium", timeStyle: "short" });

export function element(tag, properties, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}

export function show(id) {
  const wasHidden = $(`#${id}`).hidden;
  for (const view of document.querySelectorAll("main")) view.hidden = view.id !== id;
  $("#sign-out").hidden = id === "sign-in";
  $("#report-tools").hidden = id !== "report";
  if (id !== "report") $("#report").replaceChildren();
  if (wasHidden) $(`#${id} h1`)?.focus();
}

export function complain(message) {
  Object.assign($("#problem"), { textContent: message, hidden: false });
}

// Wraps a handler: its button rests while it works, and a failure shows on the page.
export function guarded(handler) {
  return async (event) => {
    if (event?.type === "submit") event.preventDefault();
    const button = event?.submitter ?? event?.currentTarget?.closest?.("button");
    if (button) button.disabled = true;
    $("#problem").hidden = true;
    try {
      await handler(event);
    } catch (error) {
      if (error.status === 401) signOut("That key is not valid. Check it, or ask for a new one.");
      else complain(error.message);
    } finally {
      if (button) button.disabled = false;
    }
  };
}
