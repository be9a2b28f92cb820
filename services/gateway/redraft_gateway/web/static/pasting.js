// Comparing two pasted drafts. Her text stays in the form until it has given a report.

import { blob, json, sending } from "./api.js";
import { finished, firstPage } from "./batches.js";
import { may } from "./scopes.js";
import { randomId } from "./vault.js";
import { $, beginVisit, guarded, show } from "./view.js";

const PASTED = "Pasted drafts";
// Sent again with the same key, a submission whose reply was lost is not stored twice.
let idempotencyKey = randomId();

// One to a line. A line that starts by quoting the earlier draft is a comment on that passage.
function commentsOf(typed, draft) {
  const plain = (text) => text.replace(/[‘’]/g, "'").replace(/[“”]/g, '"').replace(/\s/g, " ");
  const lines = typed.split("\n").map((line) => line.replace(/^\s*([-•*]|\d+[.)])\s+/, "").trim());
  return lines.filter(Boolean).map((line) => {
    const [, quoted, text] = /^["“](.+?)["”]\s*[:,–—-]?\s*(\S.*)$/.exec(line) ?? [];
    const at = quoted ? plain(draft).indexOf(plain(quoted)) : -1;
    if (at < 0) return { text: line };
    // The server counts code points.
    const start = [...draft.slice(0, at)].length;
    return { text, start, end: start + [...quoted].length };
  });
}

async function compare() {
  const { student, comments, ...drafts } = Object.fromEntries(new FormData($("#paste")));
  const name = student.trim();
  // The title has no name in it, since erasing a student leaves titles as they are.
  const pair = { id: PASTED, ...drafts, comments: commentsOf(comments, drafts.old), metadata: name ? { student: name } : null };
  const body = { pairs: [pair], metadata: { title: PASTED } };
  const { id } = await json("batches", sending("POST", body, { "Idempotency-Key": idempotencyKey }));
  const batch = await finished(id, beginVisit());
  if (!batch) return;
  if (batch.counts.failed) {
    show("start");
    const { error } = await json(`batches/${id}/results`);
    if (may("erase")) await blob(`batches/${id}`, { method: "DELETE" });
    throw new Error(error.message);
  }
  $("#paste").reset();
  location.hash = firstPage(batch);
}

$("#paste").addEventListener("input", () => (idempotencyKey = randomId()));
$("#paste").addEventListener("submit", guarded(compare));
