// Signing in, the first view, and which view an address stands for.

import { call, json, newIdempotencyKey, posting, session, signOut, takeSignOutReason } from "./api.js";
import { clearSearch } from "./erasing.js";
import { showPairing } from "./pairing.js";
import { showReport } from "./report.js";
import { $, complain, counted, element, guarded, show, when } from "./view.js";

const REPORT_ROUTE = /^#(\w+)\/((?:students\/)?[\w-]+\.html)(?:~(\w+))?$/;
const PASTED = "Pasted drafts";
let olderCursor = null;
let pasteKey = newIdempotencyKey();

const firstPage = (batch) =>
  `#${batch.id}/${batch.metadata?.title === PASTED ? "students/001.html" : "index.html"}`;

function batchRow(batch) {
  const title = String(batch.metadata?.title ?? "Class report");
  const facts = [when(batch.created_at), counted(batch.counts.total, "pair")];
  if (batch.status !== "completed") facts.push(batch.status);
  if (batch.expires_at) facts.push(`kept until ${new Date(batch.expires_at).toLocaleDateString([], { dateStyle: "medium" })}`);
  const link = element("a", { href: firstPage(batch) }, title);
  const erase = element("button", { type: "button", ariaLabel: `Erase ${title}` }, "Erase");
  erase.addEventListener(
    "click",
    guarded(async () => {
      if (!confirm(`Erase “${title}” and its essays from the server?`)) return;
      await call(`batches/${batch.id}`, { method: "DELETE" });
      await listBatches();
    }),
  );
  return element("li", {}, element("div", {}, link, element("p", { className: "quiet small" }, facts.join(" · "))), erase);
}

async function listBatches(cursor) {
  const page = await json(`batches?${new URLSearchParams({ limit: 10, ...(cursor && { cursor }) })}`);
  if (!cursor) $("#earlier ul").replaceChildren();
  $("#earlier ul").append(...page.batches.map(batchRow));
  if (!cursor) clearSearch();
  $("#earlier").hidden = $("#forget").hidden = !$("#earlier li");
  olderCursor = page.next_cursor;
  $("#older").hidden = !olderCursor;
}

async function route() {
  if (!session.key) return show("sign-in");
  const report = REPORT_ROUTE.exec(location.hash);
  if (report) return showReport(...report.slice(1));
  if (location.hash === "#pairing") return showPairing();
  await listBatches();
  show("start");
}

$("#sign-in form").addEventListener(
  "submit",
  guarded(async () => {
    session.key = $("#key").value.trim();
    $("#key").value = "";
    await route();
  }),
);

$("#sign-out").addEventListener("click", () => signOut());

$("#paste").addEventListener("input", () => (pasteKey = newIdempotencyKey()));

$("#paste").addEventListener(
  "submit",
  guarded(async () => {
    const pair = { id: PASTED, ...Object.fromEntries(new FormData($("#paste"))) };
    const body = { pairs: [pair], metadata: { title: PASTED } };
    const batch = await json("batches", posting(body, { "Idempotency-Key": pasteKey }));
    $("#paste").reset();
    location.hash = firstPage(batch);
  }),
);

$("#older").addEventListener("click", guarded(() => listBatches(olderCursor)));
addEventListener("hashchange", guarded(route));
const reason = takeSignOutReason();
guarded(route)();
if (reason) complain(reason);
