// A sentence with each word's tag under it.

import { neededFields, shownFields, shownText } from "./columns.js";
import { h } from "./dom.js";
import { shown } from "./results.js";
import { continues, isInSpan } from "./spans.js";
import { tagOf } from "./status.js";
import { againstLine, direction, hue, language, tagChip } from "./text.js";

const DOUBTFUL_BELOW = 0.7;

export const shownTag = (sentence, token) => tagOf(shown(sentence, "tag", token));

export const rangeAround = (sentence, token) =>
  sentence.ranges.find(([first, last]) => first <= token && token <= last);

/** The first word that still lacks a checked value, or -1. */
export const firstGap = (sentence) =>
  sentence.tokens.findIndex((_, token) => neededFields(sentence).some((field) => sentence.checked[field][token] === null));

function cell(sentence, token, field) {
  if (shown(sentence, field, token) === null) {
    return neededFields(sentence).includes(field) && h("span", { class: "cell blank", title: `No ${field} yet` }, "…");
  }
  const text = shownText(sentence, field, token);
  const kind = ["cell", field, sentence.checked[field][token] === null && "machine"];
  return text ? h("bdi", { class: kind }, field === "feats" ? text.replaceAll(" ", "\n") : text) : null;
}

function word(sentence, token, selected) {
  const [before, tag, after] = [-1, 0, 1].map((step) => shownTag(sentence, token + step));
  const isChecked = sentence.checked.tag[token] !== null;
  const form = sentence.tokens[token];
  return h(
    "span",
    {
      class: [
        "word",
        selected.includes(token) && "selected",
        isInSpan(tag) && "spanned",
        continues(before, tag) && "continues",
        continues(tag, after) && "continued",
      ],
      "data-token": token,
      "--hue": tag && hue(tag),
    },
    // A sign has no direction of its own, and must take the line's for a bracket to face the right way.
    h(sentence.hits.includes(token) ? "mark" : "span", { class: "form running", dir: /[\p{L}\p{N}]/u.test(form) && "auto", lang: language }, form),
    tagChip(tag?.id, isChecked, !isChecked && sentence.confidences[token] < DOUBTFUL_BELOW),
    sentence.disputed.includes(token) && h("span", { class: "disputed", title: "The annotators disagree" }, "≠"),
    shownFields(sentence).toSorted((a, b) => Number(a === "feats") - Number(b === "feats")).map((field) => cell(sentence, token, field)),
  );
}

export function interlinear(sentence, selected) {
  const dir = direction(sentence.tokens);
  const line = h("div", { class: "words", dir, translate: "no" });
  const isAgainst = againstLine(sentence.tokens);
  let [run, multiword] = [null, null];
  for (const token of sentence.tokens.keys()) {
    const range = rangeAround(sentence, token);
    if (!range || range[0] === token) {
      run = isAgainst[token] ? (run ?? line.appendChild(h("span", { class: "run", dir: dir === "rtl" ? "ltr" : "rtl" }))) : null;
      multiword = range && (run ?? line).appendChild(h("span", { class: "multiword" }, h("bdi", { class: "spelling" }, range[2])));
    }
    (multiword ?? run ?? line).append(word(sentence, token, selected));
  }
  const isComplete = firstGap(sentence) < 0;
  return h(
    "li",
    { class: ["sentence", selected.length && "current"] },
    h(
      "span",
      { class: ["sentence-number", isComplete && "complete"], title: sentence.identifier },
      sentence.number + 1,
      isComplete && h("span", { role: "img", "aria-label": "fully checked" }, "✓"),
    ),
    line,
  );
}
