// Showing the user's text and tags.

import { h, meta } from "./dom.js";
import { isInSpan } from "./spans.js";
import { status, tagOf } from "./status.js";

// The blocks that Unicode reserves for right-to-left scripts.
const RIGHT_TO_LEFT = /[\u0590-\u08ff\ufb1d-\ufdff\ufe70-\ufefc\u{10800}-\u{10fff}\u{1e800}-\u{1efff}]/u;

/** Of the text, for fonts and screen readers. Empty if it is unknown. */
export const language = meta("language").replaceAll("_", "-");

/** By most of the words: dir="auto" would follow the first, which may be a foreign name. */
export function direction(tokens) {
  const words = tokens.filter((token) => /\p{L}/u.test(token));
  return 2 * words.filter((word) => RIGHT_TO_LEFT.test(word)).length > words.length ? "rtl" : "ltr";
}

/** For each word, whether it is in a run that goes against the line, as a foreign name does. */
export function againstLine(tokens) {
  const line = direction(tokens);
  const isAgainst = tokens.map((token) => /\p{L}/u.test(token) && direction([token]) !== line);
  // Signs between two such words go with them, and so does a number after one. Brackets face as the line does.
  const joins = (token) => !/[\p{L}\p{Ps}\p{Pe}\p{Pi}\p{Pf}]/u.test(token);
  let last = null;
  for (const [index, token] of tokens.entries()) {
    if (last !== null && (isAgainst[index] || (joins(token) && /\p{N}/u.test(token)))) isAgainst.fill(true, last, index + 1);
    if (isAgainst[index]) last = index;
    else if (!joins(token)) last = null;
  }
  return isAgainst;
}

/** A colour for each tag, or for each type of span. The golden angle keeps neighbours apart. */
export function hue(tag) {
  const first = status.spans ? status.tags.find(({ name }) => name.slice(1) === tag.name.slice(1)) : tag;
  return (175 + 137.5 * first.id) % 360;
}

export function tagChip(id, isChecked = true, isDoubtful = false) {
  const tag = tagOf(id);
  if (!tag) return h("span", { class: "tag machine none" }, h("span", { class: "unseen" }, "no tag"));
  const isOutside = status.spans && tag.name === "O";
  return h(
    "bdi",
    {
      class: ["tag", !isChecked && "machine", isDoubtful && "doubtful", isOutside && "outside"],
      title: tag.description || null,
      "--hue": hue(tag),
    },
    tag.name,
    !isChecked && h("span", { class: "unseen" }, ", unchecked"),
  );
}

export const idOf = (excerpt) => excerpt.ids[excerpt.token - excerpt.start];

export const wordOf = (excerpt) => excerpt.tokens[excerpt.token - excerpt.start];

/** Words with the spacing that they had, and one of them marked. Checked spans around it are underlined. */
export function runningText(excerpt) {
  const { tokens, spaces, tags, start, isCut } = excerpt;
  const words = tokens.map((token, index) => {
    const tag = tagOf(tags[index]);
    let word = token;
    if (start + index >= excerpt.token && start + index < excerpt.token + (excerpt.length ?? 1)) word = h("mark", {}, token);
    else if (isInSpan(tag)) word = h("span", { class: "in-span", title: tag.name, "--hue": hue(tag) }, token);
    return [word, spaces[index] === false ? null : " "];
  });
  return h("p", { dir: direction(tokens), lang: language, translate: "no" }, start > 0 && "… ", words, isCut && "…");
}

export const sentenceLink = ({ sentence, token }) => `#sentences/${sentence + 1}/${token + 1}`;

export const treeLink = ({ sentence, token }) => `#trees/${sentence + 1}/${token + 1}`;
