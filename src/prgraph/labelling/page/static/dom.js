// Building elements. Strings only ever become text nodes and attribute values, never markup.

export const byId = /** @type {ById} */ ((id) => document.getElementById(id));

/** What the server wrote into the page's head. */
export const meta = (key) => document.querySelector(`meta[name=${key}]`).getAttribute("content");

/** The nearest element around an event's target that matches, or null. */
export const around = (event, selector) => /** @type {HTMLElement} */ (event.target.closest(selector));

function filled(element, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) {
    if (name.startsWith("on")) element.addEventListener(name.slice(2), value);
    else if (name.startsWith("--")) element.style.setProperty(name, value);
    else if (name === "class" && value) element.setAttribute(name, [value].flat().filter(Boolean).join(" "));
    else if (value != null && value !== false) element.setAttribute(name, value);
  }
  element.append(...children.flat(Infinity).filter((child) => child != null && child !== false));
  return element;
}

export const h = (name, attributes = {}, ...children) =>
  filled(document.createElement(name), attributes, children);

export const svg = (name, attributes = {}, ...children) =>
  filled(document.createElementNS("http://www.w3.org/2000/svg", name), attributes, children);

/** Replace a container's children if they differ, and leave the focus on the control that had it. */
export function redraw(container, children) {
  const old = [...container.childNodes];
  if (old.length === children.length && old.every((node, index) => node.isEqualNode(children[index]))) return;
  const controls = () => [...container.querySelectorAll("a, button")];
  const focused = controls().indexOf(document.activeElement);
  container.replaceChildren(...children);
  if (focused >= 0) (controls()[focused] ?? controls().at(-1) ?? container).focus({ preventScroll: true });
}

/** A live region is read out again whenever its text is set. */
export function setText(element, text) {
  if (element.textContent !== text) element.textContent = text;
}

export const speak = (text) => setText(byId("spoken"), text);

export const count = (number, noun) => `${number.toLocaleString("en")} ${noun}${number === 1 ? "" : "s"}`;

export const percent = (share) => `${Math.round(100 * share)}%`;

/** Isolated, so that a right-to-left word does not reorder the message around it. */
export const quoted = (word) => `“\u2068${word}\u2069”`;
