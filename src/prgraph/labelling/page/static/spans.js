// With BIO tags, choosing a tag edits a span, so that no I- tag is left to continue nothing.

import { status, tagOf } from "./status.js";

export const isInSpan = (tag) => status.spans && tag !== undefined && tag.name !== "O";

const typeOf = (tag) => tag.name.slice(1);
const inRole = (letter, tag) => status.tags.find(({ name }) => name === letter + typeOf(tag)) ?? tag;
const isInside = (tag) => isInSpan(tag) && tag.name[0] === "I";

export const continues = (before, tag) => isInSpan(before) && isInside(tag) && typeOf(before) === typeOf(tag);

/** A sentence's tags, by number or null, after the words from `first` to `last` are given `tag`. */
export function retagged(numbers, first, last, tag) {
  const old = numbers.map(tagOf);
  const tags = [...old].fill(tag, first, last + 1);
  let start = first;
  let stop = last + 1;
  if (isInSpan(tag)) {
    // One word stands for the rest of its span. With an I- tag, it stands for what comes before it too.
    if (first === last) while (continues(old[stop - 1], old[stop]) || (stop === last + 1 && !old[last] && isInside(old[stop]))) stop++;
    if (first === last && isInside(tag)) while (continues(old[start - 1], old[start])) start--;
    const opens = first < last || (start < first ? !isInside(old[start]) : !isInside(tag));
    tags.fill(inRole("I", tag), start, stop);
    const before = tags[start - 1];
    if (opens || start === 0 || (before && !continues(before, tags[start]))) tags[start] = inRole("B", tag);
  }
  if (isInside(tags[stop]) && (first < last || !continues(tags[stop - 1], tags[stop]))) tags[stop] = inRole("B", tags[stop]);
  return tags.map((each, token) => each?.id ?? numbers[token]);
}

/** The changes that give an excerpt's word this tag, its own first. */
export function excerptChanges({ sentence, token, start, ids, tags, spotCheck }, tag) {
  const values = retagged(tags, token - start, token - start, tag);
  const changes = values.map((value, index) => ({ sentence, token: start + index, word: ids[index], field: "tag", value, was: tags[index] }));
  const others = changes.filter((change) => change.token !== token && change.value !== change.was);
  return [{ ...changes[token - start], spotCheck }, ...others];
}
