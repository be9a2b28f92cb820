// Saving a review, one edit at a time. An edit waits here until the server has it or she gives it up.
//
// An edit has the `batch` and `position` of its pair, a `field` of the review, the `key` of an item in
// that field, and a `value`, where null leaves the matter to Redraft. A note's edit also has the note
// that she had `seen`.

import { blobWithHeaders, sending } from "./api.js";

// What names an item of each list, and what it holds.
const LISTS = { labels: ["revision", "purpose"], ticks: ["comment", "responded"], remarks: ["rule", "text"] };
const MOST_TRIES = 5;

const waiting = [];
const listeners = [];
let failure = null;
let running = null;
// Of the pair that was saved last, so that the next edit of it takes one call.
let known = null;

export const saving = () => ({ isBusy: Boolean(running), unsaved: waiting.length, failure, edit: waiting[0] });

export const onSaving = (listener) => listeners.push(listener);

// Whether or not all was saved.
export const settled = async () => void (await running);

export const isSameItem = (a, b) => ["batch", "position", "field", "key"].every((name) => a[name] === b[name]);

function valueIn(review, { field, key }) {
  if (!LISTS[field]) return review[field] ?? null;
  const [name, holds] = LISTS[field];
  return review[field]?.find((item) => item[name] === key)?.[holds] ?? null;
}

function applied(review, { field, key, value }) {
  if (!LISTS[field]) return { ...review, [field]: value ?? undefined };
  const [name, holds] = LISTS[field];
  const others = (review[field] ?? []).filter((item) => item[name] !== key);
  return { ...review, [field]: value === null ? others : [...others, { [name]: key, [holds]: value }] };
}

async function exchange(path, options) {
  const [body, headers] = await blobWithHeaders(path, options);
  return { path, review: JSON.parse(await body.text()), version: headers.get("ETag") };
}

// Applied to the review as it is now, so that what another tab saved stays. Gives the value before.
async function store(edit) {
  const path = `batches/${edit.batch}/reviews/${edit.position}`;
  for (let tries = 1; ; tries++) {
    const isFresh = known?.path !== path;
    const { review, version } = isFresh ? await exchange(path) : known;
    const before = valueIn(review, edit);
    known = null;
    if ("seen" in edit && ![edit.seen, edit.value].includes(before)) {
      if (!isFresh) continue;
      const said = before ? `Meanwhile this note was changed elsewhere, to “${before}”` : "Meanwhile this note was removed elsewhere.";
      throw Object.assign(new Error(said), { isConflict: true });
    }
    try {
      known = await exchange(path, sending("PUT", applied(review, edit), { "If-Match": version }));
      return before;
    } catch (error) {
      if (error.code !== "review_changed" || tries >= MOST_TRIES) throw error;
    }
  }
}

async function drain() {
  try {
    while (waiting.length) {
      const before = await store(waiting[0]);
      waiting.shift().onSaved?.(before);
    }
  } catch (error) {
    failure = error;
  }
}

const tell = () => listeners.forEach((listener) => listener());

function run() {
  failure = null;
  running ??= drain().then(() => {
    running = null;
    // One may have come just as the last was done.
    if (waiting.length && !failure) return run();
    tell();
  });
  tell();
  return running;
}

export function save(edit) {
  waiting.push(edit);
  return run();
}

export function tryAgain() {
  if (failure?.isConflict) delete waiting[0].seen;
  return run();
}

// Gives up the edit that failed, and later ones of the same item.
export function giveUp() {
  const [failed] = waiting;
  waiting.splice(0, Infinity, ...waiting.filter((edit) => !isSameItem(edit, failed)));
  return run();
}
