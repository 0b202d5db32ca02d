// The table of tags, and the dialog that adds, renames and merges them.

import { byId, h, redraw } from "./dom.js";
import { tell } from "./notices.js";
import { send } from "./outbox.js";
import { status } from "./status.js";
import { tagChip } from "./text.js";

const dialog = byId("tag-dialog");
const form = dialog.querySelector("form");
const refusal = form.querySelector(".refusal");
const { title, description, into, cancel } = form.elements;
// The tags as the dialog shows them, which is what its step is made from.
let editing = null;
let others = [];
let isSaving = false;

function edit(action, tag) {
  editing = { do: action, tag };
  others = status.tags.filter(({ id }) => id !== tag?.id);
  byId("tag-dialog-title").textContent = { add: "Add a tag", rename: `Rename ${tag?.name}`, merge: `Merge ${tag?.name}` }[action];
  title.value = tag?.name ?? "";
  description.value = tag?.description ?? "";
  into.replaceChildren(...others.map(({ name }) => h("option", {}, name)));
  for (const field of [title, description, into]) field.parentElement.hidden = (field === into) !== (action === "merge");
  refusal.textContent = "";
  dialog.showModal();
  title.select();
}

export function showTags(counts) {
  const button = (action, label, tag) =>
    h("button", { class: "quiet", "data-tag": tag.id, "aria-label": `${label} ${tag.name}`, onclick: () => edit(action, tag) }, label);
  const row = (tag) =>
    h(
      "tr",
      {},
      h("th", { scope: "row" }, tagChip(tag.id)),
      h("td", { class: "optional caption" }, h("bdi", {}, tag.description)),
      h("td", { class: "number" }, (counts[tag.id] ?? 0).toLocaleString("en")),
      h("td", { class: "number" }, button("rename", "Rename", tag), button("merge", "Merge", tag)),
    );
  redraw(byId("tagset"), status.tags.map(row));
}

byId("add-tag").addEventListener("click", () => edit("add"));
cancel.addEventListener("click", () => dialog.close());
form.addEventListener("submit", async (event) => {
  event.preventDefault();
  if (isSaving) return;
  isSaving = true;
  const step = { ...editing, name: title.value, description: description.value, into: others[into.selectedIndex] };
  const reason = await send(step).outcome;
  isSaving = false;
  if (reason) {
    refusal.textContent = `Not saved: ${reason}.`;
  } else {
    dialog.close();
    tell("Changed the tag set");
  }
});
