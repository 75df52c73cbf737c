// Places the labels of a chart. Positions are in pixels from the plot's lower left corner.

import { fractionAlong, margins, valueAt } from "./axes.js";
import { textWidth } from "./theme.js";

const WEIGHT = 600;
// The heights to try for a label, in lines of text above the point that it names.
const LIFTS = [0, 0.5, 1, -1.3, 2, -2.3, 3, -3.3];
// What a position costs, where moving by one line of text costs 1.
const COST = { halfWidthAside: 0.7, crossedCurve: 1.5, coveredLabel: 50 };

const clamp = (value, low, high) => Math.max(low, Math.min(high, value));

// How many of the curves pass through a box.
function crossings(curves, left, right, bottom, top) {
  return curves.filter(({ x, y }) =>
    x.some((_, i) => {
      if (!i || Math.max(x[i - 1], x[i]) < left || Math.min(x[i - 1], x[i]) > right) return false;
      return Math.max(y[i - 1], y[i]) > bottom && Math.min(y[i - 1], y[i]) < top;
    }),
  ).length;
}

// With a user's long nouns, a label can be wider than a phone's chart.
function shortened(text, fontSize, room) {
  if (textWidth(text, fontSize, WEIGHT) <= room) return text;
  // An escaped character such as &amp; stays whole.
  const letters = text.match(/&\w+;|./gu);
  while (letters.length > 1 && textWidth(`${letters.join("")}…`, fontSize, WEIGHT) > room) letters.pop();
  return `${letters.join("")}…`;
}

// A text trace with each label moved to its cheapest position: inside the plot, off the other
// labels, and if possible off the curves.
export function placedLabels(trace, { data, layout }, fontSize, width, height) {
  const { xaxis, yaxis } = layout;
  const margin = margins(layout, fontSize);
  const [plotWidth, plotHeight] = [width - margin.l - margin.r, height - margin.t - margin.b];
  const pixelX = (x) => fractionAlong(xaxis, x) * plotWidth;
  const pixelY = (y) => fractionAlong(yaxis, y) * plotHeight;
  const lineHeight = 1.2 * fontSize;
  const inside = (y) => clamp(y, 2, plotHeight - 1.3 * lineHeight);
  // A label may cover faint lines, and lines that are drawn in pieces.
  const curves = data
    .filter(({ mode, opacity, connectgaps }) => mode === "lines" && opacity === 1 && connectgaps !== false)
    .map(({ x, y }) => ({ x: x.map(pixelX), y: y.map(pixelY) }));

  const placed = [];
  const texts = trace.text.map((text) => shortened(text, fontSize, plotWidth + margin.r - 4));
  texts.forEach((text, i) => {
    const half = textWidth(text, fontSize, WEIGHT) / 2 + 4;
    let best = { x: half, y: 2, half, cost: Infinity };
    for (const lift of LIFTS) {
      for (const aside of [0, half, -half, half + lineHeight, -half - lineHeight]) {
        let cost = Math.abs(lift) + (COST.halfWidthAside * Math.abs(aside)) / half;
        if (cost >= best.cost) continue;
        const x = clamp(pixelX(trace.x[i]) + aside, half, plotWidth - half);
        const y = inside(inside(pixelY(trace.y[i]) + 3) + lift * lineHeight);
        const covers = (other) => Math.abs(other.x - x) < other.half + half && Math.abs(other.y - y) < lineHeight - 1;
        cost += COST.coveredLabel * placed.filter(covers).length;
        cost += COST.crossedCurve * crossings(curves, x - half + 3, x + half - 3, y + 1, y + fontSize);
        if (cost < best.cost) best = { x, y, half, cost };
      }
    }
    placed.push(best);
  });
  return {
    ...trace,
    text: texts,
    x: placed.map(({ x }) => valueAt(xaxis, x / plotWidth)),
    y: placed.map(({ y }) => valueAt(yaxis, y / plotHeight)),
    textfont: { ...trace.textfont, size: fontSize, weight: WEIGHT },
    cliponaxis: false,
  };
}
