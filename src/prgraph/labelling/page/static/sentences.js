// The sentences view: reading, searching and correcting. The keyboard's focus stays in the tag picker.

import * as bookmark from "./bookmark.js";
import { acceptedChanges, commitAll, isEditing, showColumns } from "./columns.js";
import { around, byId, count, percent, quoted, redraw, setText, speak } from "./dom.js";
import { firstGap, interlinear, rangeAround, shownTag } from "./interlinear.js";
import { openMend } from "./mend.js";
import { tell } from "./notices.js";
import { send } from "./outbox.js";
import { Picker } from "./picker.js";
import { derive, fetchPage, PAGE, results, search, shown, update } from "./results.js";
import { retagged } from "./spans.js";
import { tagOf } from "./status.js";
import { direction } from "./text.js";
import { isBehind, turnLast } from "./undo.js";

const form = byId("search");
const list = byId("sentence-list");
const picker = new Picker(byId("editor-picker"), pick, onKey);
// The selection runs from `anchor` to `token`, in the sentence at `row` of the results.
let cursor = { row: 0, token: 0, anchor: 0 };
let suggested = "";
// The page that is on its way. Until it is here, no key acts on the one that it replaces.
let awaited = null;
// Whether news waits for the user to finish typing.
let isHeldBack = false;

const current = () => results.sentences[cursor.row];
const isTyping = () => Boolean(picker.input.value) || isEditing();

function selection() {
  const first = Math.min(cursor.token, cursor.anchor);
  return Array.from({ length: Math.abs(cursor.token - cursor.anchor) + 1 }, (_, index) => first + index);
}

const drawRow = (row) => interlinear(results.sentences[row], row === cursor.row ? selection() : []);

function drawList() {
  const { numbers, offset, sentences, isWaiting } = results;
  const total = numbers.length;
  const part = total > PAGE ? `${offset + 1}–${offset + sentences.length} of ` : "";
  setText(byId("found"), total ? part + count(total, "sentence") : isWaiting ? "Ranking the sentences…" : "No sentence matches");
  byId("pager").hidden = total <= PAGE;
  byId("earlier").disabled = offset === 0;
  byId("later").disabled = offset + PAGE >= total;
  redraw(list, sentences.map((_, row) => drawRow(row)));
}

function drawEditor(hasMoved) {
  const [sentence, { token }] = [current(), cursor];
  byId("editor").hidden = !sentence;
  if (!byId("sentences").hidden && !awaited) bookmark.keep(results.query, sentence, token);
  if (!sentence) return;
  const tag = shownTag(sentence, token);
  const range = rangeAround(sentence, token);
  const words = selection().map((each) => sentence.tokens[each]).join(" ");
  let note = sentence.checked.tag[token] !== null ? "Checked" : tag ? `Machine tag, ${percent(sentence.confidences[token])} sure` : "No tag yet";
  if (range) note += `; part of ${quoted(range[2])}`;
  if (sentence.disputed.includes(token)) note += "; the annotators disagree";
  byId("editor-tree").href = `#trees/${sentence.number + 1}/${token + 1}`;
  if (token !== cursor.anchor) note = `${count(selection().length, "word")} selected`;
  setText(byId("editor-word"), words);
  byId("editor-word").dir = /\p{L}/u.test(words) ? "auto" : direction(sentence.tokens);
  setText(byId("editor-note"), note);
  showColumns(sentence, selection(), record, focus);
  picker.input.setAttribute("aria-label", `Tag of ${words}`);
  if (hasMoved || (suggested !== tag?.id && !picker.input.value)) picker.show(tag ? [[tag.id, null]] : []);
  suggested = tag?.id;
  if (hasMoved) speak(`${words}: ${tag ? `${tag.name}. ` : ""}${note}`);
}

/** Show what is new, and keep the selected word where it is on the screen. */
function redrawInPlace() {
  const top = () => list.querySelector(".selected")?.getBoundingClientRect().top ?? 0;
  const before = top();
  isHeldBack = false;
  derive(current());
  drawList();
  scrollBy(0, top() - before);
  drawEditor(false);
}

function select(row, token, anchor = token) {
  const rows = new Set([cursor.row, row]);
  cursor = { row, token, anchor };
  if (isHeldBack) redrawInPlace();
  else if (rows.size > 1) derive(current());
  for (const each of rows) list.children[each]?.replaceWith(drawRow(each));
  drawEditor(true);
  list.querySelector(`.current [data-token="${token}"]`)?.scrollIntoView({ block: "nearest" });
}

