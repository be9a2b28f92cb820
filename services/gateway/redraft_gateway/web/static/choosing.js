// Choosing each draft's files, on the first view.

import { uncorrected } from "./corrections.js";
import { discard, hold, present, take } from "./steps.js";
import { $, counted, element, guarded } from "./view.js";

const MOST_DRAFTS = 9;

// A drop's `held` files are those of the pairing being checked, until others are chosen there.
function dropOf(name, invitation, held) {
  const input = element("input", { type: "file", multiple: true });
  const hint = element("span");
  const drop = element("label", { className: "drop", held }, name, hint, input);
  const describe = () => {
    const files = input.files.length ? input.files : held;
    const chosen = files.length === 1 ? files[0].name : counted(files.length, "file");
    hint.textContent = files.length ? chosen : invitation;
    drop.classList.toggle("filled", files.length > 0);
  };
  input.addEventListener("change", describe);
  for (const type of ["dragenter", "dragleave", "drop"]) {
    input.addEventListener(type, () => drop.classList.toggle("over", type === "dragenter"));
  }
  describe();
  return drop;
}

function addDrop(held = []) {
  const number = $("#drops").children.length + 1;
  $("#drops").append(dropOf(`Draft ${number}`, "Drop a zip here, or choose files", held));
  $("#add-draft").hidden = number === MOST_DRAFTS;
}

// The step whose files the drops show. Null when they must be drawn again, whichever it is.
let shownStep = null;

export function showChosen() {
  const { step } = present();
  $("#start-over").hidden = !step;
  if (step === shownStep) return;
  shownStep = step;
  $("#drops").replaceChildren();
  for (const files of step?.drafts ?? [[], []]) addDrop(files);
  const invitation = "Marked-up copies, or a zip of them. Comments inside the drafts are read anyway.";
  $("#marked-up").replaceChildren(dropOf("Your comments, if you like", invitation, step?.comments ?? []));
}

const contentOf = (drop) => ({ held: drop.held, picked: [...drop.querySelector("input").files] });

const filesOf = ({ held, picked }) => (picked.length ? Promise.all(picked.map(hold)) : held);

async function check() {
  const drops = [...$("#drops").children].map(contentOf);
  const markedUp = contentOf($("#marked-up .drop"));
  const isEmpty = ({ held, picked }) => !held.length && !picked.length;
  while (drops.length > 2 && isEmpty(drops.at(-1))) drops.pop();
  if (drops.some(isEmpty)) throw new Error(`Choose the files for draft ${drops.findIndex(isEmpty) + 1}.`);
  if (drops.some(({ picked }) => picked.length)) {
    const drafts = await Promise.all(drops.map(filesOf));
    const { step } = present();
    await take(uncorrected(drafts, await filesOf(markedUp)), step ? "Chose other files, and began the pairing again." : "");
    shownStep = null;
  } else if (markedUp.picked.length) {
    await take({ ...present().step, comments: await filesOf(markedUp) }, "Chose other comments.");
    shownStep = null;
  }
  location.hash = "pairing";
}

$("#add-draft").addEventListener("click", () => addDrop());
$("#upload").addEventListener("submit", guarded(check));
$("#start-over").addEventListener(
  "click",
  guarded(async () => {
    if (present().canUndo && !confirm("Clear these files and your corrections to their pairing?")) return;
    await discard();
    showChosen();
  }),
);
