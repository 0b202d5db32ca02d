// What all views share: the tag set and the latest steps, kept up to date with other tabs and the training.

import { get } from "./api.js";
import { byId, count, percent, setText } from "./dom.js";
import { report } from "./notices.js";
import * as outbox from "./outbox.js";

const POLL_MILLISECONDS = 700;

export const status = { revision: 0, advice: 0, tags: [], history: [] };
export const events = new EventTarget();

export const tagOf = (id) => status.tags.find((tag) => tag.id === id);

let isStale = true;

async function poll() {
  let fresh;
  try {
    fresh = await get("status");
  } catch (error) {
    isStale = true;
    report("offline", outbox.isFailing() ? null : `No connection to the project: ${error.message}.`);
    return;
  }
  if (!isStale && fresh.revision < status.revision) return;
  const hasChanged = isStale || fresh.revision !== status.revision || fresh.advice !== status.advice;
  isStale = false;
  Object.assign(status, fresh);
  report("offline", null);
  report("training", fresh.failure && `Training failed: ${fresh.failure}. Your answers are still saved.`);
  const accuracy = fresh.accuracy === null ? "" : ` · about ${percent(fresh.accuracy)} right`;
  setText(byId("tally"), count(fresh.answers, "answer") + accuracy);
  if (hasChanged) events.dispatchEvent(new Event("change"));
}

export async function watch() {
  outbox.events.addEventListener("empty", poll);
  document.addEventListener("visibilitychange", poll);
  await poll();
  const again = () => setTimeout(() => (document.hidden ? again() : poll().then(again)), POLL_MILLISECONDS);
  again();
}
