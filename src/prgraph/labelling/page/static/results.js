// What a search found, and the page of it on the screen. The list is fixed, so no sentence slips between two pages.

import { get } from "./api.js";
import { byId } from "./dom.js";
import { inOrder, stamped } from "./outbox.js";
import { unseenChanges } from "./undo.js";

export const PAGE = 20;

export const results = { numbers: [], query: {}, offset: 0, sentences: [], stamp: 0, isWaiting: false, text: null };

const load = inOrder();
let served = [];

/** The checked value, or else the machine's, or else null. */
export const shown = (sentence, field, token) => sentence.checked[field][token] ?? sentence.guessed[field][token] ?? null;

const otherFields = (sentence) => Object.keys(sentence.checked).filter((field) => field !== "tag");

/** Work out the sentences to show. The one that is being `read` keeps its machine values. */
export function derive(read) {
  results.sentences = structuredClone(served);
  for (const { word, field, value } of unseenChanges(results.stamp)) {
    const sentence = results.sentences.find(({ ids }) => ids.includes(word));
    if (!sentence?.checked[field]) continue;
    const token = sentence.ids.indexOf(word);
    const tag = shown(sentence, "tag", token);
    sentence.checked[field][token] = value;
    // The machine's other values followed from the old tag.
    if (shown(sentence, "tag", token) !== tag) for (const other of otherFields(sentence)) sentence.guessed[other][token] = null;
  }
  const same = results.sentences.find(({ ids }) => String(ids) === String(read?.ids));
  for (const token of same?.tokens.keys() ?? []) {
    const servedTag = shown(same, "tag", token);
    if (read.guessed.tag[token] !== null) [same.guessed.tag[token], same.confidences[token]] = [read.guessed.tag[token], read.confidences[token]];
    const tag = shown(same, "tag", token);
    for (const field of otherFields(same)) {
      const kept = shown(read, "tag", token) === tag ? read.guessed[field][token] : null;
      same.guessed[field][token] = kept ?? (servedTag === tag ? same.guessed[field][token] : null);
    }
  }
}

const request = ({ numbers, offset, query }) => [
  ...Object.entries({ ...query, columns: byId("show-columns").checked }),
  ...numbers.slice(offset, offset + PAGE).map((number) => ["number", number]),
];

/** A list of sentences to page through, with the place of the word `at`. */
export const search = async (query, at = "") => ({ ...(await get("search", { ...query, at })), query });

/** Gives the function that puts that page of the list in place. */
export async function fetchPage({ numbers, query, isWaiting }, offset) {
  const { sentences, stamp, text } = await stamped("sentences", request({ numbers, offset, query }));
  return () => {
    served = sentences;
    Object.assign(results, { numbers, query, isWaiting, offset, stamp, text });
    derive();
  };
}

/** Whether there is something new for `derive`. It is "mended" if the sentences have other numbers or words. */
export async function update() {
  const old = served.map(({ number }) => number);
  const fresh = await load("sentences", request(results));
  if (!fresh || String(old) !== String(served.map(({ number }) => number))) return false;
  if (fresh.text !== results.text) return "mended";
  [served, results.stamp] = [fresh.sentences, fresh.stamp];
  return true;
}
