// A tree with a word on each row and the arcs beside them, which fits any length, width and direction.

import { arcOf } from "./arcs.js";
import { byId, h, svg } from "./dom.js";
import { direction, language, tagChip } from "./text.js";

const [WIDEST_STEP, CORNER, ARROW, SPREAD] = [16, 6, 6, 5];

const rows = byId("tree-rows");
const gutter = byId("tree-arcs");
const canvas = gutter.appendChild(svg("svg", { width: "100%" }));

/** Replace only the children that differ, as laying a long tree out anew is slow. */
function patch(container, children) {
  if (container.children.length !== children.length) return container.replaceChildren(...children);
  for (const [index, old] of [...container.children].entries()) if (!old.isEqualNode(children[index])) old.replaceWith(children[index]);
}

const kinds = ({ isDoubtful }, isChecked) => [!isChecked && "machine", isDoubtful && "doubtful"];

/** How far out each arc goes: past every shorter one that it overlaps. */
function levels(arcs) {
  const heights = arcs.map(() => 0);
  const spans = arcs.flatMap(({ head }, token) => (head === null || head < 0 ? [] : [[Math.min(head, token), Math.max(head, token), token]]));
  const found = new Map();
  for (const [first, last, token] of spans.sort((a, b) => a[1] - a[0] - (b[1] - b[0]))) {
    found.set(token, 1 + Math.max(...heights.slice(first, last)));
    heights.fill(found.get(token), first, last);
  }
  return found;
}

function drawArcs(arcs, selected) {
  const [width, height] = [gutter.clientWidth, rows.getBoundingClientRect().height / arcs.length];
  const level = levels(arcs);
  const step = Math.min(WIDEST_STEP, (width - 2 * ARROW - 4) / Math.max(1, ...level.values()));
  const middle = (token) => (token + 0.5) * height;
  function path({ head }, token) {
    if (head < 0) return `M2 ${middle(token)}H${width - ARROW}`;
    const [x, down] = [width - 2 * ARROW - step * level.get(token), Math.sign(token - head)];
    const [from, to] = [middle(head) + down * SPREAD, middle(token)];
    return `M${width} ${from}H${x + CORNER}Q${x} ${from} ${x} ${from + down * CORNER}V${to - down * CORNER}Q${x} ${to} ${x + CORNER} ${to}H${width - ARROW}`;
  }
  const drawn = (token) =>
    svg(
      "g",
      { class: ["arc", ...kinds(arcs[token], arcs[token].hasHead), token === selected && "selected"], "data-token": token },
      svg("path", { d: path(arcs[token], token) }),
      svg("polygon", { points: `${width},${middle(token)} ${width - ARROW - 1},${middle(token) - 3.5} ${width - ARROW - 1},${middle(token) + 3.5}` }),
    );
  canvas.setAttribute("height", String(height * arcs.length));
  patch(canvas, arcs.map(({ head }, token) => (head === null ? svg("g") : drawn(token))));
}

/** A word, with the sign that it is a bracket left to the line's direction. */
const spelt = (form) => h("span", { class: "running", dir: /[\p{L}\p{N}]/u.test(form) && "auto", lang: language }, form);

function row(tree, arc, token, selected, head) {
  const [tag, isChecked] = tree.tags[token];
  return h(
    "li",
    { class: [token === selected && "selected", token === head && "head"], "data-token": token, "data-head": arc.head === null ? "" : arc.head + 1 },
    h("span", { class: "relation" }, h("bdi", { class: ["tag", ...kinds(arc, arc.hasRelation), !arc.relation && "none"], title: arc.relation }, arc.relation)),
    h("span", { class: "position" }, token + 1),
    h("span", { class: "spelt", title: tree.tokens[token] }, spelt(tree.tokens[token]), tree.disputed.includes(token) && h("span", { class: "disputed", title: "The annotators disagree" }, "≠")),
    h("span", { class: "part" }, tag !== null && tagChip(tag, isChecked)),
    h("span", { class: "governor caption optional" }, arc.head !== null && arc.head >= 0 && [h("span", { class: "position" }, arc.head + 1), spelt(tree.tokens[arc.head])]),
  );
}

function runningLine(tree, selected, head) {
  const words = tree.tokens.map((form, token) => [
    h(token === selected ? "mark" : "span", { class: token === head && "head", "data-token": token }, form),
    tree.spaces[token] === false ? null : " ",
  ]);
  return h("p", { dir: direction(tree.tokens), lang: language }, words);
}

/** `candidate` is a head that the selected word is about to get. */
export function drawTree(tree, selected, candidate = null) {
  const arcs = tree.ids.map((_, token) => arcOf(tree, token));
  if (candidate !== null) arcs[selected] = { ...arcs[selected], head: candidate, hasHead: false, isDoubtful: false };
  const { head } = arcs[selected];
  byId("tree").dir = direction(tree.tokens);
  patch(byId("tree-text"), [runningLine(tree, selected, head)]);
  patch(rows, arcs.map((arc, token) => row(tree, arc, token, selected, head)));
  drawArcs(arcs, selected);
}

/** The word whose row is at this height of the window, or -1. */
export function tokenAt(y) {
  const { top, height } = rows.getBoundingClientRect();
  const token = Math.floor(((y - top) / height) * rows.children.length);
  return token in rows.children ? token : -1;
}

export const reveal = (token) => rows.children[token]?.scrollIntoView({ block: "nearest" });
