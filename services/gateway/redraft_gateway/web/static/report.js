// Watching a batch, then showing its report. A link cannot carry the key, so pages are fetched.

import { call, json, save } from "./api.js";
import { $, counted, element, guarded, show } from "./view.js";

const POLL_MILLISECONDS = 500;
let shownBatch = null;

// False if the teacher went elsewhere first.
async function finished(id, isWanted) {
  while (isWanted()) {
    const batch = await json(`batches/${id}`).catch((error) => {
      const isOutage = [0, 502, 503, 504].includes(error.status) && !$("#progress").hidden;
      if (!isOutage) throw error;
      $("#progress [role=status]").textContent = "Waiting for the server…";
    });
    if (batch?.finished_at) return isWanted();
    if (batch && isWanted()) {
      const { total, succeeded, failed } = batch.counts;
      Object.assign($("#progress progress"), { max: total, value: succeeded + failed });
      $("#progress [role=status]").textContent = `${succeeded + failed} of ${counted(total, "pair")} done`;
      show("progress");
    }
    await new Promise((resolve) => setTimeout(resolve, POLL_MILLISECONDS));
  }
  return false;
}

function follow(event, id, path) {
  const link = event.target.closest("a")?.getAttribute("href");
  if (!link || link.startsWith("#")) return;
  event.preventDefault();
  const target = new URL(link, `${location.origin}/${path}`);
  if (target.pathname.endsWith(".csv")) guarded(() => save(`batches/${id}/report/${link}`, link))();
  else location.hash = `${id}${target.pathname}${target.hash.replace("#", "~")}`;
}

export async function showReport(id, path, anchor) {
  const route = location.hash;
  const isWanted = () => location.hash === route;
  if (!(await finished(id, isWanted))) return;
  const page = await (await call(`batches/${id}/report/${path}`)).blob();
  if (!isWanted()) return;
  const url = URL.createObjectURL(page);
  const frame = element("iframe", { title: "Report", src: anchor ? `${url}#${anchor}` : url });
  frame.addEventListener("load", () => {
    frame.contentDocument.addEventListener("click", (event) => follow(event, id, path));
    frame.focus();
    frame.dataset.ready = "";
  });
  const previous = $("#report iframe");
  if (previous) URL.revokeObjectURL(previous.src.split("#")[0]);
  shownBatch = id;
  $("#report").replaceChildren(frame);
  show("report");
}

$("#print").addEventListener("click", () => $("#report iframe").contentWindow.print());
$("#download").addEventListener(
  "click",
  guarded(() => save(`batches/${shownBatch}/report.zip`, "report.zip")),
);
