// What the official validator would reject in the finished sentences.

import { byId, count, h, redraw, setText } from "./dom.js";
import { runningText, sentenceLink, treeLink } from "./text.js";

function verdict({ hasValidator, hasTrees, finished, isChecking, basic, total }, sentences) {
  if (!hasValidator) return "To check the treebank here, install the official validator: pip install udtools";
  if (!hasTrees || !finished) return "The validator checks the finished sentences: those whose tags and tree are all checked. There is none yet.";
  const left = finished < sentences ? ` The other ${(sentences - finished).toLocaleString("en")} are left out of a treebank’s files.` : "";
  if (isChecking) return `Checking ${count(finished, "finished sentence")}…`;
  const found = basic ? `${count(basic, "error")} in format (levels 1 and 2)` : "valid at level 2";
  const higher = total > basic ? `, with ${count(total - basic, "error")} against the guidelines (levels 3 to 5)` : "";
  return `${count(finished, "finished sentence")}: ${found}${higher}.${left}`;
}

export function showValidation(validation, sentences) {
  setText(byId("validation-note"), verdict(validation, sentences));
  const row = (item) =>
    h(
      "li",
      {},
      h("a", { class: "running grow", href: (item.isOfTree ? treeLink : sentenceLink)(item) }, runningText(item)),
      h("p", { class: "caption" }, h("span", { class: "badge" }, `Level ${item.level}`), " ", item.message),
    );
  redraw(byId("rejections"), validation.rejections.map(row));
}
