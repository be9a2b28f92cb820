// What the views know of a batch: its name, its address, and waiting for it to end.

import { json, sending } from "./api.js";
import { $, ask, counted, pause, show } from "./view.js";

export const CLASS_PAGE = "index.html";

const givenTitle = (batch) => (typeof batch.metadata?.title === "string" ? batch.metadata.title : "");

export const titleOf = (batch) => givenTitle(batch) || "Class report";

export const firstPage = (batch) => `#${batch.id}/${batch.counts.total === 1 ? "students/001.html" : CLASS_PAGE}`;

export const progressOf = ({ counts }) => `${counts.succeeded + counts.failed} of ${counted(counts.total, "pair")} done`;

export function rename(batch, onRenamed) {
  $("#new-title").value = givenTitle(batch);
  ask($("#renaming"), async () => {
    await onRenamed(await json(`batches/${batch.id}`, sending("PATCH", { title: $("#new-title").value.trim() })));
  });
  $("#new-title").select();
}

// The batch once it has ended, with its progress shown meanwhile. Null if the teacher left first.
export async function finished(id, isHere) {
  while (isHere()) {
    const batch = await json(`batches/${id}`).catch((error) => {
      if (!error.isOutage || $("#progress").hidden) throw error;
      $("#progress [role=status]").textContent = "Waiting for the server…";
    });
    if (!isHere()) break;
    if (batch?.finished_at) return batch;
    if (batch) {
      const { total, succeeded, failed } = batch.counts;
      Object.assign($("#progress progress"), { max: total, value: succeeded + failed });
      $("#progress [role=status]").textContent = progressOf(batch);
      show("progress", titleOf(batch));
    }
    await pause();
  }
  return null;
}
