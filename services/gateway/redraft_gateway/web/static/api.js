// Calls to the gateway. The key lives as long as the tab, and travels only in a header.

export class Refusal extends Error {
  constructor(message, status, code) {
    super(message);
    this.status = status;
    this.code = code;
  }
}

export const session = {
  get key() {
    return sessionStorage.getItem("redraft-key");
  },
  set key(key) {
    sessionStorage.setItem("redraft-key", key);
  },
};

// Loading afresh leaves no essay or name behind for the next person at this computer.
export function signOut(reason) {
  sessionStorage.clear();
  if (reason) sessionStorage.setItem("redraft-signed-out", reason);
  document.documentElement.hidden = true;
  location.replace(location.pathname);
}

export function takeSignOutReason() {
  const reason = sessionStorage.getItem("redraft-signed-out");
  sessionStorage.removeItem("redraft-signed-out");
  return reason;
}

// Sent again with the same key, a submission whose reply was lost is not stored twice.
// crypto.randomUUID is missing on pages that are served without TLS.
export const newIdempotencyKey = () => crypto.getRandomValues(new Uint32Array(4)).join("-");

export const posting = (value, headers) => ({
  method: "POST",
  headers: { "Content-Type": "application/json", ...headers },
  body: JSON.stringify(value),
});

export async function call(path, options = {}) {
  const headers = { Authorization: `Bearer ${encodeURI(session.key)}`, ...options.headers };
  let reply;
  try {
    reply = await fetch(`v1/${path}`, { ...options, headers });
  } catch {
    const size = options.body ? ", or the files are too large for it" : "";
    throw new Refusal(`The server cannot be reached${size}.`, 0);
  }
  if (reply.ok) return reply;
  const problem = await reply.json().catch(() => ({}));
  throw new Refusal(problem.detail ?? `The server answered ${reply.status}.`, reply.status, problem.code);
}

export async function json(path, options) {
  return (await call(path, options)).json();
}

export async function save(path, name) {
  const url = URL.createObjectURL(await (await call(path)).blob());
  Object.assign(document.createElement("a"), { href: url, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(url), 60_000);
}
