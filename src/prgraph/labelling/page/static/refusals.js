// Steps that the project refused. Each stays on the screen, through reloads too, until the user has dealt with it.

import { byId, h } from "./dom.js";
import { tell } from "./notices.js";
import { events, send } from "./outbox.js";
import { Shelf } from "./shelf.js";
import { sentenceLink, treeLink } from "./text.js";

const shelf = new Shelf("prgraph-refused");
const rows = new Map();

const slotOf = ({ word, field }) => String([word, field]);

function dismiss(refused) {
  shelf.remove(refused.key);
  rows.get(refused).remove();
  rows.delete(refused);
}

function show(refused) {
  const { title, label, reason, changes, held } = refused;
  // The user has now been told what it would replace.
  const insist = () => send({ do: "answer", changes: changes.map((change, index) => ({ ...change, was: held[index] })) }, label);
  const row = h(
    "p",
    { class: "refused" },
    h("strong", {}, title),
    h("span", {}, `${reason[0].toUpperCase()}${reason.slice(1)}.`),
    h(
      "span",
      { class: "actions" },
      changes && h("a", { href: (["head", "deprel"].includes(changes[0].field) ? treeLink : sentenceLink)(changes[0]) }, "Show"),
      held.length > 0 && h("button", { onclick: insist }, "Use mine"),
      h("button", { onclick: () => dismiss(refused) }, "Dismiss"),
    ),
  );
  rows.set(refused, byId("problems").appendChild(row));
}

events.addEventListener("refused", ({ detail: { step, refusal } }) => {
  // A step without a label comes from a form, which shows the reason itself.
  if (!step.label) return;
  const title = step.step ? `Not ${step.label[0].toLowerCase()}${step.label.slice(1)}` : `Not saved: ${step.label}`;
  const refused = { ...step, title, reason: refusal.message, held: refusal.held };
  shelf.put(refused);
  show(refused);
  tell(title);
});
// Giving the same values again, or others in their place, deals with it too.
events.addEventListener("sent", ({ detail: { changes = [] } }) => {
  const slots = new Set(changes.map(slotOf));
  for (const refused of rows.keys()) if (refused.changes?.every((change) => slots.has(slotOf(change)))) dismiss(refused);
});
shelf.all().forEach(show);
