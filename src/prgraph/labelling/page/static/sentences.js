// The sentences view: reading, searching and correcting. The keyboard's focus stays in the tag picker.

import { showColumns, shownCells } from "./columns.js";
import { byId, count, h, percent, quoted, redraw, setText, speak } from "./dom.js";
import { interlinear, rangeAround, shownTag } from "./interlinear.js";
import { send } from "./outbox.js";
import { Picker } from "./picker.js";
import { apply, results, search, update } from "./results.js";
import { status } from "./status.js";
import { direction, isInSpan } from "./text.js";
import { undoLast } from "./undo.js";

const form = byId("search");
const list = byId("sentence-list");
const picker = new Picker(byId("editor-picker"), tagSelection, onKey);
// The selection runs from `anchor` to `token`, in the sentence at `row` of the results.
let cursor = { row: 0, token: 0, anchor: 0 };
let suggested = "";

const current = () => results.sentences[cursor.row];

function selection() {
  const first = Math.min(cursor.token, cursor.anchor);
  return Array.from({ length: Math.abs(cursor.token - cursor.anchor) + 1 }, (_, index) => first + index);
}

function drawRow(row) {
  const sentence = results.sentences[row];
  const selected = row === cursor.row ? selection() : [];
  const hits = results.hits.get(sentence.number) ?? [];
  return interlinear(sentence, { selected, hits, showsColumns: byId("show-columns").checked });
}

function drawList() {
  const { total, offset, size, sentences } = results;
  const part = total > size ? `${offset + 1}–${offset + sentences.length} of ` : "";
  setText(byId("found"), total ? part + count(total, "sentence") : "No sentence matches");
  byId("pager").hidden = total <= size;
  byId("earlier").disabled = offset === 0;
  byId("later").disabled = offset + size >= total;
  redraw(list, sentences.map((_, row) => drawRow(row)));
}

function drawEditor(hasMoved) {
  const [sentence, { token }] = [current(), cursor];
  byId("editor").hidden = !sentence;
  if (!sentence) return;
  const tag = shownTag(sentence, token);
  const isChecked = sentence.checked[token] !== null;
  const range = rangeAround(sentence, token);
  const words = selection().map((each) => sentence.tokens[each]).join(" ");
  let note = isChecked ? "Checked" : tag ? `Machine tag, ${percent(sentence.guesses[token][1])} sure` : "No tag yet";
  if (range) note += `; part of ${quoted(range[2])}`;
  if (token !== cursor.anchor) note = `${count(selection().length, "word")} selected`;
  setText(byId("editor-word"), words);
  setText(byId("editor-note"), note);
  byId("editor-columns").hidden = !byId("show-columns").checked;
  showColumns(sentence, token, focus);
  picker.input.setAttribute("aria-label", `Tag of ${words}`);
  if (hasMoved || (suggested !== tag?.id && !picker.input.value)) picker.show(tag ? [[tag.id, null]] : []);
  else picker.refresh();
  suggested = tag?.id;
  if (hasMoved) speak(`${words}: ${tag ? `${tag.name}. ` : ""}${note}`);
}

function select(row, token, anchor = token) {
  const rows = new Set([cursor.row, row]);
  cursor = { row, token, anchor };
  for (const each of rows) list.children[each]?.replaceWith(drawRow(each));
  drawEditor(true);
  list.querySelector(`.current [data-token="${token}"]`)?.scrollIntoView({ block: "nearest" });
}

const firstStop = (row) => results.hits.get(results.sentences[row]?.number)?.[0] ?? 0;

/** Run the search, and select the place that `choose` gives as [row, token]. */
async function find(offset, choose = () => [0, firstStop(0)]) {
  if (!(await search(Object.fromEntries(new FormData(form)), offset))) return;
  const [row, token] = choose();
  cursor = { row, token, anchor: token };
  drawList();
  select(row, token);
}

function turnPage(by, choose) {
  const offset = results.offset + by * results.size;
  if (offset >= 0 && offset < results.total) find(offset, choose);
}

function moveBySentence(by, toEnd = false) {
  const place = (row) => [row, toEnd ? results.sentences[row].tokens.length - 1 : firstStop(row)];
  if (results.sentences[cursor.row + by]) return select(...place(cursor.row + by));
  select(cursor.row, cursor.token);
  turnPage(by, () => place(by > 0 ? 0 : results.sentences.length - 1));
}

function moveByWord(by, extend = false, from = cursor.token) {
  const token = from + by;
  if (token in current().tokens) select(cursor.row, token, extend ? cursor.anchor : token);
  else if (!extend) moveBySentence(by, by < 0);
}

