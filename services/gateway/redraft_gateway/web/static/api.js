// Calls to the gateway. The key lives as long as the tab, and travels only in a header.

export class Refusal extends Error {
  constructor(message, status) {
    super(message);
    this.status = status;
  }
}

export const session = {
  get key() {
    return sessionStorage.getItem("redraft-key");
  },
  set key(key) {
    if (key) sessionStorage.setItem("redraft-key", key);
    else sessionStorage.removeItem("redraft-key");
  },
};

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
  throw new Refusal(problem.detail ?? `The server answered ${reply.status}.`, reply.status);
}

export async function json(path, options) {
  return (await call(path, options)).json();
}

export async function save(path, name) {
  const url = URL.createObjectURL(await (await call(path)).blob());
  Object.assign(document.createElement("a"), { href: url, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(url), 60_000);
}
