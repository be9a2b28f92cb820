// Showing a report as part of this page, so that it prints, scrolls and links like any other.
// A link cannot carry the key, so its pages are fetched.

import { blob, download, text } from "./api.js";
import { CLASS_PAGE, finished, rename, titleOf } from "./batches.js";
import { update } from "./morph.js";
import { flushReview, review } from "./review.js";
import { rememberRoster, showNeighbours } from "./roster.js";
import { saving } from "./saving.js";
import { may } from "./scopes.js";
import { $, element, guarded, show } from "./view.js";

const CLASS_SLIPS = "slips.html";
const LABEL_SHEET = "labels.xlsx";
const ID_ATTRIBUTES = ["id", "for", "aria-describedby", "aria-labelledby", "data-heir"];
const ROUTE = /^#(\w+)\/((?:students\/|slips\/)?[\w-]+\.html)(?:~([\w-]+))?$/;
const GONE = {
  batch_not_found: ["This report is no longer here", "It was erased or has expired, or it was made under another name than yours."],
  page_not_found: ["This page is no longer here", "This student’s essays were erased, or the address is out of date."],
};
// The batch and the page that are on the screen.
let shown = null;

export const isReportRoute = () => ROUTE.test(location.hash);

const addressOf = ({ batch, path }) => `#${batch.id}/${path}`;

const isOnScreen = () => !$("#report").hidden && location.hash.split("~")[0] === addressOf(shown);

const isStudents = (path) => path.startsWith("students/");

const parse = (html) => new DOMParser().parseFromString(html, "text/html");

