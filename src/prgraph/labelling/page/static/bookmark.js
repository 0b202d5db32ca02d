// The search and the place in the sentences view, kept in the address: #sentences/12/3?word=river

import { byId, h, redraw } from "./dom.js";
import { status } from "./status.js";

// Browsers ignore, or refuse, an address that changes too often.
const PAUSE_MILLISECONDS = 350;

const form = byId("search");
let [wanted, timer] = [null, null];

export const typedQuery = () => Object.fromEntries(new FormData(form));

export function listTags(chosen = form.elements.tag.value) {
  const { tag } = form.elements;
  redraw(tag, [h("option", { value: "" }, "Any"), ...status.tags.map(({ id, name }) => h("option", { value: id }, name))]);
  tag.value = status.tags.some(({ id }) => String(id) === chosen) ? chosen : "";
}

export function restore(parameters) {
  const { word, show } = form.elements;
  word.value = parameters.get("word") ?? "";
  show.value = parameters.get("show");
  show.value ||= "all";
  listTags(parameters.get("tag"));
  if (parameters.has("columns")) byId("show-columns").checked = parameters.get("columns") === "true";
}

export function keep(query, sentence, token) {
  const columns = byId("show-columns");
  const chosen = Object.entries(query).filter(([name, value]) => value && !(name === "show" && value === "all"));
  if (columns.checked !== columns.defaultChecked) chosen.push(["columns", columns.checked]);
  const place = sentence ? `/${sentence.number + 1}/${token + 1}` : "";
  keepAddress(`#sentences${place}${chosen.length ? "?" : ""}${new URLSearchParams(chosen)}`);
}

export function keepAddress(address) {
  wanted = address;
  if (timer === null) write();
}

function write() {
  timer = null;
  if (wanted === null || wanted === location.hash) return;
  history.replaceState(null, "", wanted);
  timer = setTimeout(write, PAUSE_MILLISECONDS);
}

// An address that the user has gone to is not to be written over.
addEventListener("popstate", () => (wanted = null));
