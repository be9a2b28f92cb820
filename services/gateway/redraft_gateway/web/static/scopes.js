// What the key may do. An element's `data-needs` names the scopes without which it is not shown.

const SCOPES = ["submit", "read", "erase"];
let granted = [];

export const may = (...scopes) => scopes.every((scope) => granted.includes(scope));

export function grant(scopes) {
  granted = scopes;
  document.body.dataset.lacks = SCOPES.filter((scope) => !may(scope)).join(" ");
}
