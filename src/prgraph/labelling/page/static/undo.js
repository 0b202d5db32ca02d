// Undoing: this tab's own steps first, and then those that the project remembers.

import { tell } from "./notices.js";
import { send, unseen } from "./outbox.js";
import { status } from "./status.js";

const ABOUT_WORDS = ["answer", "skip"];

export const undoneKeys = () => new Set(unseen(0).flatMap((step) => (step.do === "undo" ? step.step : [])));

/** The places that a step of this tab's is about, as [sentence, token]. */
export const placesOf = (step) => (step.answers ?? [step]).map(({ sentence, token }) => [sentence, token]);

export function undoStep({ key, summary }) {
  send({ do: "undo", step: key }, `Undone: ${summary}`);
}

/** Undo the last step about words, and return it. Sheets and the tag set are undone from their list only. */
export function undoLast() {
  const undone = undoneKeys();
  const own = unseen(0)
    .filter((step) => ABOUT_WORDS.includes(step.do))
    .map((step) => ({ key: step.key, summary: step.label, place: placesOf(step)[0] ?? placesOf(step.cells[0])[0], isOwn: true }));
  const earlier = status.history.filter((step) => step.kind === "answers");
  const step = [...own.reverse(), ...earlier].find(({ key }) => !undone.has(key));
  if (step) undoStep(step);
  else tell("Nothing to undo");
  return step;
}
