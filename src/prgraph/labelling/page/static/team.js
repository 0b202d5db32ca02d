// How far the annotators agree, and the disagreements, to be settled one by one.

import { byId, count, h, percent, quoted, redraw, setText } from "./dom.js";
import { send } from "./outbox.js";
import { idOf, runningText, sentenceLink, tagChip, treeLink, wordOf } from "./text.js";

// Every disagreement that has been listed since the view was opened. One that is settled stays in its row.
const rows = new Map();

const named = (authors) => authors.map((name) => name || "unnamed").join(", ");
const share = (value) => (value === null ? "–" : percent(value));

function agreementRow({ names, tags, kappa, same_tag, heads, same_head, same_arc }) {
  const cell = (value, note) => h("td", { class: "number" }, value, h("div", { class: "caption" }, note));
  return h(
    "tr",
    {},
    h("th", { scope: "row" }, h("bdi", {}, named(names))),
    cell(kappa === null ? "–" : kappa.toFixed(2), tags ? `${share(same_tag)} of ${tags}` : "\u00a0"),
    cell(share(same_head), heads ? `of ${heads}` : "\u00a0"),
    cell(share(same_arc), "\u00a0"),
  );
}

function sideText({ fields }, { values, head }) {
  if (fields[0] === "tag") return tagChip(values[0]);
  if (fields[0] !== "head") return h("bdi", {}, `${fields[0]}: ${values[0]}`);
  return values[0] === null ? values[1] : head === null ? "the root" : [`${values[1] ?? "dependent"} of `, h("bdi", {}, head)];
}

function disagreementRow(name, refresh) {
  const item = rows.get(name);
  const isSettled = item.isChosen || !item.isListed;
  function choose(index) {
    const latest = rows.get(name);
    if (latest.isChosen || !latest.isListed) return;
    latest.isChosen = true;
    const { sentence, token, fields, keys, sides } = latest;
    const changes = fields.map((field, at) => ({ sentence, token, word: idOf(latest), field, value: sides[index].values[at], was: null }));
    const { outcome } = send({ do: "settle", changes, sides: keys }, `Settled ${quoted(wordOf(latest))}`);
    draw(refresh);
    outcome.then(() => (latest.isChosen = false)).then(refresh);
  }
  const choice = (side, index) =>
    h("button", { "aria-disabled": String(isSettled), onclick: () => choose(index) }, h("bdi", { class: "caption" }, named(side.authors)), " ", sideText(item, side));
  return h(
    "li",
    { class: isSettled && "settled" },
    h("a", { class: "running grow", href: (item.fields[0] === "head" ? treeLink : sentenceLink)(item) }, runningText(item)),
    h("span", { class: "actions" }, item.sides.map(choice)),
  );
}

const draw = (refresh) => redraw(byId("disagreements"), [...rows.keys()].map((name) => disagreementRow(name, refresh)));

export const forgetSettled = () => rows.clear();

export function showTeam({ names, overlap, agreement, confusions, open, disagreements, knots }, refresh) {
  for (const item of rows.values()) item.isListed = false;
  for (const item of disagreements) {
    const name = String([idOf(item), item.fields]);
    rows.set(name, Object.assign(rows.get(name) ?? {}, item, { isListed: true }));
  }
  byId("team").hidden = names.length < 2 && !agreement.length && !rows.size && !knots.length;
  const sharing = names.length > 1 ? `${named(names)} all answer ${overlap}% of the text, blind.` : "";
  setText(byId("team-note"), `${sharing} ${agreement.length ? "" : "No word has two such answers yet."}`);
  byId("agreement").parentElement.hidden = !agreement.length;
  redraw(byId("agreement"), agreement.map(agreementRow));
  byId("confusions").parentElement.hidden = !confusions.length;
  redraw(byId("confusions"), confusions.map(([one, other, times]) => h("span", {}, tagChip(one), " ", tagChip(other), ` × ${times}`)));
  setText(byId("disagreements-note"), open ? `${count(open, "disagreement")}. Until you choose, the word is not exported as checked.` : "No disagreement is left.");
  draw(refresh);
  const knot = (item) => h("li", {}, h("a", { class: "running grow", href: treeLink(item) }, runningText(item)), h("span", { class: "caption" }, "These heads make no tree"));
  redraw(byId("knots"), knots.map(knot));
}
