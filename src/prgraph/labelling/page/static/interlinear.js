// A sentence with each word's tag under it.

import { isValueChecked, shownValue } from "./columns.js";
import { h } from "./dom.js";
import { tagOf } from "./status.js";
import { direction, hue, isInSpan, language, tagChip } from "./text.js";

const DOUBTFUL_BELOW = 0.7;

/** The tag that a word shows: the checked one, or else the machine's. */
export const shownTag = (sentence, token) => tagOf(sentence.checked[token] ?? sentence.guesses[token]?.[0]);

export const rangeAround = (sentence, token) =>
  sentence.ranges.find(([first, last]) => first <= token && token <= last);

function continuesSpan(sentence, token) {
  const [before, tag] = [shownTag(sentence, token - 1), shownTag(sentence, token)];
  return isInSpan(before) && isInSpan(tag) && tag.name === `I${before.name.slice(1)}`;
}

function cell(sentence, token, field) {
  const value = shownValue(sentence, token, field);
  if (!value) return null;
  const kind = ["cell", field, !isValueChecked(sentence, token, field) && "machine"];
  return h("bdi", { class: kind }, field === "feats" ? value.replaceAll(" ", "\n") : value);
}

function word(sentence, token, { selected, hits, showsColumns }) {
  const tag = shownTag(sentence, token);
  const isChecked = sentence.checked[token] !== null;
  const fields = showsColumns ? ["lemma", "xpos", "feats"] : [];
  return h(
    "span",
    {
      class: [
        "word",
        selected.includes(token) && "selected",
        isInSpan(tag) && "spanned",
        continuesSpan(sentence, token) && "continues",
        continuesSpan(sentence, token + 1) && "continued",
      ],
      "data-token": token,
      "--hue": tag && hue(tag),
    },
    h(hits.includes(token) ? "mark" : "span", { class: "form running", dir: "auto", lang: language }, sentence.tokens[token]),
    tagChip(tag?.id, isChecked, !isChecked && sentence.guesses[token]?.[1] < DOUBTFUL_BELOW),
    fields.map((field) => cell(sentence, token, field)),
  );
}

export function interlinear(sentence, options) {
  const parts = [];
  for (let token = 0; token < sentence.tokens.length; token++) {
    const range = rangeAround(sentence, token);
    if (range && !parts.at(-1)?.matches(`[data-first="${range[0]}"]`)) {
      parts.push(h("span", { class: "multiword", "data-first": range[0] }, h("bdi", { class: "spelling" }, range[2])));
    }
    if (range) parts.at(-1).append(word(sentence, token, options));
    else parts.push(word(sentence, token, options));
  }
  const isComplete = !sentence.checked.includes(null);
  return h(
    "li",
    { class: ["sentence", options.selected.length && "current"] },
    h(
      "span",
      { class: ["sentence-number", isComplete && "complete"], title: sentence.identifier },
      sentence.number + 1,
      isComplete && h("span", { role: "img", "aria-label": "fully checked" }, "✓"),
    ),
    h("div", { class: "words", dir: direction(sentence.tokens), translate: "no" }, parts),
  );
}
