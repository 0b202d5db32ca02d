// Undo and redo, and the effect of this tab's steps on content that the server sent before it had them.

import { tell } from "./notices.js";
import { send, unseen } from "./outbox.js";
import { status } from "./status.js";

const isTurn = (step) => ["undo", "redo"].includes(step.do);
const isAboutWords = (step) => ["answer", "settle", "skip", "skip head", "recut", "split", "join", "remove"].includes(step.do);
// A step that could not be undone must not bar the way to those before it.
const stuck = new Set();

const ownStep = (key) => unseen(0).find((step) => step.key === key);

/** Where a step of this tab's begins. A mend has no such word. */
function startOf(step) {
  const { sentence, token, word } = step.changes?.[0] ?? step;
  return sentence === undefined ? {} : { place: [sentence, token], word };
}

/** The values that content with this `stamp` lacks, in order. A skip has the field "skip". */
export function unseenChanges(stamp) {
  return unseen(stamp).flatMap((step) => {
    const origin = isTurn(step) ? ownStep(step.step) : step;
    const changes = origin?.do === "skip" ? [{ ...origin, field: "skip", value: true, was: null }] : (origin?.changes ?? []);
    return step.do === "undo" ? changes.map((change) => ({ ...change, value: change.was })) : changes;
  });
}

/** Whether such content is out of date in a way that only the server can tell. */
export const isBehind = (stamp) => unseen(stamp).some((step) => isTurn(step) && !ownStep(step.step));

/** What can be undone and redone, next first, once the server has this tab's steps. */
function stacks() {
  let [undoable, redoable] = [status.undoable, status.redoable];
  const without = (steps, key) => steps.filter((step) => step.key !== key);
  for (const step of unseen(status.stamp)) {
    if (isTurn(step)) {
      const target = [...undoable, ...redoable].filter(({ key }) => key === step.step).slice(0, 1);
      [undoable, redoable] = [without(undoable, step.step), without(redoable, step.step)];
      (step.do === "undo" ? redoable : undoable).unshift(...target);
    } else if (isAboutWords(step)) {
      const listed = { key: step.key, summary: step.label, ...startOf(step) };
      [undoable, redoable] = [[listed, ...without(undoable, step.key)], []];
    }
  }
  // This tab's own come before another's.
  return { undo: [...undoable.filter(({ key }) => ownStep(key)), ...undoable], redo: redoable };
}

/** Whether the step is undone, once the server has this tab's steps. */
export function isUndone(step, stamp) {
  const last = unseen(stamp).findLast((each) => isTurn(each) && each.step === step.key);
  return last ? last.do === "undo" : step.is_undone;
}

/** `how` is "undo" or "redo". */
export function turn(how, step) {
  const summary = ownStep(step.key)?.label ?? step.summary;
  const { outcome } = send({ do: how, step: step.key }, `${how === "undo" ? "Undone" : "Redone"}: ${summary}`);
  outcome.then((refusal) => refusal && stuck.add(step.key));
  return { ...step, outcome };
}

/** Undo or redo the first of these steps that can be, and return it. */
export function turnLast(how, steps = stacks()[how]) {
  const step = steps.find(({ key }) => !stuck.has(key));
  return step ? turn(how, step) : tell(`Nothing to ${how}`);
}
