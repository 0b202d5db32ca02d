// Switching between the views, and the keys that work in all of them.

import { around, byId } from "./dom.js";
import { flush } from "./outbox.js";
import * as progress from "./progress.js";
import * as questions from "./questions.js";
import "./refusals.js";
import * as sentences from "./sentences.js";
import { events, watch } from "./status.js";
import * as trees from "./trees.js";

/**
 * @typedef {object} View
 * @property {(numbers: number[], parameters: URLSearchParams, name: string) => unknown} open
 * @property {() => unknown} refresh
 * @property {() => void} focus
 * @property {(how: "undo" | "redo") => unknown} turn
 */

/** @type {Map<string, View>} */
const views = new Map(Object.entries({ questions, heads: trees, sentences, trees, progress }));
let view = views.get("questions");

async function route() {
  const [path, query] = location.hash.slice(1).split("?");
  const [typed, ...numbers] = path.split("/");
  const name = views.has(typed) ? typed : "questions";
  const opened = (view = views.get(name));
  // A question about a head is one of the questions, but shows a tree.
  const [section, tab] = name === "heads" ? ["trees", "questions"] : [name, name];
  for (const each of document.querySelectorAll("main > section")) each.toggleAttribute("hidden", each.id !== section);
  for (const link of byId("views").querySelectorAll("a")) link.ariaCurrent = link.hash === `#${tab}` ? "page" : null;
  for (const link of byId("kinds").querySelectorAll("a")) link.ariaCurrent = link.hash === `#${name}` ? "true" : null;
  byId("kinds").hidden = tab !== "questions";
  scrollTo(0, 0);
  await opened.open(numbers.map(Number), new URLSearchParams(query), name);
  if (view === opened) view.focus();
}

function onKey(event) {
  if (document.querySelector("dialog[open]") || event.isComposing) return;
  const { target } = event;
  const isTyping = target.matches("textarea, input:not([type=checkbox])") && (target.role !== "combobox" || target.value !== "");
  // The key's place counts too, for keyboards that have no Z.
  const letter = (/^[a-z]$/i.test(event.key) ? event.key : event.code.replace("Key", "")).toLowerCase();
  if (isTyping) return;
  if ((event.ctrlKey || event.metaKey) && !event.altKey && (letter === "z" || (letter === "y" && event.ctrlKey))) {
    event.preventDefault();
    if (!event.repeat) view.turn(letter === "y" || event.shiftKey ? "redo" : "undo");
  } else if (event.key === "?") {
    event.preventDefault();
    byId("keys").showModal();
  }
}

// The second click of a double one would land on whatever the first brought under the pointer.
document.addEventListener("click", (event) => {
  if (event.detail < 2 || !around(event, "button, [role=option], #problems a")) return;
  event.preventDefault();
  event.stopPropagation();
  if (!document.querySelector("dialog[open]") && view !== progress) view.focus();
}, { capture: true });
// After a click on nothing in particular, the keys go on working.
document.addEventListener("click", () => {
  if (document.activeElement === document.body && getSelection().isCollapsed) view.focus();
});
document.addEventListener("keydown", onKey);
byId("show-keys").addEventListener("click", () => byId("keys").showModal());
for (const id of ["keys", "mend-dialog"]) {
  byId(id).addEventListener("close", () => {
    if (document.querySelector("dialog[open]")) return;
    // Chromium gives a field its focus back but not its caret, and so it would take no letters.
    if (document.activeElement instanceof HTMLElement) document.activeElement.blur();
    view.focus();
  });
}
addEventListener("hashchange", route);
// A link to the view that is open changes no address.
for (const id of ["views", "kinds"]) byId(id).addEventListener("click", (event) => around(event, "a")?.getAttribute("href") === location.hash && view.focus());

flush();
await watch();
events.addEventListener("change", () => view.refresh());
route();
