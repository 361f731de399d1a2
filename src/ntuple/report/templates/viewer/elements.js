// Making elements, and putting numbers into words. Text only ever becomes a text node.

function fill(element, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) {
    if (name.startsWith("on")) element.addEventListener(name.slice(2), value);
    else if (value !== null && value !== undefined) element.setAttribute(name, value);
  }
  element.append(...present(children));
  return element;
}

const present = (children) => children.flat(4).filter((child) => child !== null && child !== undefined && child !== false);
const html = (tag, attributes, ...children) => fill(document.createElement(tag), attributes, children);
const part = (name) => document.getElementById(`v-${name}`);
const SVG = part("board").namespaceURI;
const svg = (tag, attributes, ...children) => fill(document.createElementNS(SVG, tag), attributes, children);

/** Fills a part anew. The keyboard's focus stays with the element that has the same `data-key`. */
function show(name, ...children) {
  const pane = part(name), key = pane.contains(document.activeElement) && document.activeElement.dataset.key;
  pane.replaceChildren(...present(children));
  if (key) pane.querySelector(`[data-key="${CSS.escape(key)}"]`)?.focus({ preventScroll: true });
}

const sum = (numbers) => numbers.reduce((total, number) => total + number, 0);
const range = (length) => [...Array(length).keys()];
const capital = (text) => text[0].toUpperCase() + text.slice(1);
const plural = (number, noun) => `${number.toLocaleString("en")} ${noun}${number === 1 ? "" : "s"}`;
const percent = (chance) => `${(100 * chance).toFixed(1)}%`;

function signed(number, digits) {
  const size = Math.abs(number).toFixed(digits);
  return (Number(size) === 0 ? "" : number < 0 ? "\u2212" : "+") + size;
}

/** Whether a key was meant for a field, or for the browser, and so is no shortcut. */
function isTyping(event) {
  const field = event.target.matches("select, textarea, input:not([type=checkbox], [type=range], [type=file])");
  return field || event.ctrlKey || event.metaKey || event.altKey;
}

/** Scrolls a pane, and never the page. */
function reveal(pane, element) {
  const outer = pane.getBoundingClientRect(), inner = element.getBoundingClientRect();
  pane.scrollTop += Math.min(inner.top - outer.top, 0) || Math.max(inner.bottom - outer.bottom, 0);
}
