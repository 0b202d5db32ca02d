// The dialog that mends the selected words, or their sentence.

import { get } from "./api.js";
import { byId, count, h, quoted, setText } from "./dom.js";
import { tell } from "./notices.js";
import { drained, send } from "./outbox.js";
import { runningText } from "./text.js";

// Stands for a space inside a word, as a plain one parts two words.
const SPACE = "␣";

const dialog = byId("mend-dialog");
const form = dialog.querySelector("form");
const { words, multiword, token, everywhere } = form.elements;
// The words as the dialog shows them, which is what its steps are made from.
let [sentence, run] = [null, null];

const forms = () => words.value.split(/\s+/u).filter(Boolean).map((each) => each.replaceAll(SPACE, " "));

function preview() {
  token.parentElement.hidden = !multiword.checked;
  byId("mend-preview").replaceChildren(...forms().map((each) => h("bdi", { class: "running" }, each)));
}

export async function openMend(shown, first, last) {
  await drained();
  const found = await get("mend", { first: shown.ids[first], last: shown.ids[last] }).catch((error) => tell(`Cannot mend: ${error.message}`));
  if (!found || dialog.open) return;
  [sentence, run] = [shown, found];
  words.value = run.forms.map((each) => each.replace(/\s/gu, SPACE)).join(" ");
  [multiword.checked, token.value, everywhere.checked] = [run.token !== null, run.token ?? run.text.replace(/\s/gu, ""), false];
  byId("mend-elsewhere").hidden = !run.others;
  setText(byId("mend-others"), `Also in ${count(run.others, "other place")}`);
  byId("mend-uses").replaceChildren(...run.shown.map((use) => h("li", { class: "running" }, runningText(use))));
  byId("mend-split").disabled = sentence.ids[0] === run.ids[0];
  byId("mend-join").disabled = sentence.next === null;
  setText(form.querySelector(".refusal"), "");
  preview();
  dialog.showModal();
  words.focus();
}

function mend(step, label) {
  dialog.close();
  send(step, label);
}

form.addEventListener("input", preview);
words.addEventListener("keydown", (event) => {
  if (event.key !== " " || !event.ctrlKey) return;
  event.preventDefault();
  words.setRangeText(SPACE, words.selectionStart, words.selectionEnd, "end");
  preview();
});
form.addEventListener("submit", (event) => {
  event.preventDefault();
  const step = { do: "recut", ids: run.ids, old: run.forms, forms: forms(), token: multiword.checked ? token.value : null, everywhere: everywhere.checked };
  if (multiword.checked && step.forms.length < 2) return setText(form.querySelector(".refusal"), "A multiword token has two words or more.");
  mend(step, `Mended ${quoted(run.forms.join(" · "))} to ${quoted(step.forms.join(" · "))}`);
});
const buttons = {
  "mend-cancel": () => dialog.close(),
  "mend-split": () => mend({ do: "split", word: run.ids[0] }, `Split sentence ${sentence.number + 1} before ${quoted(run.forms[0])}`),
  "mend-join": () => mend({ do: "join", word: sentence.next }, `Joined sentences ${sentence.number + 1} and ${sentence.number + 2}`),
  "mend-remove": () => mend({ do: "remove", first: sentence.ids[0], last: sentence.ids.at(-1) }, `Removed sentence ${sentence.number + 1}`),
};
for (const [id, action] of Object.entries(buttons)) byId(id).addEventListener("click", action);
