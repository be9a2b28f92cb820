// Finding a student's essays by name, and erasing the ones that the teacher ticks.

import { blob, json, sending } from "./api.js";
import { $, counted, element, guarded, when } from "./view.js";

let searched = "";

async function findAll(name) {
  const found = [];
  let cursor = null;
  do {
    const page = await json("pairs/search", sending("POST", { name, cursor }));
    found.push(...page.pairs);
    cursor = page.next_cursor;
  } while (cursor);
  return found;
}

function matchRow(match) {
  const drafts = match.metadata?.drafts;
  const facts = [match.title ?? "Class report", when(match.created_at)];
  if (Array.isArray(drafts)) facts.push(`draft ${drafts.join(" to ")}`);
  const about = element(
    "span",
    {},
    element("strong", {}, match.student),
    element("span", { className: "quiet small" }, facts.join(" · ")),
    element("span", { className: "small" }, match.opening ? `Begins “${match.opening}”` : "No essay was compared."),
  );
  // Nothing starts ticked: two students may have this name.
  return element("li", {}, element("label", {}, element("input", { type: "checkbox", match }), about));
}

async function search(news = "") {
  const found = await findAll(searched);
  $("#matches ul").replaceChildren(...found.map(matchRow));
  $("#matches").hidden = !found.length;
  $("#found").textContent = `${news}${counted(found.length, "pair")} of drafts found for “${searched}”.`;
}

export function clearSearch() {
  $("#find").reset();
  $("#matches ul").replaceChildren();
  $("#matches").hidden = true;
  $("#found").textContent = "";
}

$("#find").addEventListener(
  "submit",
  guarded(async () => {
    searched = $("#name").value.trim();
    await search();
  }),
);

$("#matches").addEventListener(
  "submit",
  guarded(async () => {
    const chosen = [...document.querySelectorAll("#matches :checked")].map(({ match }) => match);
    if (!chosen.length) throw new Error("Tick the drafts to erase.");
    const what = `${counted(chosen.length, "pair")} of drafts`;
    if (!confirm(`Erase ${what} from the server? This cannot be undone.`)) return;
    for (const { batch_id, position } of chosen) {
      await blob(`batches/${batch_id}/positions/${position}`, { method: "DELETE" });
    }
    await search(`${what} erased. `);
  }),
);
