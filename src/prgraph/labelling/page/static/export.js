// Downloading an export.

import { download } from "./api.js";
import { byId, h } from "./dom.js";
import { drained } from "./outbox.js";

const form = byId("export");
const note = byId("export-note");
const { what, format } = form.elements;
let isBusy = false;

what.addEventListener("change", () => (format.disabled = what.value === "model"));
form.addEventListener("submit", async (event) => {
  event.preventDefault();
  if (isBusy) return;
  isBusy = true;
  const name = `${document.querySelector("h1").textContent}.${{ model: "model", split: "zip" }[what.value] ?? format.value}`;
  note.textContent = "Saving your answers first…";
  await drained();
  note.textContent = ["all", "model"].includes(what.value) ? "Training, which may take a minute…" : "Writing…";
  try {
    const href = URL.createObjectURL(await download("export", { what: what.value, format: format.value }));
    h("a", { href, download: name }).click();
    setTimeout(() => URL.revokeObjectURL(href), 60_000);
    note.textContent = `Sent ${name} to your downloads.`;
  } catch (error) {
    note.textContent = `Not exported: ${error.message}.`;
  }
  isBusy = false;
});
