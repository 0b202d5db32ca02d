// Estimated accuracy against the number of answers, with its interval as a band.

import { count, h, percent, svg } from "./dom.js";

const [HEIGHT, LEFT, RIGHT, TOP, BOTTOM] = [220, 42, 16, 10, 26];

function ticksUpTo(most, wanted) {
  const power = 10 ** Math.floor(Math.log10(most / wanted));
  const step = Math.max(1, [1, 2, 5, 10].find((factor) => factor * power >= most / wanted) * power);
  return Array.from({ length: Math.floor(most / step) + 1 }, (_, index) => index * step);
}

export function chart(estimates, width) {
  if (!estimates.length) {
    return [h("p", { class: "caption" }, "An estimate appears here once there are enough answers. Some questions are spot checks, drawn at random to keep it fair.")];
  }
  // After an undo the count goes back, and the later estimate replaces those beyond it.
  const points = estimates.reduce(
    (kept, [time, answers, accuracy, low, high]) => [...kept.filter((point) => point.answers < answers), { time, answers, accuracy, low, high }],
    [],
  );
  const last = points.at(-1);
  const floor = Math.min(8, Math.floor(10 * Math.min(...points.map(({ low }) => low))));
  const x = (answers) => LEFT + ((width - LEFT - RIGHT) * answers) / last.answers;
  const y = (share) => TOP + ((HEIGHT - TOP - BOTTOM) * (1 - share)) / (1 - floor / 10);
  const path = (list, key) => list.map((point) => `${x(point.answers)},${y(point[key])}`).join(" ");
  const levels = Array.from({ length: 11 - floor }, (_, index) => 1 - index / 10).filter((_, index) => floor > 3 || index % 2 === 0);
  const describe = ({ accuracy, low, high, answers }) =>
    `${percent(accuracy)} (${percent(low)} to ${percent(high)}) after ${count(answers, "answer")}`;
  const drawing = svg(
    "svg",
    { viewBox: `0 0 ${width} ${HEIGHT}`, role: "img", "aria-label": `From ${describe(points[0])} to ${describe(last)}` },
    levels.map((level) => [
      svg("line", { class: "grid", x1: LEFT, x2: width - RIGHT, y1: y(level), y2: y(level) }),
      svg("text", { x: LEFT - 8, y: y(level) + 4, "text-anchor": "end" }, percent(level)),
    ]),
    ticksUpTo(last.answers, Math.max(2, width / 90)).map((answers) =>
      svg("text", { x: x(answers), y: HEIGHT - 6, "text-anchor": "middle" }, answers.toLocaleString("en")),
    ),
    svg("polygon", { class: "band", points: `${path(points, "high")} ${path(points.toReversed(), "low")}` }),
    svg("polyline", { class: "curve", points: path(points, "accuracy") }),
    points.map((point) =>
      svg(
        "circle",
        { cx: x(point.answers), cy: y(point.accuracy), r: point === last ? 4.5 : 2.5 },
        svg("title", {}, `${describe(point)}, ${new Date(point.time).toLocaleString()}`),
      ),
    ),
  );
  const caption = "The share of machine tags that are right, by number of answers, with its 95% interval. When the line stays flat, more answers buy little.";
  return [drawing, h("p", { class: "caption" }, caption)];
}
