// The fields that correct a word's lemma, features and second tag.

import { byId, h, quoted } from "./dom.js";
import { send } from "./outbox.js";
import { apply } from "./results.js";

const LABELS = { LEMMA: "Lemma", FEATS: "Features", UPOS: "UPOS", XPOS: "XPOS" };
const container = byId("editor-columns");
let shownPlace = "";

/** `onLeave` is called when the user is done with a field. */
export function showColumns(sentence, token, onLeave) {
  const place = String([sentence.number, token]);
  if (place !== shownPlace) {
    shownPlace = place;
    const fields = Object.keys(LABELS).filter((field) => field in sentence.columns);
    container.replaceChildren(...fields.map((field) => fieldOf(sentence, token, field, onLeave)));
  }
  for (const input of container.querySelectorAll("input")) {
    // What the user is typing, or has yet to put right, stays.
    if (input.value !== input.defaultValue) continue;
    input.value = input.defaultValue = sentence.columns[input.name][token];
  }
}

function fieldOf(sentence, token, field, onLeave) {
  async function commit() {
    const { value, defaultValue } = input;
    if (value === defaultValue) return;
    const step = { do: "correct", sentence: sentence.number, token, field, value };
    input.defaultValue = value;
    apply(step);
    const refusal = await send(step, `Set ${field} of ${quoted(sentence.tokens[token])} to ${quoted(value)}`).outcome;
    input.setAttribute("aria-invalid", String(Boolean(refusal)));
    if (refusal) Object.assign(input, { defaultValue, value });
  }
  const input = h("input", {
    name: field,
    dir: "auto",
    autocomplete: "off",
    spellcheck: "false",
    onchange: commit,
    onkeydown: (event) => {
      if (event.isComposing || !["Enter", "Escape"].includes(event.key)) return;
      if (event.key === "Escape") input.value = input.defaultValue;
      commit();
      onLeave();
    },
  });
  return h("label", {}, LABELS[field], input);
}
