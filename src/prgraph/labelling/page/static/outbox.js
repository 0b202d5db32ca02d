// The user's steps, sent in order. Each waits in the browser's storage until the server has it on disk.

import { post, project } from "./api.js";
import { byId, count, setText } from "./dom.js";
import { report, tell } from "./notices.js";

const PREFIX = `prgraph:${project}:`;
const RETRY_MILLISECONDS = 1500;

// A browser may forbid storage. Then the warning before the tab closes is all that is left.
function stored(use) {
  try {
    return use(localStorage);
  } catch {
    return undefined;
  }
}

const waiting = (
  stored((storage) => Object.entries(storage).filter(([name]) => name.startsWith(PREFIX))) ?? []
)
  .map(([, text]) => JSON.parse(text))
  .sort((a, b) => a.order - b.order);
const saved = [];
const outcomes = new Map();
let order = waiting.at(-1)?.order ?? 0;
let isSending = false;
let failure = null;

export const events = new EventTarget();

/** The steps that content from the server, as of `revision`, does not yet reflect. */
export const unseen = (revision) => [...saved.filter((step) => step.revision > revision), ...waiting];

/** Queue a step. `outcome` resolves to null once it is saved, or to the reason why it was refused. */
export function send(content, label) {
  order = Math.max(order + 1, Date.now());
  const step = { ...content, label, order, key: crypto.randomUUID() };
  stored((storage) => storage.setItem(PREFIX + step.key, JSON.stringify(step)));
  waiting.push(step);
  const outcome = new Promise((resolve) => outcomes.set(step.key, resolve));
  report("refused", null);
  if (label) tell(label);
  flush();
  return { key: step.key, outcome };
}

export async function flush() {
  showStanding();
  if (isSending) return;
  isSending = true;
  while (waiting.length) {
    const [step] = waiting;
    try {
      saved.push({ ...step, ...(await post("steps", step)) });
      finish(step, null);
    } catch (error) {
      if (error.isRefusal) {
        finish(step, error.message);
        continue;
      }
      failure = error.message;
      showStanding();
      await new Promise((resolve) => setTimeout(resolve, RETRY_MILLISECONDS));
    }
  }
  isSending = false;
  events.dispatchEvent(new Event("empty"));
}

function finish(step, refusal) {
  waiting.shift();
  stored((storage) => storage.removeItem(PREFIX + step.key));
  failure = null;
  // A step without a label comes from a form, which shows the reason itself.
  if (refusal && step.label) {
    report("refused", `Not saved: ${refusal}.`);
    tell(`Not saved: ${step.label}`);
  }
  outcomes.get(step.key)?.(refusal);
  outcomes.delete(step.key);
  showStanding();
}

function showStanding() {
  const element = byId("saving");
  element.dataset.standing = failure ? "failed" : waiting.length ? "saving" : "saved";
  setText(element, failure ? "Not saved" : waiting.length ? "Saving" : "Saved");
  const held = `This browser holds ${count(waiting.length, "change")} and keeps trying`;
  report("unsaved", failure && `Not saved: ${failure}. ${held}.`);
  if (failure) report("offline", null);
}

export const isFailing = () => failure !== null;

addEventListener("beforeunload", (event) => {
  const isHeld = waiting.every((step) => stored((storage) => storage.getItem(PREFIX + step.key)));
  if (failure || !isHeld) event.preventDefault();
});
