// Switching between the views, and the keys that work in all of them.

import { byId } from "./dom.js";
import { flush } from "./outbox.js";
import * as progress from "./progress.js";
import * as questions from "./questions.js";
import "./refusals.js";
import * as sentences from "./sentences.js";
import { events, watch } from "./status.js";

const views = new Map(Object.entries({ questions, sentences, progress }));
let view = questions;

async function route() {
  const [path, query] = location.hash.slice(1).split("?");
  const [typed, ...numbers] = path.split("/");
  const name = views.has(typed) ? typed : "questions";
  const opened = (view = views.get(name));
  for (const other of views.keys()) byId(other).hidden = other !== name;
  for (const link of document.querySelectorAll("nav a")) link.ariaCurrent = link.hash === `#${name}` ? "page" : null;
  scrollTo(0, 0);
  await opened.open(numbers.map(Number), new URLSearchParams(query));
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
  if (event.detail < 2 || !event.target.closest("button, [role=option], #problems a")) return;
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
byId("keys").addEventListener("close", () => view.focus());
addEventListener("hashchange", route);
// A link to the view that is open changes no address.
document.querySelector("nav").addEventListener("click", ({ target }) => target.hash === location.hash && view.focus());

flush();
await watch();
events.addEventListener("change", () => view.refresh());
route();
