// What all views share: the tag set and the latest steps, kept up to date with other tabs and the training.

import { NO_ANSWER } from "./api.js";
import { byId, count, percent, setText } from "./dom.js";
import { report } from "./notices.js";
import * as outbox from "./outbox.js";

const POLL_MILLISECONDS = 700;
// A suspended server refuses nothing: it only keeps quiet.
const PATIENCE_MILLISECONDS = 3000;

export const status = { stamp: 0, tags: [], columns: [], undoable: [], redoable: [] };
export const events = new EventTarget();

export const tagOf = (id) => status.tags.find((tag) => tag.id === id);

let isStale = true;
let [asked, answered] = [0, 0];

function setSilence(cause) {
  status.isSilent = cause !== null;
  outbox.setSilence(cause);
  events.dispatchEvent(new Event("silence"));
}

async function poll() {
  const own = ++asked;
  const seen = outbox.known.key;
  const alarm = setTimeout(() => own > answered && setSilence(NO_ANSWER), PATIENCE_MILLISECONDS);
  const fresh = await outbox.stamped("status", { seen }).catch((error) => error);
  clearTimeout(alarm);
  if (own < answered) return;
  answered = own;
  setSilence(fresh instanceof Error ? fresh.message : null);
  if (fresh instanceof Error) isStale = true;
  else if (fresh.isReplaced) byId("replaced").open || byId("replaced").showModal();
  else adopt(fresh, seen);
}

function adopt(fresh, seen) {
  const hasChanged = isStale || ["key", "advice", "parser", "stamp"].some((name) => fresh[name] !== status[name]);
  isStale = false;
  if (outbox.known.key === seen) outbox.known.key = fresh.key;
  Object.assign(status, fresh);
  report("training", fresh.failure && `Training failed: ${fresh.failure}. Your answers are still saved.`);
  const accuracy = fresh.accuracy === null ? "" : ` · about ${percent(fresh.accuracy)} right`;
  setText(byId("tally"), count(fresh.answers, "answer") + accuracy);
  if (hasChanged) events.dispatchEvent(new Event("change"));
}

export async function watch() {
  outbox.events.addEventListener("empty", poll);
  outbox.events.addEventListener("refused", () => (isStale = true));
  document.addEventListener("visibilitychange", poll);
  byId("replaced").addEventListener("close", () => location.reload());
  await poll();
  const again = () => setTimeout(() => (document.hidden ? again() : poll().then(again)), POLL_MILLISECONDS);
  again();
}
