// Showing a report as part of this page, so that it prints, scrolls and links like any other.
// A link cannot carry the key, so its pages are fetched.

import { save, text } from "./api.js";
import { CLASS_PAGE, finished, rename, titleOf } from "./batches.js";
import { $, guarded, show } from "./view.js";

const ROUTE = /^#(\w+)\/((?:students\/)?[\w-]+\.html)(?:~([\w-]+))?$/;
const GONE = {
  batch_not_found: ["This report is no longer here", "It was erased or has expired, or it was made under another name than yours."],
  page_not_found: ["This page is no longer here", "This student’s essays were erased, or the address is out of date."],
};
// The batch and the page that are on the screen.
let shown = null;

export const isReportRoute = () => ROUTE.test(location.hash);

const addressOf = ({ batch, path }) => `#${batch.id}/${path}`;

const isOnScreen = () => !$("#report").hidden && location.hash.split("~")[0] === addressOf(shown);

// Each id becomes its own address, so that the browser itself follows links within the page.
function adopt(html, { batch, path }) {
  const page = new DOMParser().parseFromString(html, "text/html");
  for (const each of page.querySelectorAll("[id]")) each.id = `${batch.id}/${path}~${each.id}`;
  for (const link of page.querySelectorAll("a[href]")) {
    const [file, anchor] = link.getAttribute("href").split("#");
    if (link.hasAttribute("download")) link.onclick = (event) => downloadFile(event, file);
    const target = file.endsWith(".html") ? file : path;
    link.href = addressOf({ batch, path: target }) + (anchor ? `~${anchor}` : "");
  }
  page.querySelector("h1").tabIndex = -1;
  return page.querySelectorAll("head style, body > main, body > footer");
}

const placeKey = () => `redraft-place:${location.hash}`;

function rememberPlace(link) {
  if (shown?.path !== CLASS_PAGE || !isOnScreen()) return;
  const left = link ? [...$("#report").querySelectorAll("a")].indexOf(link) : -1;
  const before = JSON.parse(sessionStorage.getItem(placeKey()));
  if (link || before?.top !== scrollY) sessionStorage.setItem(placeKey(), JSON.stringify({ top: scrollY, left }));
}

function goToPlace(place, anchor) {
  const left = $("#report").querySelectorAll("a")[place?.left];
  (left ?? $("#report h1")).focus({ preventScroll: true });
  scrollTo(0, place?.top ?? 0);
  if (anchor && !place && shown.path === CLASS_PAGE) document.getElementById(location.hash.slice(1))?.scrollIntoView();
  // Only going to an address makes its row the target.
  else if (anchor && !place && anchor !== "pair1") location.replace(location.hash);
}

async function load(id, path, anchor, isHere) {
  const batch = await finished(id, isHere);
  if (!batch) return;
  const html = await text(`batches/${id}/report/${path}?teacher=true`);
  if (!isHere()) return;
  shown = { batch, path };
  const place = JSON.parse(sessionStorage.getItem(placeKey()));
  const isClass = path === CLASS_PAGE;
  $("#report").replaceChildren(...adopt(html, shown));
  Object.assign($("#up"), { href: `#${id}/${CLASS_PAGE}`, textContent: `← ${titleOf(batch)}`, hidden: isClass });
  $("#rename").hidden = !isClass;
  $("#download").title = isClass ? "The whole report, as a zip" : "This student’s page alone";
  show("report", isClass ? titleOf(batch) : $("#report h1").textContent);
  document.dispatchEvent(new Event("reportshown"));
  goToPlace(place, anchor);
}

export async function showReport(isHere) {
  if (isOnScreen()) return;
  const [, id, path, anchor] = ROUTE.exec(location.hash);
  try {
    await load(id, path, anchor, isHere);
  } catch (error) {
    if (!isHere()) return;
    if (!GONE[error.code]) throw error;
    [$("#gone h1").textContent, $("#gone .lead").textContent] = GONE[error.code];
    Object.assign($("#rest"), { href: `#${id}/${CLASS_PAGE}`, hidden: error.code !== "page_not_found" });
    show("gone", GONE[error.code][0]);
  }
}

function downloadFile(event, file) {
  event.preventDefault();
  guarded(() => save(`batches/${shown.batch.id}/report/${file}`, `${titleOf(shown.batch)}.csv`))();
}

function download() {
  const { batch, path } = shown;
  if (path === CLASS_PAGE) return save(`batches/${batch.id}/report.zip`, `${titleOf(batch)}.zip`);
  return save(`batches/${batch.id}/report/${path}`, `${$("#report h1").textContent}.html`);
}

addEventListener("scroll", () => rememberPlace());
$("#report").addEventListener("click", ({ target }) => rememberPlace(target.closest("a")));
$("#print").addEventListener("click", () => print());
$("#download").addEventListener("click", guarded(download));
$("#rename").addEventListener("click", () => rename(shown.batch, ({ id }) => load(id, CLASS_PAGE, null, isOnScreen)));