function record(tags, label, cells = []) {
  const answers = tags.map(([token, tag]) => ({ sentence: current().number, token, tag }));
  if (!answers.length && !cells.length) return;
  apply({ answers, cells });
  send({ do: "answer", answers, cells }, label);
}

/** Several words with a span's tag become one span: B-X, then I-X. */
function tagSelection(tag) {
  const tokens = selection();
  const inRole = (letter) => status.tags.find(({ name }) => name === letter + tag.name.slice(1)) ?? tag;
  const tagAt = (index) => (isInSpan(tag) && tokens.length > 1 ? inRole(index ? "I" : "B") : tag);
  const changes = tokens.map((token, index) => [token, tagAt(index).id]);
  record(
    changes.filter(([token, id]) => current().checked[token] !== id),
    `Tagged ${quoted(byId("editor-word").textContent)} as ${tag.name}`,
  );
  moveByWord(1, false, tokens.at(-1));
  focus();
}

function confirmSentence() {
  const sentence = current();
  const tags = sentence.tokens.map((_, token) => [token, shownTag(sentence, token)?.id]);
  const unchecked = tags.filter(([token, id]) => id !== undefined && sentence.checked[token] === null);
  record(unchecked, `Accepted sentence ${sentence.number + 1}`, byId("show-columns").checked ? shownCells(sentence) : []);
  const gap = sentence.checked.indexOf(null);
  if (gap < 0) moveBySentence(1);
  else select(cursor.row, gap);
}

function uncheck() {
  const checked = selection().filter((token) => current().checked[token] !== null);
  record(checked.map((token) => [token, null]), `Unchecked ${quoted(byId("editor-word").textContent)}`);
  select(cursor.row, cursor.token, cursor.anchor);
}

export function undo() {
  const [number, token] = undoLast()?.place ?? [];
  const row = results.sentences.findIndex((sentence) => sentence.number === number);
  if (row >= 0) select(row, token);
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
    Enter: event.shiftKey && (() => event.repeat || confirmSentence()),
    "/": () => form.elements.word.select(),
  }[event.key];
  if (action) action();
  return Boolean(action);
}

function listTags() {
  const { tag } = form.elements;
  const chosen = tag.value;
  redraw(tag, [h("option", { value: "" }, "Any"), ...status.tags.map(({ id, name }) => h("option", { value: id }, name))]);
  tag.value = status.tags.some(({ id }) => String(id) === chosen) ? chosen : "";
}

export async function refresh() {
  listTags();
  if (!results.sentences.length) return find(0);
  if (!(await update(current))) return;
  // New machine values may make the sentences above it taller.
  const top = () => list.querySelector(".selected")?.getBoundingClientRect().top ?? 0;
  const before = top();
  drawList();
  scrollBy(0, top() - before);
  drawEditor(false);
}

/** An address such as #sentences/12/3 names a sentence and a word, counted from 1. */
export async function open(sentence, word = 1) {
  if (!(sentence > 0)) return refresh();
  form.reset();
  listTags();
  const row = (sentence - 1) % results.size;
  await find(sentence - 1 - row, () => (results.sentences[row]?.tokens[word - 1] ? [row, word - 1] : [0, 0]));
}

export function focus() {
  (current() ? picker.input : form.elements.word).focus({ preventScroll: true });
}

form.addEventListener("input", () => find(0));
form.addEventListener("submit", (event) => event.preventDefault());
form.addEventListener("keydown", (event) => event.key === "Enter" && !event.isComposing && find(0).then(focus));
byId("show-columns").addEventListener("change", () => {
  drawList();
  drawEditor(false);
  focus();
  refresh();
});
// A refused value changes nothing on the server, so no poll would take it off the screen.
byId("editor-columns").addEventListener("settled", refresh);
list.addEventListener("mousedown", (event) => {
  const word = event.target.closest(".word");
  if (!word || event.button) return;
  event.preventDefault();
  focus(); // First, so that a field that is being edited is saved.
  const row = [...list.children].indexOf(word.closest(".sentence"));
  const token = Number(word.dataset.token);
  select(row, token, event.shiftKey && row === cursor.row ? cursor.anchor : token);
});
const buttons = { confirm: confirmSentence, clear: uncheck, "editor-undo": undo, earlier: () => turnPage(-1), later: () => turnPage(1) };
for (const [id, action] of Object.entries(buttons)) {
  byId(id).addEventListener("click", () => {
    action();
    focus();
  });
}
