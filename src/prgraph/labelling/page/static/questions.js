// The questions view. It works from a queue, so a key press waits for neither the server nor the training.
// Only the user's own key or click takes a question off the screen.

import { byId, count, h, quoted, setText, speak } from "./dom.js";
import { inOrder, send, stamped } from "./outbox.js";
import { Picker } from "./picker.js";
import { Shelf } from "./shelf.js";
import { excerptChanges } from "./spans.js";
import { events, status, tagOf } from "./status.js";
import { idOf, runningText, sentenceLink, tagChip, wordOf } from "./text.js";
import { turnLast, unseenChanges } from "./undo.js";

const REMEMBERED = 40;

const load = inOrder();
const picker = new Picker(byId("question-picker"), answer, onKey);
// The question that each of the latest steps settled, to be asked again just as it was.
const asked = new Shelf("prgraph-asked");
// Questions that an undo pushed aside, to be asked again in their order.
const displaced = [];
let queue = { questions: [], stamp: 0, finished: false };
let current = null;
// The tag that the question on the screen has been given elsewhere.
let rival = null;
// The undone step whose question is on its way from the server.
let awaited = null;

/** With this tab's answers since the server sent it, or null if they have settled it. */
function upToDate(question) {
  const fresh = { ...question, tags: [...question.tags] };
  let isSkipped = false;
  for (const change of unseenChanges(question.stamp)) {
    const index = question.ids.indexOf(change.word);
    if (change.field === "skip" && change.word === idOf(question)) isSkipped = change.value;
    if (change.field === "tag" && index >= 0) fresh.tags[index] = change.value;
  }
  return isSkipped || fresh.tags[question.token - question.start] !== null ? null : fresh;
}

function next() {
  while (displaced.length) {
    const question = upToDate(displaced.pop());
    if (question) return question;
  }
  return queue.questions.map(upToDate).find(Boolean) ?? null;
}

function settle(step, label) {
  const { key, order } = send(step, label);
  asked.put({ key, order, question: { ...current, stamp: 0 } });
  for (const old of asked.all().slice(0, -REMEMBERED)) asked.remove(old.key);
  ask(next());
}

function answer(tag) {
  if (!current) return;
  const changes = excerptChanges(current, tag);
  const others = changes.length > 1 ? `, and changed ${count(changes.length - 1, "word")} beside it to fit` : "";
  settle({ do: "answer", changes }, `Tagged ${quoted(wordOf(current))} as ${tagOf(changes[0].value)?.name ?? tag.name}${others}`);
}

function skip() {
  if (!current) return;
  const { sentence, token } = current;
  if (rival === null) settle({ do: "skip", sentence, token, word: idOf(current) }, `Skipped ${quoted(wordOf(current))}`);
  else ask(next());
}

/** An undo brings its word back. Until that is on the screen, no key answers anything. */
export async function turn(how) {
  const step = turnLast(how);
  if (!step?.word) return;
  const isShown = current && idOf(current) === step.word;
  if (how === "redo") return isShown && ask(next());
  if (current && !isShown) displaced.push(current);
  const remembered = asked.get(step.key)?.question;
  if (remembered) return ask(remembered);
  [current, awaited] = [null, step];
  byId("question").ariaBusy = "true";
  const refusal = await step.outcome;
  const question = refusal ? null : await stamped("question", { word: step.word }).catch(() => null);
  if (awaited === step) ask(question ?? next(), question ? picker.input.value : "");
}

function onKey(event) {
  const action = { ArrowRight: skip, ArrowLeft: () => turn("undo") }[event.key];
  if (action && !event.repeat) action();
  return Boolean(action);
}

function ask(question, typed = "") {
  const wasEmpty = byId("question").hidden;
  [current, awaited] = [question, null];
  byId("question").ariaBusy = null;
  byId("question").hidden = byId("uses").hidden = !question;
  byId("no-question").hidden = Boolean(question);
  if (!question) return explainWait();
  const text = runningText(question);
  byId("question-text").replaceChildren(text);
  byId("question-text").classList.toggle("long", text.textContent.length > 220);
  byId("spot-check").hidden = !question.spotCheck;
  showRival(ownTag());
  Object.assign(byId("question-place"), { href: sentenceLink(question), textContent: `Sentence ${question.sentence + 1}` });
  picker.input.setAttribute("aria-label", `Tag of ${wordOf(question)}`);
  picker.show(question.ranked, typed);
  showUses(question);
  const suggested = tagOf(question.ranked[0]?.[0]);
  const before = question.tokens[question.token - question.start - 1];
  const where = before ? `after ${before}` : "first word";
  speak(`${wordOf(question)}, ${where}. ${suggested ? `Suggested: ${suggested.name}. ` : ""}${text.textContent}`);
  if (wasEmpty && !byId("questions").hidden && !document.querySelector("dialog[open]")) focus();
}

const ownTag = () => current.tags[current.token - current.start];

function showRival(tag) {
  rival = tag;
  const how = tag === ownTag() ? "Tagged" : "Meanwhile tagged";
  setText(byId("question-note"), tag === null ? "" : `${how} ${tagOf(tag)?.name}. Skip to leave it so.`);
}

function explainWait() {
  let message = status.advice ? "Choosing the next questions…" : "Reading the text. The first questions are on their way…";
  if (status.failure) message = "There are no questions, but you can still tag words in the Sentences view.";
  if (queue.finished) message = "Every word has been answered, skipped or handed out. Export your work from the Progress view.";
  if (status.isSilent) message = "More questions will come once the server answers.";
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

export async function refresh() {
  const shown = current;
  const fresh = await load("questions", shown ? { word: idOf(shown) } : {});
  if (fresh) queue = { ...fresh, questions: fresh.questions.map((question) => ({ ...question, stamp: fresh.stamp })) };
  if (!current && !awaited) ask(next());
  if (!fresh || !shown || current !== shown || unseenChanges(fresh.stamp).length) return;
  // Only a mend of its words changes a question that is on the screen.
  const words = (excerpt) => JSON.stringify([excerpt.sentence, excerpt.ids, excerpt.tokens]);
  if (!fresh.shownWords) ask(next());
  else if (words(fresh.shownWords) !== words(shown)) ask({ ...shown, ...fresh.shownWords, stamp: fresh.stamp }, picker.input.value);
  else showRival(fresh.shownTag);
}

/** The user may have answered this question, or changed the tag set, in another view. */
export function open() {
  ask((current && upToDate(current)) ?? next());
  return refresh();
}

export const focus = () => picker.input.focus({ preventScroll: true });

events.addEventListener("silence", () => current || explainWait());
for (const [id, action] of Object.entries({ accept: () => picker.accept(), skip, undo: () => turn("undo") })) {
  byId(id).addEventListener("click", () => {
    action();
    focus();
  });
}
