// Comparing two pasted drafts. Her text stays in the form until it has given a report.

import { blob, json, sending } from "./api.js";
import { finished, firstPage } from "./batches.js";
import { randomId } from "./vault.js";
import { $, beginVisit, guarded, show } from "./view.js";

const PASTED = "Pasted drafts";
// Sent again with the same key, a submission whose reply was lost is not stored twice.
let idempotencyKey = randomId();

async function compare() {
  const { student, ...drafts } = Object.fromEntries(new FormData($("#paste")));
  const name = student.trim();
  // The title has no name in it, since erasing a student leaves titles as they are.
  const body = { pairs: [{ id: PASTED, ...drafts, metadata: name ? { student: name } : null }], metadata: { title: PASTED } };
  const { id } = await json("batches", sending("POST", body, { "Idempotency-Key": idempotencyKey }));
  const batch = await finished(id, beginVisit());
  if (!batch) return;
  if (batch.counts.failed) {
    show("start");
    const { error } = await json(`batches/${id}/results`);
    await blob(`batches/${id}`, { method: "DELETE" });
    throw new Error(error.message);
  }
  $("#paste").reset();
  location.hash = firstPage(batch);
}

$("#paste").addEventListener("input", () => (idempotencyKey = randomId()));
$("#paste").addEventListener("submit", guarded(compare));
