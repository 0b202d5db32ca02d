// The questions view. It works from a queue, so a key press waits for neither the server nor the training.

import { get, latestOnly } from "./api.js";
import { byId, count, h, quoted, setText, speak } from "./dom.js";
import { send, unseen } from "./outbox.js";
import { Picker } from "./picker.js";
import { status, tagOf } from "./status.js";
import { runningText, sentenceLink, tagChip, wordOf } from "./text.js";
import { placesOf, undoLast, undoneKeys } from "./undo.js";

const load = latestOnly();
const picker = new Picker(byId("question-picker"), answer, onKey);
const askedBy = new Map();
// Questions that an undo pushed aside, to be asked again in their order.
const displaced = [];
let queue = { questions: [], revision: 0, finished: false };
let current = null;

const placeOf = ({ sentence, token }) => String([sentence, token]);

function next() {
  const undone = undoneKeys();
  const steps = unseen(queue.revision).filter((step) => ["answer", "skip"].includes(step.do) && !undone.has(step.key));
  const settled = new Set(steps.flatMap(placesOf).map(String));
  return displaced.pop() ?? queue.questions.find((question) => !settled.has(placeOf(question))) ?? null;
}

function settle(step, label) {
  askedBy.set(send(step, label).key, current);
  ask(next());
}

function answer(tag) {
  if (!current) return;
  const { sentence, token, spotCheck } = current;
  const answers = [{ sentence, token, spotCheck, tag: tag.id }];
  settle({ do: "answer", answers }, `Tagged ${quoted(wordOf(current))} as ${tag.name}`);
}

function skip() {
  const { sentence, token } = current;
  settle({ do: "skip", sentence, token }, `Skipped ${quoted(wordOf(current))}`);
}

export async function undo() {
  const step = undoLast();
  if (!step) return;
  let question = askedBy.get(step.key);
  if (!step.isOwn) {
    const [sentence, token] = step.place;
    question = await get("question", { sentence, token }).catch(() => null);
  }
  if (!question) return;
  if (current && placeOf(current) !== placeOf(question)) displaced.push(current);
  ask(question);
}

function onKey(event) {
  const action = { ArrowRight: skip, ArrowLeft: undo }[event.key];
  if (action && !event.repeat) action();
  return Boolean(action);
}

function ask(question) {
  const wasEmpty = !current;
  current = question;
  byId("question").hidden = byId("uses").hidden = !question;
  byId("no-question").hidden = Boolean(question);
  if (!question) return explainWait();
  const text = runningText(question);
  byId("question-text").replaceChildren(text);
  byId("question-text").classList.toggle("long", text.textContent.length > 220);
  byId("spot-check").hidden = !question.spotCheck;
  Object.assign(byId("question-place"), { href: sentenceLink(question), textContent: `Sentence ${question.sentence + 1}` });
  picker.input.setAttribute("aria-label", `Tag of ${wordOf(question)}`);
  picker.show(question.ranked);
  showUses(question);
  const suggested = tagOf(question.ranked[0]?.[0]);
  const before = question.tokens[question.token - question.start - 1];
  const where = before ? `after ${before}` : "first word";
  speak(`${wordOf(question)}, ${where}. ${suggested ? `Suggested: ${suggested.name}. ` : ""}${text.textContent}`);
  if (wasEmpty && !byId("questions").hidden && !document.querySelector("dialog[open]")) focus();
}

function explainWait() {
  let message = status.advice ? "Choosing the next questions…" : "Reading the text. The first questions are on their way…";
  if (status.failure) message = "There are no questions, but you can still tag words in the Sentences view.";
  if (queue.finished) message = "Every word has been answered or skipped. Export your work from the Progress view.";
  setText(byId("no-question"), message);
}

function showUses({ uses }) {
  setText(byId("uses-title"), uses.total ? count(uses.total, "other use") : "No other use in the text");
  byId("uses-list").replaceChildren(
    ...uses.shown.map((use) =>
      h("li", {}, h("div", { class: "running grow" }, runningText(use)), use.tag !== null && tagChip(use.tag, use.checked)),
    ),
  );
}

/** The question on the screen stays as it is, since the user may be about to answer it. */
export async function refresh() {
  const shown = current;
  const fresh = await load("questions", shown ? { sentence: shown.sentence, token: shown.token } : {});
  if (!fresh) return;
  queue = fresh;
  picker.refresh();
  const isAnsweredElsewhere = fresh.isSettled && current === shown && !unseen(fresh.revision).length;
  if (!current || isAnsweredElsewhere) ask(next());
}

export function open() {
  if (!current) ask(null);
  return refresh();
}

export const focus = () => picker.input.focus({ preventScroll: true });

for (const [id, action] of Object.entries({ accept: () => picker.accept(), skip, undo })) {
  byId(id).addEventListener("click", () => {
    action();
    focus();
  });
}
