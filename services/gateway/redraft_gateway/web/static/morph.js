// Bringing a report up to date in place, so that her focus, scroll, filter and typing all survive.

// These say what she did on the page, of which the server knows nothing.
const HERS = ["open", "data-kept"];

function copyAttributes(old, fresh) {
  for (const { name } of [...old.attributes]) {
    if (!fresh.hasAttribute(name) && !HERS.includes(name)) old.removeAttribute(name);
  }
  for (const { name, value } of fresh.attributes) {
    if (old.getAttribute(name) !== value) old.setAttribute(name, value);
  }
}

// Children are matched by id, and those without one by their order.
function morphChildren(old, fresh) {
  const children = [...fresh.childNodes];
  const wanted = new Set(children.map(({ id }) => id).filter(Boolean));
  const kept = new Map([...old.children].filter(({ id }) => wanted.has(id)).map((each) => [each.id, each]));
  let at = old.firstChild;
  const drop = () => {
    const gone = at;
    at = at.nextSibling;
    gone.remove();
  };
  for (const child of children) {
    while (at && !kept.has(at.id) && (at.id || kept.has(child.id))) drop();
    const match = kept.get(child.id) ?? (!child.id && !at?.id && at?.nodeName === child.nodeName && at);
    if (match && match === at) at = at.nextSibling;
    else old.insertBefore(match || child, at);
    if (match) morph(match, child);
  }
  while (at) drop();
}

function morph(old, fresh) {
  if (old.isEqualNode(fresh)) return;
  if (old.nodeType !== Node.ELEMENT_NODE) return void (old.data = fresh.data);
  copyAttributes(old, fresh);
  morphChildren(old, fresh);
}

function isInView(node) {
  const { top, bottom } = node.getBoundingClientRect();
  return bottom > 0 && top < innerHeight;
}

export function update(old, fresh) {
  const focused = old.contains(document.activeElement) ? document.activeElement : null;
  const pivot = focused && isInView(focused) ? focused : document.elementFromPoint(innerWidth / 2, innerHeight / 2);
  const top = pivot?.getBoundingClientRect().top;
  morph(old, fresh);
  if (pivot?.isConnected) scrollBy(0, pivot.getBoundingClientRect().top - top);
  if (!focused || document.activeElement === focused) return;
  // It moved, as a remark does that she removes, or else it went and its neighbour takes over.
  const heir = document.getElementById(focused.id) ?? document.getElementById(focused.dataset.heir);
  heir?.focus();
}
