// Keeps a tab's chosen files across a reload. They are encrypted with a key that ends with the tab.
// A page that is served without TLS, other than by this computer, cannot encrypt and keeps none.

const SECRET = "redraft-vault";
const STALE_MILLISECONDS = 24 * 60 * 60 * 1000;

export const randomId = () => crypto.getRandomValues(new Uint32Array(4)).join("-");

const settled = (request, event) =>
  new Promise((resolve, reject) => {
    request.addEventListener(event, () => resolve(request.result));
    for (const failure of ["error", "abort"]) request.addEventListener(failure, () => reject(request.error));
  });

async function inStore(work) {
  const opening = indexedDB.open("redraft");
  opening.onupgradeneeded = () => opening.result.createObjectStore("files").createIndex("kept", "kept");
  const database = await settled(opening, "success");
  try {
    const transaction = database.transaction("files", "readwrite");
    const request = work(transaction.objectStore("files"));
    await settled(transaction, "complete");
    return request?.result;
  } finally {
    database.close();
  }
}

const stored = () => JSON.parse(sessionStorage.getItem(SECRET));

async function unlock() {
  if (!stored()) {
    const bytes = [...crypto.getRandomValues(new Uint8Array(32))];
    sessionStorage.setItem(SECRET, JSON.stringify({ tab: randomId(), bytes }));
  }
  const { tab, bytes } = stored();
  const key = await crypto.subtle.importKey("raw", new Uint8Array(bytes), "AES-GCM", false, ["encrypt", "decrypt"]);
  return { tab, key };
}

// False if the browser would not keep it.
export async function keep(id, bytes) {
  try {
    const { tab, key } = await unlock();
    const iv = crypto.getRandomValues(new Uint8Array(12));
    const sealed = new Blob([await crypto.subtle.encrypt({ name: "AES-GCM", iv }, key, bytes)]);
    await inStore((files) => files.put({ iv, sealed, kept: Date.now() }, [tab, id]));
    return true;
  } catch {
    return false;
  }
}

// Null if it is not there.
export async function fetchKept(id) {
  try {
    const { tab, key } = await unlock();
    const { iv, sealed } = await inStore((files) => files.get([tab, id]));
    return await crypto.subtle.decrypt({ name: "AES-GCM", iv }, key, await sealed.arrayBuffer());
  } catch {
    return null;
  }
}

// Removes this tab's files. Should that fail, they are unreadable all the same.
export async function emptyVault() {
  const tab = stored()?.tab;
  sessionStorage.removeItem(SECRET);
  if (tab) await inStore((files) => files.delete(IDBKeyRange.bound([tab], [tab, []]))).catch(() => {});
}

// What closed tabs left can no longer be read, but takes up room.
export async function sweepVault() {
  const own = stored()?.tab;
  await inStore((files) => {
    const stale = files.index("kept").getAllKeys(IDBKeyRange.upperBound(Date.now() - STALE_MILLISECONDS));
    stale.onsuccess = () => stale.result.filter(([tab]) => tab !== own).forEach((key) => files.delete(key));
  }).catch(() => {});
}
