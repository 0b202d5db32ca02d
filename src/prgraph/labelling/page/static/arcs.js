// A sentence's tree: what is shown of it, and the changes that keep its checked arcs a tree.

export const ROOT = "0";
export const FIELDS = ["head", "deprel"];
const DOUBTFUL_BELOW = 0.7;

/** A word's arc as it is shown. Its `head` is a token, -1 for the root, or null. */
export function arcOf(tree, token) {
  const [id, relation] = FIELDS.map((field) => tree.checked[field][token] ?? tree.guessed[field][token] ?? null);
  const [hasHead, hasRelation] = FIELDS.map((field) => tree.checked[field][token] !== null);
  const isDoubtful = !hasHead && tree.confidences[token] < DOUBTFUL_BELOW;
  return { head: id === null ? null : tree.ids.indexOf(id), relation, hasHead, hasRelation, isDoubtful };
}

export function change(tree, token, field, value) {
  return { sentence: tree.number, token, word: tree.ids[token], field, value, was: tree.checked[field][token] };
}

/** The changes that uncheck a word's arc. */
export const released = (tree, token) =>
  FIELDS.filter((field) => tree.checked[field][token] !== null).map((field) => change(tree, token, field, null));

/** The checked arc that a new one leaves no room for: the old root's, or the one that would close a cycle. */
function rival(tree, token, head) {
  const heads = tree.checked.head.map((id) => (id === null ? null : tree.ids.indexOf(id)));
  if (head < 0) return heads.findIndex((each, other) => each === -1 && other !== token);
  for (let at = head, left = heads.length; at !== null && at >= 0 && left--; at = heads[at]) {
    if (heads[at] === token) return at;
  }
  return -1;
}

/** The changes that give a word this head, its own first, and the word whose arc gives way, or -1. */
export function attached(tree, token, head, relation = null) {
  const changes = [change(tree, token, "head", head < 0 ? ROOT : tree.ids[head])];
  const wasRoot = tree.checked.head[token] === ROOT;
  const name = relation ?? (head < 0 && !wasRoot ? "root" : null);
  if (name || (wasRoot && head >= 0)) changes.push(change(tree, token, "deprel", name));
  const other = rival(tree, token, head);
  return { changes: [...changes, ...(other < 0 ? [] : released(tree, other))], other };
}

/** Whether every word that is shown leads to the one root. */
export function isTree(tree) {
  const heads = tree.ids.map((_, token) => arcOf(tree, token).head);
  const reached = heads.flatMap((head, token) => (head === -1 ? [token] : []));
  if (reached.length !== 1) return false;
  for (const parent of reached) for (const [token, head] of heads.entries()) if (head === parent) reached.push(token);
  return reached.length === heads.length;
}

/** What accepting the tree checks. */
export const acceptedArcs = (tree) =>
  tree.ids.flatMap((_, token) =>
    FIELDS.filter((field) => tree.checked[field][token] === null && tree.guessed[field][token]).map((field) =>
      change(tree, token, field, tree.guessed[field][token]),
    ),
  );
