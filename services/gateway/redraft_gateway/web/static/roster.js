// The previous and the next student, in the order in which the teacher last saw the class's table.

import { $ } from "./view.js";

const keyOf = (batch) => `redraft-roster:${batch.id}`;

const numberIn = (address) => /(\d+)\.html/.exec(address)?.[1];

// `within` holds the class's table or tables. Addresses hold no name, so the tab may keep them.
export function rememberRoster(batch, within) {
  const roster = new Map();
  for (const link of within.querySelectorAll("tbody th a[href*='/students/']")) {
    const address = link.getAttribute("href");
    if (!roster.has(numberIn(address))) roster.set(numberIn(address), address.slice(address.lastIndexOf("/") + 1));
  }
  if (roster.size) sessionStorage.setItem(keyOf(batch), JSON.stringify([...roster.values()]));
}

const rosterOf = (batch) => JSON.parse(sessionStorage.getItem(keyOf(batch))) ?? [];

// False if the page is not in the roster.
export function showNeighbours(batch, path) {
  const roster = rosterOf(batch);
  const at = roster.findIndex((page) => numberIn(page) === numberIn(path));
  const [folder] = path.split("/");
  $("#neighbours").hidden = at < 0 || roster.length < 2;
  $("#place").textContent = `${at + 1} of ${roster.length}`;
  for (const [link, page] of [[$("#previous"), roster[at - 1]], [$("#next"), roster[at + 1]]]) {
    // A slip has no steps to go to.
    if (page) link.href = `#${batch.id}/${folder}/${folder === "students" ? page : page.split("~")[0]}`;
    else link.removeAttribute("href");
  }
  return at >= 0;
}