// Each id becomes its own address, so that the browser itself follows links within the page.
function adopt(html, { batch, path }) {
  const page = parse(html);
  for (const name of ID_ATTRIBUTES) {
    for (const each of page.querySelectorAll(`[${name}]`)) each.setAttribute(name, `${batch.id}/${path}~${each.getAttribute(name)}`);
  }
  if (path === CLASS_PAGE) page.querySelector(".links").append(element("a", { href: LABEL_SHEET, download: "" }, "Download your labels (Excel)"));
  for (const link of page.querySelectorAll("a[href]")) {
    const [file, anchor] = link.getAttribute("href").replace(/^\.\.\//, "").split("#");
    if (link.hasAttribute("download")) [link.dataset.file, link.onclick] = [file, guarded(downloadFile)];
    const target = file.endsWith(".html") ? file : path;
    link.href = addressOf({ batch, path: target }) + (anchor ? `~${anchor}` : "");
  }
  page.querySelector("h1")?.setAttribute("tabindex", -1);
  return page.querySelectorAll("head style, body > main, body > footer");
}

const fetchPage = async (page) => adopt(await text(`batches/${page.batch.id}/report/${page.path}?teacher=true`), page);

// False if what came was out of date by then.
async function refresh(isCurrent) {
  const page = shown;
  const fresh = [...(await fetchPage(page))].find((part) => part.matches("main"));
  if (page !== shown || !isOnScreen() || !isCurrent()) return false;
  update($("#report main"), fresh);
  return true;
}

// She may have come by the page's own address, and not from the class's table.
async function showPlaceInClass(page) {
  const { batch, path } = page;
  if (showNeighbours(batch, path) || batch.counts.total < 2) return;
  const parts = await fetchPage({ batch, path: CLASS_PAGE }).catch(() => []);
  for (const part of parts) rememberRoster(batch, part);
  if (page === shown) showNeighbours(batch, path);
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
  (left ?? $("#report h1"))?.focus({ preventScroll: true });
  scrollTo(0, place?.top ?? 0);
  if (anchor && !place && shown.path === CLASS_PAGE) document.getElementById(location.hash.slice(1))?.scrollIntoView();
  // Only going to an address makes its row the target.
  else if (anchor && !place && anchor !== "pair1") location.replace(location.hash);
}

function showTools({ batch, path }) {
  const [folder, ownPage] = path.split("/");
  const up = folder === "slips" ? [`students/${ownPage}`, "The student’s page"] : [CLASS_PAGE, titleOf(batch)];
  Object.assign($("#up"), { href: addressOf({ batch, path: up[0] }), textContent: `← ${up[1]}`, hidden: path === CLASS_PAGE });
  $("#rename").hidden = path !== CLASS_PAGE;
  $("#download").title = path === CLASS_PAGE ? "The whole report, as a zip" : "This page alone";
  $("#neighbours").hidden = true;
  if (ownPage) showPlaceInClass(shown);
  const mayReview = isStudents(path) && may("submit", "read") && $("#report .control");
  review(mayReview ? { batch: batch.id, student: $("#report h1").textContent, refresh } : null);
}

async function load(id, path, anchor, isHere) {
  const batch = await finished(id, isHere);
  if (!batch) return;
  const parts = await fetchPage({ batch, path });
  if (!isHere()) return;
  shown = { batch, path };
  const place = JSON.parse(sessionStorage.getItem(placeKey()));
  $("#report").replaceChildren(...parts);
  showTools(shown);
  show("report", { [CLASS_PAGE]: titleOf(batch), [CLASS_SLIPS]: `Slips: ${titleOf(batch)}` }[path] ?? $("#report h1").textContent);
  document.dispatchEvent(new Event("reportshown"));
  if (path === CLASS_PAGE) rememberRoster(batch, $("#report"));
  goToPlace(place, anchor);
}

export async function showReport(isHere) {
  if (isOnScreen()) return;
  const [, id, path, anchor] = ROUTE.exec(location.hash);
  try {
    await flushReview();
    await load(id, path, anchor, isHere);
  } catch (error) {
    if (!isHere()) return;
    if (!GONE[error.code]) throw error;
    [$("#gone h1").textContent, $("#gone .lead").textContent] = GONE[error.code];
    Object.assign($("#rest"), { href: `#${id}/${CLASS_PAGE}`, hidden: error.code !== "page_not_found" });
    show("gone", GONE[error.code][0]);
  }
}

async function fetchFile(file) {
  await flushReview();
  return blob(`batches/${shown.batch.id}/${file}`);
}

async function downloadFile(event) {
  event.preventDefault();
  const { file } = event.currentTarget.dataset;
  const ending = file === LABEL_SHEET ? ` ${file}` : file.slice(file.lastIndexOf("."));
  download(await fetchFile(`report/${file}`), titleOf(shown.batch) + ending);
}

async function downloadShown() {
  const { batch, path } = shown;
  if (path === CLASS_PAGE) return download(await fetchFile("report.zip"), `${titleOf(batch)}.zip`);
  const name = path === CLASS_SLIPS ? `${titleOf(batch)} slips` : $("#report h1").textContent + (isStudents(path) ? "" : " slip");
  const page = parse(await (await fetchFile(`report/${path}`)).text());
  // The page goes alone, so this link would lead nowhere.
  page.querySelector(".slip-link")?.remove();
  download(new Blob([`<!doctype html>\n${page.documentElement.outerHTML}`], { type: "text/html" }), `${name}.html`);
}

async function printShown() {
  await flushReview();
  if (isStudents(shown.path)) await refresh(() => !saving().unsaved);
  print();
}

addEventListener("scroll", () => rememberPlace());
$("#report").addEventListener("click", ({ target }) => {
  rememberPlace(target.closest("a"));
  if (shown.path === CLASS_PAGE && target.closest("a")) rememberRoster(shown.batch, target.closest("table") ?? $("#report"));
});
$("#print").addEventListener("click", guarded(printShown));
$("#download").addEventListener("click", guarded(downloadShown));
$("#rename").addEventListener("click", () => rename(shown.batch, ({ id }) => load(id, CLASS_PAGE, null, isOnScreen)));
