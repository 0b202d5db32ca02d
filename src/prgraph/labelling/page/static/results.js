// The page of sentences that a search found, kept up to date without dropping any from under the user.

import { latestOnly } from "./api.js";
import { byId } from "./dom.js";
import { unseen } from "./outbox.js";
import { undoneKeys } from "./undo.js";

const [loadSearch, loadSentences] = [latestOnly(), latestOnly()];

export const results = { sentences: [], hits: new Map(), total: 0, offset: 0, size: 20 };

const showsColumns = () => byId("show-columns").checked;

/** Show a step at once, before the server has it. */
export function apply({ answers = [], cells = [] }) {
  const find = (number) => results.sentences.find((sentence) => sentence.number === number);
  for (const { sentence: number, token, tag } of answers) {
    const sentence = find(number);
    if (!sentence) continue;
    // The machine's other values followed from the old tag.
    const isChanged = tag !== (sentence.checked[token] ?? sentence.guesses[token]?.[0]);
    for (const values of isChanged ? Object.values(sentence.guessedColumns) : []) values[token] = null;
    sentence.checked[token] = tag;
  }
  for (const { sentence, token, field, value } of cells) {
    if (find(sentence)) find(sentence).columns[field][token] = value;
  }
}

function adopt({ sentences, revision }) {
  const undone = undoneKeys();
  results.sentences = sentences;
  for (const step of unseen(revision)) if (!undone.has(step.key)) apply(step);
}

export async function search(query, offset) {
  const found = await loadSearch("search", { ...query, offset, columns: showsColumns() });
  if (!found) return false;
  Object.assign(results, { offset, total: found.total, size: found.size, hits: new Map(found.hits) });
  adopt(found);
  return true;
}

/** The sentence being read keeps its machine values: accepting it must accept what the user saw. */
export async function update(beingRead) {
  const old = results.sentences;
  const query = [["columns", showsColumns()], ...old.map(({ number }) => ["number", number])];
  const fresh = await loadSentences("sentences", query);
  if (!fresh || old !== results.sentences) return false;
  const seen = beingRead();
  adopt(fresh);
  const same = results.sentences.find(({ number }) => number === seen?.number);
  if (!same) return true;
  same.guesses = same.guesses.map((guess, token) => seen.guesses[token] ?? guess);
  for (const [field, values] of Object.entries(seen.guessedColumns)) {
    const keeps = (token) => values[token] !== null && seen.checked[token] === same.checked[token];
    same.guessedColumns[field] = values.map((value, token) => (keeps(token) ? value : (same.guessedColumns[field]?.[token] ?? null)));
  }
  return true;
}
