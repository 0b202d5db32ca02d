// The trees view, and the questions about heads, which show the same tree with one word to attach.
// A tree is parsed again after each of the user's steps. Otherwise it stays as it is while it is being read.

import { acceptedArcs, arcOf, attached, FIELDS, isTree, released } from "./arcs.js";
import * as bookmark from "./bookmark.js";
import { drawTree, reveal, tokenAt } from "./diagram.js";
import { around, byId, count, percent, quoted, setText, speak } from "./dom.js";
import { tell } from "./notices.js";
import { drained, events, send, stamped } from "./outbox.js";
import { chosen, input, moveHighlight, showRelations, typed } from "./relations.js";
import { isBehind, turnLast, unseenChanges } from "./undo.js";

const LACKS = {
  upos: "Trees are suggested only in a project whose tags are UPOS.",
  tags: "Trees are suggested once some words are tagged, and one tree is drawn.",
  trees: "Draw a first tree in the Trees view, and the rest are suggested.",
  time: "Learning from your trees…",
  questions: "No head is left to ask about just now.",
};
const EDGE = 90;

let isAsking = false;
// As the server sent it, and with this tab's steps since.
let [served, tree] = [null, null];
let token = 0;
// The request for another sentence. Until that is here, no key acts on the one that it replaces.
let awaited = null;
let [asked, answered] = [0, 0];
let dragged = null;

const wordAt = (at) => quoted(tree.tokens[at]);
const isHead = (head) => head !== null && head !== token && head < tree.ids.length;
const firstGap = (own) => own.ids.findIndex((_, at) => FIELDS.some((field) => own.checked[field][at] === null));

function derive() {
  tree = structuredClone(served);
  for (const { word, field, value } of unseenChanges(served.stamp)) {
    const at = tree.ids.indexOf(word);
    if (at >= 0 && FIELDS.includes(field)) tree.checked[field][at] = value;
  }
}

function describe({ head, relation, hasHead, hasRelation }) {
  if (head === null) return "No head yet";
  const arc = head < 0 ? "The root" : `${relation ?? "Depends"} ${relation ? "of" : "on"} ${head + 1} ${wordAt(head)}`;
  const sure = token in tree.confidences ? `, ${percent(tree.confidences[token])} sure` : "";
  return `${arc}; ${hasHead ? (hasRelation ? "checked" : "only the head is checked") : `machine${sure}`}`;
}

function draw() {
  byId("tree-card").hidden = byId("arc-editor").hidden = !tree;
  byId("no-tree").hidden = Boolean(tree);
  if (!tree) return;
  const { head } = typed();
  drawTree(tree, token, dragged?.head ?? (isHead(head) ? head : null));
  const arc = arcOf(tree, token);
  setText(byId("tree-place"), `Sentence ${tree.number + 1} of ${tree.count.toLocaleString("en")}${firstGap(tree) < 0 ? " ✓" : ""}`);
  byId("tree-place").href = `#sentences/${tree.number + 1}/${token + 1}`;
  setText(byId("tree-note"), tree.lack ? LACKS[tree.lack].replace(" in the Trees view", "") : `${count(tree.done, "tree")} finished`);
  setText(byId("arc-word"), isAsking ? `Which word does ${wordAt(token)} depend on?` : tree.tokens[token]);
  byId("arc-word").dir = isAsking ? "ltr" : "auto";
  setText(byId("arc-note"), describe(arc));
  input.ariaLabel = `Head and relation of ${tree.tokens[token]}`;
  byId("tree-earlier").disabled = tree.number === 0;
  byId("tree-later").disabled = tree.number + 1 === tree.count;
  if (!isAsking && !awaited && !byId("trees").hidden) bookmark.keepAddress(`#trees/${tree.number + 1}/${token + 1}`);
}

function select(at) {
  token = Math.max(0, Math.min(at, tree.ids.length - 1));
  input.value = "";
  showRelations(tree.relations, give);
  draw();
  reveal(token);
  speak(`${token + 1} ${tree.tokens[token]}: ${byId("arc-note").textContent}`);
}

/** Show the tree that a request gives, once the server has every step so far. */
async function goTo(path, query, choose = (found) => found.token ?? Math.max(0, firstGap(found))) {
  const own = (awaited = {});
  byId("tree-card").ariaBusy = "true";
  await drained();
  const found = await stamped(path, query).catch(() => null);
  if (own !== awaited) return;
  [awaited, answered, byId("tree-card").ariaBusy] = [null, ++asked, null];
  if (!found) return;
  const wasEmpty = !tree;
  [served, tree] = [found.ids ? found : null, null];
  if (!served) setText(byId("no-tree"), LACKS[found.lack]);
  if (!served) return draw();
  derive();
  scrollTo(0, 0);
  select(choose(tree));
  if (wasEmpty && !byId("trees").hidden && !document.querySelector("dialog[open]")) focus();
}

