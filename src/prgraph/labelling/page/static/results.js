// The page of sentences that a search found, kept up to date without dropping any from under the user.

import { latestOnly } from "./api.js";
import { unseen } from "./outbox.js";
import { undoneKeys } from "./undo.js";

const [loadSearch, loadSentences] = [latestOnly(), latestOnly()];

export const results = { sentences: [], hits: new Map(), total: 0, offset: 0, size: 20 };

/** Show a step at once, before the server has it. */
export function apply(step) {
  const find = (number) => results.sentences.find((sentence) => sentence.number === number);
  for (const { sentence, token, tag } of step.answers ?? []) {
    if (find(sentence)) find(sentence).checked[token] = tag;
  }
  if (step.do === "correct" && find(step.sentence)) find(step.sentence).columns[step.field][step.token] = step.value;
}

function adopt({ sentences, revision }) {
  const undone = undoneKeys();
  results.sentences = sentences;
  for (const step of unseen(revision)) if (!undone.has(step.key)) apply(step);
}

export async function search(query, offset) {
  const found = await loadSearch("search", { ...query, offset });
  if (!found) return false;
  Object.assign(results, { offset, total: found.total, size: found.size, hits: new Map(found.hits) });
  adopt(found);
  return true;
}

/** The sentence being read keeps its machine tags: accepting it must accept what the user saw. */
export async function update(beingRead) {
  const old = results.sentences;
  const fresh = await loadSentences("sentences", old.map(({ number }) => ["number", number]));
  if (!fresh || old !== results.sentences) return false;
  const seen = beingRead();
  adopt(fresh);
  const same = results.sentences.find(({ number }) => number === seen?.number);
  if (same) same.guesses = same.guesses.map((guess, token) => seen.guesses[token] ?? guess);
  return true;
}
