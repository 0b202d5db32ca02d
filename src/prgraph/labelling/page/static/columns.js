// The lemma, features and XPOS of the selected words: what is shown, and the fields that correct them.

import { byId, h, quoted } from "./dom.js";
import { shown } from "./results.js";
import { status } from "./status.js";

const LABELS = { lemma: "Lemma", feats: "Features", xpos: "XPOS" };
const NO_FEATURES = "_";
const container = byId("editor-columns");
// What the fields stand for. A field writes to its own, wherever the selection has gone since.
let bound = {};

export const shownFields = (sentence) => (byId("show-columns").checked ? Object.keys(LABELS).filter((field) => field in sentence.checked) : []);

/** The fields in which a finished sentence has a checked value for every word. */
export const neededFields = (sentence) => ["tag", ...shownFields(sentence).filter((field) => status.columns.includes(field))];

/** As text to read or edit. */
export function shownText(sentence, field, token) {
  const value = shown(sentence, field, token) ?? "";
  if (field !== "feats") return value;
  return value === NO_FEATURES ? "" : value.replaceAll("|", " ");
}

/** What accepting the sentence checks. A blank means no features only if no machine value is on its way. */
export function acceptedChanges(sentence) {
  return ["tag", ...shownFields(sentence)].flatMap((field) => {
    const values = sentence.checked[field];
    const blank = field === "feats" && !status.fillsColumns && values.some(Boolean) ? NO_FEATURES : null;
    return values.flatMap((was, token) => {
      const value = sentence.guessed[field][token] ?? blank;
      return was === null && value !== null ? { sentence: sentence.number, token, word: sentence.ids[token], field, value, was } : [];
    });
  });
}

const inputs = () => /** @type {HTMLInputElement[]} */ ([...container.querySelectorAll("[name]")]);

export const isEditing = () => inputs().some((input) => input.value !== input.defaultValue);

/** Save what has been typed. */
export const commitAll = () => inputs().forEach((input) => input.dispatchEvent(new Event("change")));

/** `record` makes a step, and `onLeave` is called when the user is done with a field. */
export function showColumns(sentence, tokens, record, onLeave) {
  const place = String([sentence.number, tokens.map((token) => sentence.ids[token]), shownFields(sentence)]);
  if (place !== bound.place) {
    bound = { place, tokens };
    container.replaceChildren(...shownFields(sentence).map((field) => fieldOf(bound, field, record, onLeave)));
  }
  bound.sentence = sentence;
  container.hidden = !container.children.length;
  for (const input of inputs()) {
    // What the user is typing, or has yet to put right, stays.
    if (input.value !== input.defaultValue) continue;
    const texts = new Set(tokens.map((token) => shownText(sentence, input.name, token)));
    const text = texts.size > 1 ? "" : [...texts][0];
    if (text !== input.value) input.value = input.defaultValue = text;
    const isChecked = tokens.every((token) => sentence.checked[input.name][token] !== null);
    input.classList.toggle("machine", !isChecked);
    input.dataset.differs = String(texts.size > 1);
    input.ariaDescription = isChecked ? null : "unchecked";
    input.placeholder = texts.size > 1 ? "various" : isChecked && input.name === "feats" ? "none" : "";
  }
}

function fieldOf(own, field, record, onLeave) {
  async function commit(accepts = false) {
    const { value, defaultValue } = input;
    const canAccept = input.matches(".machine[data-differs=false]") && (value || field === "feats");
    if (value === defaultValue && !(accepts && canAccept)) return;
    const { sentence, tokens } = own;
    const stored = value.trim() || (field === "feats" ? NO_FEATURES : null);
    const changes = tokens.map((token) => ({ sentence: sentence.number, token, word: sentence.ids[token], field, value: stored, was: sentence.checked[field][token] }));
    const words = tokens.map((token) => sentence.tokens[token]).join(" ");
    input.defaultValue = value;
    const refusal = await record(changes, `Set ${field.toUpperCase()} of ${quoted(words)} to ${quoted(value)}`);
    input.setAttribute("aria-invalid", String(Boolean(refusal)));
    if (!refusal) return;
    // News is held back while the field is being put right, and the next try must not start from this one.
    for (const { token, was } of changes) own.sentence.checked[field][token] = was;
    if (input.value === input.defaultValue) Object.assign(input, { defaultValue, value });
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

addEventListener("pagehide", commitAll);
