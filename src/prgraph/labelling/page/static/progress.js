// The progress view. No row of its lists moves while the user may be aiming at it.

import { chart } from "./chart.js";
import { byId, count, h, percent, quoted, redraw, setText } from "./dom.js";
import "./export.js";
import { tell } from "./notices.js";
import { inOrder, send, unseen } from "./outbox.js";
import { excerptChanges } from "./spans.js";
import { tagOf } from "./status.js";
import { showTags } from "./tagset.js";
import { forgetSettled, showTeam } from "./team.js";
import { runningText, sentenceLink, tagChip, wordOf } from "./text.js";
import { isUndone, turn as turnStep, turnLast } from "./undo.js";
import { showValidation } from "./validation.js";

const FIRST_STEPS = 10;

const load = inOrder();
const number = (value) => value.toLocaleString("en");
// Every slip that has been listed since the view was opened, by its link.
const slips = new Map();
let history = { steps: [], stamp: 0 };
let wantedSteps = FIRST_STEPS;

function figures({ answers, skipped, handedOut, tokens, sentences, complete, trees, estimates }) {
  const [, , accuracy, low, high] = estimates.at(-1) ?? [];
  const notes = [`of ${count(tokens, "word")}`, skipped && `${number(skipped)} skipped`, handedOut && `${number(handedOut)} out in sheets`];
  const estimate = [percent(accuracy), `likely ${percent(low)} to ${percent(high)}`];
  return [
    ["Answers", number(answers), notes.filter(Boolean).join("; ")],
    ["Estimated accuracy", ...(answers === tokens ? ["–", "no machine tag is left"] : estimates.length ? estimate : ["–", "needs more answers"])],
    ["Fully checked", number(complete), `of ${count(sentences, "sentence")}${trees === null ? "" : `; ${count(trees, "tree")}`}`],
  ].map(([name, value, note]) =>
    h("div", { class: "card" }, h("dt", {}, name), h("dd", { class: "figure" }, value), h("dd", { class: "caption" }, note)),
  );
}

function slipRow(link) {
  const slip = slips.get(link);
  const isSettled = slip.isChosen || !slip.isListed;
  function choose(tag) {
    const latest = slips.get(link);
    if (latest.isChosen || !latest.isListed || !tag) return;
    latest.isChosen = true;
    const { outcome } = send({ do: "answer", changes: excerptChanges(latest, tag) }, `Tagged ${quoted(wordOf(slip))} as ${tag.name}`);
    drawSlips();
    // From then on the server's list says whether it is settled, so that an undo brings it back.
    outcome.then(refresh).then(() => (latest.isChosen = false));
  }
  const choice = (verb, tag) =>
    h("button", { "aria-disabled": String(isSettled), onclick: () => choose(tagOf(tag)) }, `${verb} `, tagChip(tag));
  return h(
    "li",
    { class: isSettled && "settled" },
    h("a", { class: "running grow", href: link }, runningText(slip)),
    h("span", { class: "actions" }, choice("Keep", slip.given), choice("Change to", slip.likely)),
  );
}

const drawSlips = () => redraw(byId("slips"), [...slips.keys()].map(slipRow));

/** A slip that is settled stays in its row, and new ones go at the end. */
function adoptSlips(listed) {
  for (const slip of slips.values()) slip.isListed = false;
  for (const slip of listed) {
    const old = slips.get(sentenceLink(slip));
    slips.set(sentenceLink(slip), Object.assign(old?.given === slip.given ? old : slip, { isListed: true, tags: slip.tags }));
  }
  drawSlips();
}

function stepRow(step) {
  const time = new Date(step.time);
  const isToday = time.toDateString() === new Date().toDateString();
  const verb = isUndone(step, history.stamp) ? "Redo" : "Undo";
  function onclick() {
    turnStep(verb.toLowerCase(), step);
    drawHistory();
  }
  return h(
    "li",
    { "data-key": step.key, class: verb === "Redo" && "undone" },
    h("span", { class: "grow" }, step.author && h("bdi", { class: "caption" }, `${step.author}: `), step.summary, step.is_set_aside && h("div", { class: "notice" }, "Set aside: it clashes with another mend")),
    h("time", { class: "caption", datetime: step.time }, time.toLocaleString([], isToday ? { timeStyle: "short" } : { dateStyle: "medium" })),
    h("button", { class: "quiet", "aria-label": `${verb}: ${step.summary}`, onclick }, verb),
  );
}

function drawHistory() {
  const list = byId("history");
  const top = history.steps.findIndex(({ key }) => key === list.firstElementChild?.getAttribute("data-key"));
  // New steps wait until the pointer has left, or they would push another button under it.
  const steps = list.matches(":hover") && list.firstElementChild?.getAttribute("data-key") ? (top < 0 ? null : history.steps.slice(top)) : history.steps;
  if (steps) redraw(list, steps.length ? steps.map(stepRow) : [h("li", { class: "caption" }, "None yet.")]);
}

function fileRow([name, size], _, files) {
  const onclick = () => send({ do: "remove", file: name }, `Removed ${quoted(name)}. Undo that under Changes`);
  return h(
    "li",
    { "data-file": name },
    h("bdi", { class: "grow" }, name || "unnamed"),
    h("span", { class: "caption" }, count(size, "sentence")),
    files.length > 1 && h("button", { class: "quiet", "aria-label": `Remove ${name}`, onclick }, "Remove"),
  );
}

export async function refresh() {
  const progress = await load("progress", { steps: wantedSteps, answers: !byId("history-large").checked });
  if (!progress) return;
  redraw(byId("figures"), figures(progress));
  redraw(byId("chart"), chart(progress.estimates, byId("chart").clientWidth));
  adoptSlips(progress.slips);
  const finding = slips.size ? "Your other answers point to a different tag for these words." : "None stands out.";
  setText(byId("slips-note"), progress.reviewing && !slips.size ? "Looking through your answers…" : finding);
  showTeam(progress.team, refresh);
  showValidation(progress.validation, progress.sentences);
  showTags(progress.counts);
  redraw(byId("files"), progress.files.map(fileRow));
  history = { steps: progress.history, stamp: progress.stamp };
  byId("history-earlier").hidden = !progress.hasEarlier;
  drawHistory();
}

/** Here, a sheet or a change to the tag set can be undone from the keyboard too. */
export function turn(how) {
  // It is the topmost row that goes, so a step that the list has yet to show must not be passed over.
  if (how === "undo" && unseen(history.stamp).some((step) => !step.step)) return tell("Still saving; try again");
  turnLast(how, how === "undo" ? history.steps.filter((step) => !isUndone(step, history.stamp)) : undefined);
  drawHistory();
}

export function open() {
  slips.clear();
  forgetSettled();
  return refresh();
}

export const focus = () => byId("progress").focus({ preventScroll: true });

byId("history").addEventListener("mouseleave", drawHistory);
byId("history-large").addEventListener("change", refresh);
byId("history-earlier").addEventListener("click", () => {
  wantedSteps *= 4;
  refresh();
});