const firstStop = (sentence) => sentence.hits[0] ?? 0;

/** Show the page of a list that has its sentence at the index that `locate` gives, and select a word of it. */
async function goTo(found, locate = /** @type {(numbers: number[]) => number} */ (() => 0), choose = firstStop) {
  commitAll();
  picker.input.value = "";
  const own = (awaited = { ...awaited });
  list.ariaBusy = "true";
  let [index, adopt] = [0, null];
  try {
    const listed = await found;
    index = locate(listed.numbers);
    adopt = await fetchPage(listed, index - (index % PAGE));
  } catch {
    // The page stays as it is, and the poll says why.
  }
  if (own !== awaited) return;
  [awaited, list.ariaBusy] = [null, null];
  if (!adopt) return;
  commitAll();
  adopt();
  const [row, typed] = [index % PAGE, picker.input.value];
  const token = results.sentences[row] ? choose(results.sentences[row]) : 0;
  cursor = { row, token, anchor: token };
  drawList();
  select(row, token);
  picker.show(undefined, typed);
  if (own.missedNews) refresh();
}

const find = () => goTo(search(bookmark.typedQuery()));

/** A sentence that the list lacks, as it has been checked since, is put in. A new ranking starts from it. */
function goToWord(found, number, token) {
  function locate(numbers) {
    const [at, isRanked] = [numbers.indexOf(number), form.elements.show.value === "suggested"];
    if (at >= 0 && (found === results || !isRanked)) return at;
    if (at >= 0) numbers.splice(at, 1);
    const index = isRanked ? 0 : numbers.filter((other) => other < number).length;
    numbers.splice(index, 0, number);
    return index;
  }
  const copied = Promise.resolve(found).then((listed) => ({ ...listed, numbers: [...listed.numbers] }));
  return goTo(copied, locate, (sentence) => (token in sentence.tokens ? token : 0));
}

/** After a mend, the selection stays on its word or, if that is gone, in its place. */
function followMend() {
  const { number, ids } = current();
  let place = [number, cursor.token];
  const found = search(results.query, ids[cursor.token]).then((listed) => {
    place = listed.place ?? place;
    return listed;
  });
  function locate(numbers) {
    const at = numbers.indexOf(place[0]);
    return at < 0 ? Math.min(results.offset + cursor.row, Math.max(0, numbers.length - 1)) : at;
  }
  return goTo(found, locate, (sentence) => Math.min(place[1], sentence.tokens.length - 1));
}

const mend = () => openMend(current(), selection()[0], selection().at(-1));

function turnPage(by) {
  const offset = results.offset + by * PAGE;
  if (offset in results.numbers) goTo(results, () => offset);
}

function moveBySentence(by, toEnd = false) {
  const choose = toEnd ? (sentence) => sentence.tokens.length - 1 : firstStop;
  const [row, index] = [cursor.row + by, results.offset + cursor.row + by];
  if (results.sentences[row]) return select(row, choose(results.sentences[row]));
  select(cursor.row, cursor.token);
  if (index in results.numbers) goTo(results, () => index, choose);
}

function moveByWord(by, extend) {
  const token = cursor.token + by;
  if (token in current().tokens) select(cursor.row, token, extend ? cursor.anchor : token);
  else if (!extend) moveBySentence(by, by < 0);
}

/** Resolves to the reason for a refusal, or to null. */
function record(changes, label) {
  if (!changes.length) return null;
  const { outcome } = send({ do: "answer", changes }, label);
  redrawInPlace();
  return outcome;
}

function tagChange(token, value) {
  const { number, ids, checked } = current();
  return { sentence: number, token, word: ids[token], field: "tag", value, was: checked.tag[token] };
}

function tagSelection(tag) {
  const [sentence, tokens] = [current(), selection()];
  const old = sentence.tokens.map((_, token) => shown(sentence, "tag", token));
  const changes = [];
  const values = retagged(old, tokens[0], tokens.at(-1), tag);
  for (const [token, value] of values.entries()) {
    // The rest of a span follows suit, but what was the machine's stays so.
    if (!tokens.includes(token) && sentence.checked.tag[token] === null) sentence.guessed.tag[token] = value;
    else if (value !== sentence.checked.tag[token]) changes.push(tagChange(token, value));
  }
  record(changes, `Tagged ${quoted(byId("editor-word").textContent)} as ${tagOf(values[tokens[0]])?.name ?? tag.name}`);
}

