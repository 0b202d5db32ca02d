// A word's lemma, features and XPOS: what is shown, and the fields that correct it.

import { byId, h, quoted } from "./dom.js";
import { send } from "./outbox.js";
import { apply } from "./results.js";

const LABELS = { lemma: "Lemma", feats: "Features", xpos: "XPOS" };
const NO_FEATURES = "_";
const container = byId("editor-columns");
let shownPlace = "";

/** The checked value, or else the machine's, as text to read or edit. */
export function shownValue(sentence, token, field) {
  const value = sentence.columns[field]?.[token] ?? sentence.guessedColumns[field]?.[token] ?? "";
  if (field !== "feats") return value;
  return value === NO_FEATURES ? "" : value.replaceAll("|", " ");
}

export const isValueChecked = (sentence, token, field) => sentence.columns[field][token] !== null;

/** What accepting the sentence checks. Where other words have features, a blank means that there are none. */
export function shownCells(sentence) {
  return Object.entries(sentence.columns).flatMap(([field, values]) => {
    const blank = field === "feats" && values.some(Boolean) ? NO_FEATURES : null;
    return values.flatMap((checked, token) => {
      const value = sentence.guessedColumns[field]?.[token] ?? blank;
      return checked === null && value !== null ? { sentence: sentence.number, token, field, value } : [];
    });
  });
}

/** `onLeave` is called when the user is done with a field. */
export function showColumns(sentence, token, onLeave) {
  const place = String([sentence.number, token]);
  if (place !== shownPlace) {
    shownPlace = place;
    const fields = Object.keys(LABELS).filter((field) => field in sentence.columns);
    container.replaceChildren(...fields.map((field) => fieldOf(sentence, token, field, onLeave)));
  }
  for (const input of container.querySelectorAll("[name]")) {
    // What the user is typing, or has yet to put right, stays.
    if (input.value !== input.defaultValue) continue;
    const value = shownValue(sentence, token, input.name);
    if (value !== input.value) input.value = input.defaultValue = value;
    markChecked(input, isValueChecked(sentence, token, input.name));
  }
}

function markChecked(input, checked) {
  input.classList.toggle("machine", !checked);
  input.ariaDescription = checked ? null : "unchecked";
  input.placeholder = checked && input.name === "feats" ? "none" : "";
}

function fieldOf(sentence, token, field, onLeave) {
  async function commit(accepts = false) {
    const { value, defaultValue } = input;
    if (value === defaultValue && !(accepts && input.matches(".machine") && (value || field === "feats"))) return;
    const step = { do: "answer", answers: [], cells: [{ sentence: sentence.number, token, field, value }] };
    input.defaultValue = value;
    markChecked(input, true);
    apply(step);
    const label = `Set ${field.toUpperCase()} of ${quoted(sentence.tokens[token])} to ${quoted(value)}`;
    const refusal = await send(step, label).outcome;
    input.setAttribute("aria-invalid", String(Boolean(refusal)));
    if (refusal) Object.assign(input, { defaultValue, value });
    container.dispatchEvent(new Event("settled"));
  }
  const input = h(field === "feats" ? "textarea" : "input", {
    name: field,
    dir: "auto",
    autocomplete: "off",
    spellcheck: "false",
    onchange: () => commit(),
    onkeydown: (event) => {
      if (event.isComposing || !["Enter", "Escape"].includes(event.key)) return;
      event.preventDefault();
      if (event.key === "Escape") input.value = input.defaultValue;
      else commit(true);
      onLeave();
    },
  });
  return h("label", {}, LABELS[field], input);
}
