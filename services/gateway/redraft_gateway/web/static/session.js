// Who is signed in. The key is kept for as long as a tab that has it is open.

import { emptyVault, randomId } from "./vault.js";

const KEY = "redraft-key";
const REASON = "redraft-signed-out";
const LINK = /^#token=([\w-]+)$/;
// Reaches only this site's own tabs.
const tabs = new BroadcastChannel("redraft");

export const currentKey = () => sessionStorage.getItem(KEY);

export const signIn = (key) => sessionStorage.setItem(KEY, key);

// Loading afresh leaves no essay or name behind for the next person at this computer.
async function startAfresh(key, reason) {
  document.documentElement.hidden = true;
  const emptied = emptyVault();
  sessionStorage.clear();
  if (key) signIn(key);
  if (reason) sessionStorage.setItem(REASON, reason);
  await emptied;
  location.replace(location.pathname);
}

export function signOutEverywhere(reason) {
  tabs.postMessage({ endsAll: true });
  return startAfresh(null, reason);
}

// Spares the tabs that have another key, such as the link of a server that was started again.
export function dropKey(reason) {
  tabs.postMessage({ ended: currentKey() });
  return startAfresh(null, reason);
}

export function takeSignOutReason() {
  const reason = sessionStorage.getItem(REASON);
  sessionStorage.removeItem(REASON);
  return reason;
}

// Signs in by a secret link, and takes it out of the address. True if the page is loading afresh.
export function followLink() {
  const secret = LINK.exec(location.hash)?.[1];
  if (!secret) return false;
  history.replaceState(null, "", location.pathname);
  const isOthers = currentKey() && currentKey() !== secret;
  if (isOthers) startAfresh(secret);
  else signIn(secret);
  return isOthers;
}

// A link that is opened in a new tab gets its key from the tabs that are open.
export function shareKey(onSignIn) {
  const asking = randomId();
  tabs.addEventListener("message", ({ data }) => {
    const own = currentKey();
    if (own && (data.endsAll || data.ended === own)) startAfresh();
    else if (own && data.asks) tabs.postMessage({ key: own, answers: data.asks });
    else if (!own && data.answers === asking) {
      signIn(data.key);
      onSignIn();
    }
  });
  if (!currentKey() && !sessionStorage.getItem(REASON)) tabs.postMessage({ asks: asking });
}