const ask = () => goTo("head-question", {});
const goToWord = (word) => goTo("tree", { word }, (found) => Math.max(0, found.ids.indexOf(word)));

async function update() {
  const own = ++asked;
  const fresh = await stamped("tree", { word: tree.ids[token], number: tree.number }).catch(() => null);
  if (!fresh || own < answered || awaited || !tree) return;
  answered = own;
  adopt(fresh, false);
}

/** With `isParsed`, the machine's arcs may change even though nothing that is checked has. */
function adopt(fresh, isParsed) {
  const word = tree.ids[token];
  const given = ({ ids, checked }) => JSON.stringify([ids, checked]);
  const isSame = !isParsed && !served.lack && given(fresh) === given(served);
  served = isSame ? { ...fresh, guessed: served.guessed, confidences: served.confidences } : fresh;
  derive();
  if (!tree.ids.includes(word)) return isAsking ? ask() : select(token);
  token = tree.ids.indexOf(word);
  draw();
}

function record(changes, label) {
  if (!changes.length) return;
  // The reply brings the tree, parsed again, which saves a request.
  send({ do: "answer", changes, parse: isAsking ? null : changes[0].word }, label);
  derive();
}

/** Give the selected word the head that is typed or shown, and this relation. Whether that could be done. */
function attach(head, relation) {
  if (relation === "root" && head === null) head = -1;
  const target = head ?? arcOf(tree, token).head;
  const problem =
    (target === null && "type the number of its head, or 0 for the root") ||
    (!isHead(target) && (target === token ? "a word cannot be its own head" : `there is no word ${target + 1}`)) ||
    (relation === "root" && target >= 0 && "only the root has the relation root") ||
    (head === null && relation && target < 0 && relation !== arcOf(tree, token).relation && "it is the root; type its head’s number first");
  if (problem) return void tell(`Not attached: ${problem}`);
  const { changes, other } = attached(tree, token, target, relation);
  const label = target < 0 ? `Made ${wordAt(token)} the root` : `Attached ${wordAt(token)} to ${wordAt(target)}${relation ? ` as ${relation}` : ""}`;
  const news = changes.filter(({ value, was }) => value !== was);
  record(news, other < 0 ? label : `${label}, and unchecked ${wordAt(other)} to keep it a tree`);
  return true;
}

/** A head alone leaves the selection where it is, so that its relation can be read and then accepted. */
function give(relation, head = typed().head) {
  if (awaited || !attach(head, relation)) return;
  if (isAsking) {
    input.value = "";
    ask();
  } else {
    select(token + Number(arcOf(tree, token).hasRelation && (Boolean(relation) || head === -1)));
  }
}

function enter() {
  const { head, letters } = typed();
  if (letters && !chosen()) return tell("Not attached: choose a relation from the list, with ↓ for a new one");
  give(chosen() ?? (head === null && !isAsking ? arcOf(tree, token).relation : null));
}

function accept() {
  if (isAsking) return enter();
  if (input.value.trim()) return tell("Not accepted: press Enter for what is typed, or Escape");
  const gap = tree.ids.findIndex((_, at) => !arcOf(tree, at).relation || arcOf(tree, at).head === null);
  if (gap >= 0) {
    select(gap);
    return tell(`Sentence ${tree.number + 1} is not finished: ${wordAt(gap)} has a blank`);
  }
  if (isBehind(served.stamp) || !isTree(tree)) return tell("Not accepted: the tree is still being parsed");
  record(acceptedArcs(tree), `Accepted the tree of sentence ${tree.number + 1}`);
  if (tree.next !== null) return goTo("tree", { number: tree.next });
  draw();
  tell("No other tree is left to finish");
}

function uncheck() {
  record(released(tree, token), `Unchecked the arc of ${wordAt(token)}`);
  select(token);
}

function skip() {
  send({ do: "skip head", sentence: tree.number, token, word: tree.ids[token] }, `Skipped ${wordAt(token)}`);
  ask();
}

/** In a question, the arrows move the head. */
function moveHead(by) {
  let head = (typed().head ?? arcOf(tree, token).head ?? token) + by;
  if (head === token) head += by;
  if (head < -1 || head >= tree.ids.length) return;
  input.value = String(head + 1);
  draw();
  reveal(head);
}

const turnPage = (by) => tree.number + by >= 0 && tree.number + by < tree.count && goTo("tree", { number: tree.number + by });

