// The progress view.

import { latestOnly } from "./api.js";
import { chart } from "./chart.js";
import { byId, count, h, percent, quoted, redraw, setText } from "./dom.js";
import "./export.js";
import { tell } from "./notices.js";
import { send } from "./outbox.js";
import { status, tagOf } from "./status.js";
import { showTags } from "./tagset.js";
import { runningText, sentenceLink, tagChip, wordOf } from "./text.js";
import { undoneKeys, undoStep } from "./undo.js";

const load = latestOnly();
const number = (value) => value.toLocaleString("en");

function figures({ answers, skipped, tokens, sentences, complete, estimates }) {
  const [, , accuracy, low, high] = estimates.at(-1) ?? [];
  return [
    ["Answers", number(answers), `of ${count(tokens, "word")}${skipped ? `; ${number(skipped)} skipped` : ""}`],
    ["Estimated accuracy", ...(estimates.length ? [percent(accuracy), `likely ${percent(low)} to ${percent(high)}`] : ["–", "needs more answers"])],
    ["Fully checked", number(complete), `of ${count(sentences, "sentence")}`],
  ].map(([name, value, note]) =>
    h("div", { class: "card" }, h("dt", {}, name), h("dd", { class: "figure" }, value), h("dd", { class: "caption" }, note)),
  );
}

function slipRow(slip) {
  const { sentence, token } = slip;
  const choice = (verb, tag) => {
    const label = `Tagged ${quoted(wordOf(slip))} as ${tagOf(tag)?.name}`;
    return h("button", { onclick: () => send({ do: "answer", answers: [{ sentence, token, tag }] }, label) }, `${verb} `, tagChip(tag));
  };
  return h(
    "li",
    {},
    h("a", { class: "running grow", href: sentenceLink(slip) }, runningText(slip)),
    h("span", { class: "actions" }, choice("Keep", slip.given), choice("Change to", slip.likely)),
  );
}

function stepRow(step) {
  const time = new Date(step.time);
  const isToday = time.toDateString() === new Date().toDateString();
  return h(
    "li",
    { "data-key": step.key },
    h("span", { class: "grow" }, step.summary),
    h("time", { class: "caption", datetime: step.time }, time.toLocaleString([], isToday ? { timeStyle: "short" } : { dateStyle: "medium" })),
    h("button", { class: "quiet", "aria-label": `Undo: ${step.summary}`, onclick: () => undoStep(step) }, "Undo"),
  );
}

export async function refresh() {
  const progress = await load("progress");
  if (!progress) return;
  const { slips, reviewing } = progress;
  redraw(byId("figures"), figures(progress));
  redraw(byId("chart"), chart(progress.estimates, byId("chart").clientWidth));
  const finding = slips.length ? "Your other answers point to a different tag for these words." : "None stands out.";
  setText(byId("slips-note"), reviewing && !slips.length ? "Looking through your answers…" : finding);
  redraw(byId("slips"), slips.map(slipRow));
  showTags(progress.counts);
  redraw(byId("history"), status.history.length ? status.history.map(stepRow) : [h("li", { class: "caption" }, "None yet.")]);
}

export function undo() {
  const undone = undoneKeys();
  const step = status.history.find(({ key }) => !undone.has(key));
  if (step) undoStep(step);
  else tell("Nothing to undo");
}

export const open = refresh;

export const focus = () => byId("progress").focus({ preventScroll: true });
