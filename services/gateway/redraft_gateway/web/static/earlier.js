// The list of a teacher's reports, kept up to date while any is being made.

import { blob, json } from "./api.js";
import { firstPage, progressOf, rename, titleOf } from "./batches.js";
import { clearSearch } from "./erasing.js";
import { $, button, counted, element, guarded, pause, when } from "./view.js";

let olderCursor = null;

function facts(batch) {
  const said = [when(batch.created_at), batch.finished_at ? counted(batch.counts.total, "pair") : progressOf(batch)];
  if (batch.status === "cancelled") said.push("cancelled");
  if (batch.expires_at) said.push(`kept until ${new Date(batch.expires_at).toLocaleDateString([], { dateStyle: "medium" })}`);
  return said.join(" · ");
}

function batchRow(batch) {
  const [link, about] = [element("a", { href: firstPage(batch) }), element("p", { className: "quiet small" })];
  const renaming = button("Rename", () => rename(row.batch, row.update));
  const erasing = button("Erase", async () => {
    if (!confirm(`Erase “${titleOf(row.batch)}” and its essays from the server?`)) return;
    await blob(`batches/${batch.id}`, { method: "DELETE" });
    await listBatches();
  });
  [renaming.dataset.needs, erasing.dataset.needs] = ["submit", "erase"];
  const row = element("li", {}, element("div", {}, link, about), renaming, erasing);
  row.update = (now) => {
    row.batch = now;
    link.textContent = titleOf(now);
    about.textContent = facts(now);
    renaming.ariaLabel = `Rename ${titleOf(now)}`;
    erasing.ariaLabel = `Erase ${titleOf(now)}`;
  };
  row.update(batch);
  return row;
}

export async function listBatches(cursor) {
  const page = await json(`batches?${new URLSearchParams({ limit: 10, ...(cursor && { cursor }) })}`);
  if (!cursor) $("#earlier ul").replaceChildren();
  $("#earlier ul").append(...page.batches.map(batchRow));
  if (!cursor) clearSearch();
  $("#earlier").hidden = $("#forget").hidden = !$("#earlier li");
  olderCursor = page.next_cursor;
  $("#older").hidden = !olderCursor;
}

async function followBatches() {
  for (;;) {
    await pause();
    if ($("#start").hidden) continue;
    for (const row of [...$("#earlier ul").children].filter(({ batch }) => !batch.finished_at)) {
      await json(`batches/${row.batch.id}`).then(row.update, (error) => {
        if (error.status === 404) row.remove();
        if (error.status === 401) throw error;
      });
    }
  }
}

$("#older").addEventListener("click", guarded(() => listBatches(olderCursor)));
guarded(followBatches)();
