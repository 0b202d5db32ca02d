// The user's steps, sent in order. Each waits in the browser's storage until the server has it on disk.

import { get, post } from "./api.js";
import { byId, count, meta, setText } from "./dom.js";
import { report, tell } from "./notices.js";
import { Shelf } from "./shelf.js";

const RETRY_MILLISECONDS = 1000;

const shelf = new Shelf("prgraph");
const waiting = shelf.all();
const saved = [];
const outcomes = new Map();
let order = waiting.at(-1)?.order ?? 0;
let isSending = false;
let failure = null;
let silence = null;

export const events = new EventTarget();

/** The key of a step that the project had when the page last heard from it. */
export const known = { key: meta("seen") };

/** This tab's steps that content with this `stamp` may not reflect yet. A refused one is not among them. */
export const unseen = (stamp) => [...saved.slice(stamp), ...waiting];

export async function stamped(path, query) {
  const stamp = saved.length;
  return { ...(await get(path, query)), stamp };
}

/** A `stamped` that gives null if it fails, which the next poll makes up for, or if a later call has come back first. */
export function inOrder() {
  let [asked, answered] = [0, 0];
  return async (path, query) => {
    const own = ++asked;
    const content = await stamped(path, query).catch(() => null);
    if (!content || own < answered) return null;
    answered = own;
    return content;
  };
}

/** Queue a step. `outcome` resolves to null once it is saved, or to the reason why it was refused. */
export function send(content, label) {
  order = Math.max(order + 1, Date.now());
  const step = { ...content, label, order, key: crypto.randomUUID(), seen: known.key };
  shelf.put(step);
  waiting.push(step);
  const outcome = new Promise((resolve) => outcomes.set(step.key, resolve));
  if (label) tell(label);
  events.dispatchEvent(new CustomEvent("sent", { detail: step }));
  flush();
  return { key: step.key, order, outcome };
}

export async function flush() {
  showStanding();
  if (isSending) return;
  isSending = true;
  while (waiting.length) {
    const [step] = waiting;
    try {
      const { seen, remark, tree } = await post("steps", step);
      known.key = seen;
      saved.push(step);
      if (remark) tell(`${step.label}, ${remark}`);
      if (tree) events.dispatchEvent(new CustomEvent("parsed", { detail: { ...tree, stamp: saved.length } }));
      finish(step, null);
    } catch (error) {
      if (error.isRefusal) {
        finish(step, error);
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
  // Before the step leaves its shelf, so that it is never in neither place.
  if (refusal) events.dispatchEvent(new CustomEvent("refused", { detail: { step, refusal } }));
  shelf.remove(step.key);
  failure = null;
  outcomes.get(step.key)?.(refusal?.message ?? null);
  outcomes.delete(step.key);
  showStanding();
}

/** Resolves once the server has, or has refused, every step so far. */
export const drained = () =>
  waiting.length ? new Promise((resolve) => events.addEventListener("empty", resolve, { once: true })) : null;

/** Why the project cannot be reached, or null once it can. */
export function setSilence(cause) {
  silence = cause;
  showStanding();
}

function showStanding() {
  const element = byId("saving");
  const cause = waiting.length ? (failure ?? silence) : null;
  element.dataset.standing = cause ? "failed" : waiting.length ? "saving" : "saved";
  setText(element, cause ? "Not saved" : waiting.length ? "Saving" : "Saved");
  const held = `This browser holds ${count(waiting.length, "change")} and keeps trying`;
  report("connection", cause ? `Not saved: ${cause}. ${held}.` : silence && `No connection to the project: ${silence}.`);
}

addEventListener("beforeunload", (event) => {
  if (failure || !waiting.every((step) => shelf.get(step.key))) event.preventDefault();
});
