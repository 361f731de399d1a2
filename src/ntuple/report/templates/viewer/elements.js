// Making elements, and putting numbers into words. Text only ever becomes a text node.

const DATA = JSON.parse(document.getElementById("viewer-data").textContent);
const SIDES = ["arm", "control"];

function fill(element, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) {
    if (name.startsWith("on")) element.addEventListener(name.slice(2), value);
    else if (value !== null) element.setAttribute(name, value);
  }
  element.append(...present(children));
  return element;
}

const present = (children) => children.flat(3).filter((child) => child !== null && child !== false);
const html = (tag, attributes, ...children) => fill(document.createElement(tag), attributes, children);
const part = (name) => document.getElementById(`v-${name}`);
const show = (name, ...children) => part(name).replaceChildren(...present(children));
const SVG = part("board").namespaceURI;
const svg = (tag, attributes, ...children) => fill(document.createElementNS(SVG, tag), attributes, children);

const sum = (numbers) => numbers.reduce((total, number) => total + number, 0);
const range = (length) => [...Array(length).keys()];
const capital = (text) => text[0].toUpperCase() + text.slice(1);
const plural = (number, noun) => `${number.toLocaleString("en")} ${noun}${number === 1 ? "" : "s"}`;
const percent = (chance) => `${(100 * chance).toFixed(1)}%`;

function signed(number, digits) {
  const size = Math.abs(number).toFixed(digits);
  return (Number(size) === 0 ? "" : number < 0 ? "\u2212" : "+") + size;
}

/** Such as "2 wheat, 1 ore". */
function cardsInWords(counts, names = DATA.resources) {
  return counts.flatMap((count, kind) => (count > 0 ? [`${count} ${names[kind]}`] : [])).join(", ");
}

const sideBadge = (side) => html("i", { class: `side ${SIDES[side]}`, "aria-hidden": true }, "AC"[side]);

/** Scrolls a pane, and never the page. */
function reveal(pane, element) {
  const outer = pane.getBoundingClientRect(), inner = element.getBoundingClientRect();
  pane.scrollTop += Math.min(inner.top - outer.top, 0) || Math.max(inner.bottom - outer.bottom, 0);
}