function actionFor({ key, shiftKey, repeat }) {
  const once = (action) => () => repeat || action();
  const by = { ArrowDown: 1, ArrowUp: -1 }[key];
  if (key === "Enter") return once(shiftKey ? accept : enter);
  if (key === "Escape") return () => select(token);
  if (by) return () => (typed().letters ? moveHighlight(by) : isAsking ? moveHead(by) : select(token + by));
  if (input.value) return null;
  if (isAsking) return { ArrowRight: once(skip), ArrowLeft: once(() => turn("undo")) }[key];
  const doubts = [...tree.ids.keys()].filter((at) => at !== token && arcOf(tree, at).isDoubtful);
  return {
    ArrowRight: () => select(doubts.find((at) => at > token) ?? token),
    ArrowLeft: () => select(doubts.findLast((at) => at < token) ?? token),
    Home: () => select(0),
    End: () => select(tree.ids.length),
    PageDown: () => turnPage(1),
    PageUp: () => turnPage(-1),
    Delete: uncheck,
  }[key];
}

export function turn(how) {
  const word = turnLast(how)?.word;
  if (isAsking && how === "redo") return ask();
  if (!word) return;
  if (awaited || !tree?.ids.includes(word)) return goToWord(word);
  derive();
  select(tree.ids.indexOf(word));
}

export function refresh() {
  if (awaited) return;
  if (tree) update();
  else if (isAsking) ask();
  else goTo("tree", {});
}

/** An address such as #trees/12/3 names a sentence and a word, counted from 1. */
export function open(numbers, _, name) {
  const [sentence, word] = numbers;
  const [wasAsking, old] = [isAsking, tree];
  isAsking = name === "heads";
  byId("trees").classList.toggle("asking", isAsking);
  input.placeholder = isAsking ? "Its head’s number; 0 is the root" : "Head, relation or both: 3 nsubj";
  if (isAsking !== wasAsking) tree = null;
  draw();
  if (isAsking) return ask();
  if (sentence > 0) return goTo("tree", { number: sentence - 1 }, word > 0 ? () => word - 1 : undefined);
  return old && !wasAsking ? goToWord(old.ids[token]) : goTo("tree", {});
}

export const focus = () => input.focus({ preventScroll: true });

events.addEventListener("parsed", ({ detail: fresh }) => {
  if (awaited || !tree || !fresh.ids.includes(tree.ids[token])) return;
  answered = ++asked;
  adopt(fresh, true);
});
input.addEventListener("keydown", (event) => {
  const action = !(event.isComposing || event.ctrlKey || event.metaKey || event.altKey) && actionFor(event);
  if (!action) return;
  event.preventDefault();
  if (!awaited) action();
});
input.addEventListener("input", () => {
  showRelations(tree.relations, give);
  draw();
});

// A word is dragged onto its head. In a question, a click on the head is enough.
const diagram = byId("tree");
diagram.addEventListener("pointerdown", (event) => {
  const at = tokenAt(event.clientY);
  if (at < 0 || event.button || awaited || isAsking) return;
  event.preventDefault();
  select(at);
  dragged = { head: null };
  diagram.setPointerCapture(event.pointerId);
});
diagram.addEventListener("pointermove", ({ clientY }) => {
  if (!dragged) return;
  scrollBy(0, clientY < EDGE ? -12 : clientY > innerHeight - EDGE / 2 ? 12 : 0);
  const at = tokenAt(clientY);
  dragged.head = at < 0 || at === token ? null : at;
  draw();
});
for (const type of ["pointerup", "pointercancel"]) {
  diagram.addEventListener(type, () => {
    const head = dragged?.head ?? null;
    dragged = null;
    if (head !== null && type === "pointerup") give(null, head);
    draw();
  });
}
byId("tree-card").addEventListener("click", (event) => {
  const isRow = around(event, "#tree");
  const at = isRow ? tokenAt(event.clientY) : Number(around(event, "[data-token]")?.dataset.token ?? -1);
  if (at < 0 || awaited) return;
  if (isAsking) give(null, at);
  else if (!isRow) select(at);
  // A phone's keyboard would cover the tree.
  if (event.pointerType !== "touch") focus();
});
addEventListener("resize", () => byId("trees").hidden || draw());

const buttons = {
  "tree-accept": accept,
  "head-accept": enter,
  "head-skip": skip,
  "arc-root": () => give(null, -1),
  "arc-clear": uncheck,
  "arc-undo": () => turn("undo"),
  "tree-earlier": () => turnPage(-1),
  "tree-later": () => turnPage(1),
};
for (const [id, action] of Object.entries(buttons)) {
  byId(id).addEventListener("click", () => {
    if (!awaited) action();
    focus();
  });
}
