// Which view an address stands for, and signing in and out.

import { blob, json } from "./api.js";
import { showChosen } from "./choosing.js";
import { listBatches } from "./earlier.js";
import { showPairing } from "./pairing.js";
import "./pasting.js";
import { isReportRoute, showReport } from "./report.js";
import { flushReview } from "./review.js";
import { grant, may } from "./scopes.js";
import { currentKey, followLink, shareKey, signIn, signOutEverywhere, takeSignOutReason } from "./session.js";
import { sweepVault } from "./vault.js";
import { $, beginVisit, complain, guarded, show } from "./view.js";

async function sayWho() {
  const { tenant, teacher, scopes, signed_in_by } = await json("session");
  grant(scopes);
  $("#who b").textContent = teacher ? `${teacher}, ${tenant}` : tenant;
  $("#who").title = signed_in_by === "link" ? "By the link from “redraft serve”" : "By a key";
  $("#who").hidden = $("#sign-out").hidden = false;
}

async function showStart(isHere) {
  if (may("read")) await listBatches();
  if (!isHere()) return;
  showChosen();
  show("start");
}

async function open(isHere) {
  if (followLink()) return;
  if (!currentKey()) return show("sign-in");
  if ($("#who").hidden) await sayWho();
  if (isReportRoute()) return showReport(isHere);
  if (location.hash !== "#pairing") return showStart(isHere);
  return showPairing(isHere).catch(async (error) => {
    if (error.code === "files_lost") await showStart(isHere);
    throw error;
  });
}

const route = guarded(() =>
  open(beginVisit()).catch((error) => {
    throw Object.assign(error, { retry: error.isOutage && (() => route()) });
  }),
);

$("#sign-in form").addEventListener("submit", (event) => {
  event.preventDefault();
  signIn($("#key").value.trim().replace(/^.*#token=/, ""));
  $("#key").value = "";
  route();
});

$("#sign-out").addEventListener("click", async () => {
  await flushReview();
  const reached = await blob("session", { method: "DELETE" }).then(
    () => true,
    (error) => !error.isOutage,
  );
  signOutEverywhere(reached ? "" : "You are signed out here, but the server could not be told.");
});

addEventListener("hashchange", () => route());
// A link to the present address changes nothing by itself, though that address may have failed.
addEventListener("click", (event) => {
  const link = event.target.closest("a[href^='#']");
  const isPlain = !(event.defaultPrevented || event.ctrlKey || event.metaKey || event.shiftKey);
  if (isPlain && link?.hash === location.hash) route();
});
for (const dialog of document.querySelectorAll("dialog")) addEventListener("hashchange", () => dialog.close());

route();
shareKey(route);
const reason = takeSignOutReason();
if (reason) complain(reason);
sweepVault();
