// Building and showing the page's views. Text only ever goes in as text nodes.

import { session } from "./api.js";

export const $ = (selector) => document.querySelector(selector);

export const counted = (number, noun) => `${number} ${noun}${number === 1 ? "" : "s"}`;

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
      if (error.status === 401) {
        session.key = null;
        error.message = "That key is not valid. Check it, or ask for a new one.";
        show("sign-in");
      }
      Object.assign($("#problem"), { textContent: error.message, hidden: false });
    } finally {
      if (button) button.disabled = false;
    }
  };
}
