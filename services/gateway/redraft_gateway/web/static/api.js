// Calls to the gateway. The key travels only in a header, so no other site can use it.

import { currentKey } from "./session.js";

export class Refusal extends Error {
  constructor(message, status, code) {
    super(message);
    this.status = status;
    this.code = code;
  }

  get isOutage() {
    return [0, 502, 503, 504].includes(this.status);
  }
}

export const sending = (method, value, headers) => ({
  method,
  headers: { "Content-Type": "application/json", ...headers },
  body: JSON.stringify(value),
});

export async function blobWithHeaders(path, options = {}) {
  const headers = { Authorization: `Bearer ${encodeURI(currentKey())}`, ...options.headers };
  let reply, body;
  try {
    reply = await fetch(`v1/${path}`, { ...options, headers });
    body = await reply.blob();
  } catch {
    const size = options.body instanceof FormData ? ", or the files are too large for it" : "";
    throw new Refusal(`The server cannot be reached${size}.`, 0);
  }
  if (reply.ok) return [body, reply.headers];
  const problem = await body.text().then(JSON.parse).catch(() => ({}));
  throw new Refusal(problem.detail ?? `The server answered ${reply.status}.`, reply.status, problem.code);
}

export const blob = async (path, options) => (await blobWithHeaders(path, options))[0];

export const text = async (path, options) => (await blob(path, options)).text();

export const json = async (path, options) => JSON.parse(await text(path, options));

export function download(content, name) {
  const url = URL.createObjectURL(content);
  Object.assign(document.createElement("a"), { href: url, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(url), 60_000);
}
