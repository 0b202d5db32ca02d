// The field that takes an arc, as a head's number, a relation or both: "3", "nsubj", "3 nsubj".

import { byId, h } from "./dom.js";

const NEW_NAME = /^[\p{L}][\p{L}\p{N}:_-]*$/u;

export const input = byId("arc-input");
const list = byId("arc-relations");
let [known, options, active, drawn] = [[], [], -1, ""];

/** What is typed: a head, as a token or -1 for the root, and a relation's start. */
export function typed() {
  const [, digits, rest] = input.value.normalize("NFKC").match(/^\s*(\d*)[\s,]*(.*?)\s*$/su);
  return { head: digits ? Number(digits) - 1 : null, letters: rest };
}

/** The relation that Enter would give, if any is being typed. */
export const chosen = () => options[active]?.[0] ?? null;

function matches(letters) {
  const query = letters.toLowerCase();
  function closeness([name, about]) {
    const [folded, words] = [name.toLowerCase(), about.split(/\W+/)];
    const inAbout = [about === query, about.startsWith(query), words.some((word) => word.startsWith(query))];
    return [name === letters, folded === query, folded.startsWith(query), ...inAbout, folded.includes(query)].indexOf(true);
  }
  const found = known.filter((each) => closeness(each) >= 0).sort((a, b) => closeness(a) - closeness(b));
  const isNew = NEW_NAME.test(letters) && !known.some(([name]) => name.toLowerCase() === query);
  return isNew ? [...found, [letters, "a new relation"]] : found;
}

/** `relations` holds [name, description]. */
export function showRelations(relations, onPick) {
  const { letters } = typed();
  const wanted = JSON.stringify([letters, relations]);
  if (wanted === drawn) return;
  drawn = wanted;
  known = relations;
  options = letters ? matches(letters) : known;
  const option = ([name, about], index) =>
    h(
      "li",
      { id: `relation-${index}`, class: letters ? "row" : "chip", role: "option", title: about || null, onmousedown: (event) => event.preventDefault(), onclick: () => onPick(name) },
      h("bdi", { class: "name" }, name),
      h("bdi", { class: "description" }, about),
    );
  list.replaceChildren(...options.map(option));
  input.ariaInvalid = String(!options.length);
  // A slip of the hand must not make a relation up, so a new one is chosen at once only if it is a subtype.
  const isUsual = options.length > 1 || known.some(([name]) => name === options[0]?.[0].split(":")[0] || name === options[0]?.[0]);
  highlight(letters && isUsual ? 0 : -1);
}

export const moveHighlight = (by) => highlight((Math.max(active, by < 0 ? 0 : -1) + by + options.length) % options.length);

function highlight(index) {
  const option = list.children[index];
  active = option ? index : -1;
  for (const each of list.children) each.ariaSelected = String(each === option);
  if (option) input.setAttribute("aria-activedescendant", option.id);
  else input.removeAttribute("aria-activedescendant");
  option?.scrollIntoView({ block: "nearest" });
}
