// Every string reaches the document through h, as a text node or an attribute's value.

const svgTags = new Set(['svg', 'g', 'path', 'text', 'rect']);
const handlers = ['onclick', 'oninput', 'onchange', 'onsubmit', 'onkeydown', 'onpointermove', 'onpointerleave'];

/**
 * Makes an element from a name such as "p.note". Properties that are false or missing are left out.
 * @param {string} name
 * @param {Record<string, string | number | boolean | undefined | ((event: any) => unknown)> | null} [properties]
 * @param {...Child} children
 * @returns {Element}
 */
function h(name, properties, ...children) {
  const [tag, ...classes] = name.split('.');
  const element = svgTags.has(tag) ? document.createElementNS('http://www.w3.org/2000/svg', tag) : document.createElement(tag);
  if (classes.length) element.setAttribute('class', classes.join(' ').trim());
  for (const [key, value] of Object.entries(properties ?? {})) {
    if (typeof value === 'function') Reflect.set(element, key, value);
    else if (value !== false && value !== undefined) element.setAttribute(key, value === true ? '' : visible(String(value)));
  }
  /** @param {Child} child */
  const add = (child) => {
    if (Array.isArray(child)) child.forEach(add);
    else if (child instanceof Node) element.append(child);
    else if (child || child === 0) element.append(visible(String(child)));
  };
  add(children);
  return element;
}

/**
 * Spells out the characters that could hide or reorder what the owner reads.
 * @param {string} text
 */
function visible(text) {
  return text.replace(/[\0-\x08\x0b-\x1f\x7f-\x9f\u061c\u200b\u200e\u200f\u2028-\u202e\u2060-\u2069\ufeff]/g,
    (c) => `‹U+${c.charCodeAt(0).toString(16).toUpperCase().padStart(4, '0')}›`);
}

/**
 * Makes old look like fresh, and keeps the nodes that it can. So an update takes away no focus, scroll or typed text.
 * @param {Node} old
 * @param {Node} fresh
 */
function morph(old, fresh) {
  if (!(old instanceof Element && fresh instanceof Element)) {
    if (old.nodeValue !== fresh.nodeValue) old.nodeValue = fresh.nodeValue;
    return;
  }
  for (const name of old.getAttributeNames()) if (!fresh.hasAttribute(name)) old.removeAttribute(name);
  for (const { name, value } of fresh.attributes) if (old.getAttribute(name) !== value) old.setAttribute(name, value);
  for (const name of handlers) Reflect.set(old, name, Reflect.get(fresh, name));

  /** @param {Node} node */
  const key = (node) => (node instanceof Element ? `${node.nodeName}#${node.id}` : node.nodeName);
  /** @type {Map<string, ChildNode[]>} */
  const spare = new Map();
  for (const node of [...old.childNodes].reverse()) spare.get(key(node))?.push(node) ?? spare.set(key(node), [node]);
  const wanted = [...fresh.childNodes].map((node) => {
    const kept = spare.get(key(node))?.pop();
    if (kept) morph(kept, node);
    return kept ?? node;
  });
  for (const nodes of spare.values()) nodes.forEach((node) => node.remove());
  let next = old.firstChild;
  for (const node of wanted) {
    if (node === next) next = next.nextSibling;
    else old.insertBefore(node, next);
  }
}
