// What the page tells the user: problems, and the last step.

import { byId, h } from "./dom.js";

const problems = new Map();

/** Show a problem until it is reported as null. There is one of each kind at most. */
export function report(kind, message) {
  if ((problems.get(kind)?.textContent ?? null) === message) return;
  problems.get(kind)?.remove();
  problems.delete(kind);
  if (message) problems.set(kind, byId("problems").appendChild(h("p", {}, message)));
}

export function tell(message) {
  byId("last-step").replaceChildren(h("span", {}, message));
}