/** The selection stays in the sentence, so that accepting it next accepts the one that has been read. */
function pick(tag) {
  if (awaited) return;
  focus(); // First, so that a field that is being edited is saved.
  tagSelection(tag);
  select(cursor.row, Math.min(selection().at(-1) + 1, current().tokens.length - 1));
}

function confirmSentence() {
  if (isBehind(results.stamp)) return tell("Not accepted: the sentence is still being brought up to date");
  if (picker.input.value.trim()) {
    if (!picker.highlighted) return tell("Not accepted: no tag matches what is typed");
    tagSelection(picker.highlighted);
  }
  const { number } = current();
  record(acceptedChanges(current()), `Accepted sentence ${number + 1}`);
  const gap = firstGap(current());
  if (gap < 0) return moveBySentence(1);
  select(cursor.row, gap);
  tell(`Sentence ${number + 1} is not finished: ${quoted(current().tokens[gap])} has a blank`);
}

function uncheck() {
  const checked = selection().filter((token) => current().checked.tag[token] !== null);
  record(checked.map((token) => tagChange(token, null)), `Unchecked ${quoted(byId("editor-word").textContent)}`);
  select(cursor.row, cursor.token, cursor.anchor);
}

export function turn(how) {
  const [number, token] = turnLast(how)?.place ?? [];
  if (number === undefined) return;
  const row = results.sentences.findIndex((sentence) => sentence.number === number);
  if (row < 0 || awaited) return goToWord(results, number, token);
  redrawInPlace();
  select(row, token);
}

function onKey(event) {
  const forward = direction(current().tokens) === "rtl" ? -1 : 1;
  const action = {
    ArrowRight: () => moveByWord(forward, event.shiftKey),
    ArrowLeft: () => moveByWord(-forward, event.shiftKey),
    ArrowDown: () => moveBySentence(1),
    ArrowUp: () => moveBySentence(-1),
    Home: () => select(cursor.row, 0),
    End: () => select(cursor.row, current().tokens.length - 1),
    PageDown: () => turnPage(1),
    PageUp: () => turnPage(-1),
    Delete: uncheck,
    F2: mend,
    Enter: event.shiftKey && (() => event.repeat || confirmSentence()),
    "/": () => form.elements.word.select(),
  }[event.key];
  if (action && !awaited) action();
  return Boolean(action);
}

export async function refresh() {
  bookmark.listTags();
  if (awaited) return void (awaited.missedNews = true);
  if (!current()) return find();
  if (results.isWaiting && !isTyping()) return goToWord(search(results.query), current().number, cursor.token);
  const news = await update();
  if (!news || awaited) return;
  if (news === "mended") return followMend();
  // What is being typed is a reply to what was on the screen when it was begun.
  if (isTyping()) isHeldBack = true;
  else redrawInPlace();
}

/** An address such as #sentences/12/3 names a sentence and a word, counted from 1. */
export async function open(numbers, parameters) {
  const [sentence, word = 1] = numbers;
  if (sentence > 0 || parameters.size || !current()) bookmark.restore(parameters);
  const place = sentence > 0 ? [sentence - 1, word - 1] : !parameters.size && current() && [current().number, cursor.token];
  if (place) await goToWord(search(bookmark.typedQuery()), ...place);
  if (!place || !(current() || awaited)) await find();
}

export function focus() {
  (current() ? picker.input : form.elements.word).focus({ preventScroll: true });
}

form.addEventListener("input", find);
form.addEventListener("submit", (event) => event.preventDefault());
form.addEventListener("keydown", (event) => event.key === "Enter" && !event.isComposing && find().then(focus));
byId("show-columns").addEventListener("change", () => {
  redrawInPlace();
  focus();
  refresh();
});
byId("editor").addEventListener("keyup", () => isHeldBack && !isTyping() && redrawInPlace());
list.addEventListener("mousedown", (event) => {
  const word = around(event, ".word");
  if (!word || event.button || awaited) return;
  event.preventDefault();
  const row = [...list.children].indexOf(word.closest(".sentence"));
  const token = Number(word.dataset.token);
  focus(); // Before the selection moves, so that a field that is being edited is saved.
  select(row, token, event.shiftKey && row === cursor.row ? cursor.anchor : token);
});
const buttons = { confirm: confirmSentence, clear: uncheck, mend, "editor-undo": () => turn("undo"), earlier: () => turnPage(-1), later: () => turnPage(1) };
for (const [id, action] of Object.entries(buttons)) {
  byId(id).addEventListener("click", () => {
    if (!awaited) action();
    focus();
  });
}
