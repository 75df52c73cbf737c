// Moves the SVG shapes that Plotly has drawn, to show a new figure of the same structure.
// Plotly.react lays the whole chart out again, which takes longer than a screen refresh; this takes
// about a millisecond.

import { fractionAlong } from "./axes.js";
import { unescaped } from "./dom.js";

// Two figures with the same structure differ only in what `patch` can change.
export function structureOf({ data, layout }) {
  // deno-lint-ignore no-unused-vars -- Named to keep them out of `style`.
  const styles = data.map(({ x, y, name, text, textfont, width, customdata, ...style }) => [
    style,
    x.length > 0,
    text?.length ?? (style.type === "bar" ? x.length : 0),
  ]);
  // An axis without numbers looks the same whatever its range.
  const unnumbered = layout.yaxis.showticklabels === false;
  return JSON.stringify([styles, layout.xaxis, unnumbered ? layout.yaxis.title : layout.yaxis]);
}

function moveBars(group, { x, y, width }, X, Y) {
  const bars = group.querySelectorAll(".point path");
  bars.forEach((bar, i) => {
    bar.setAttribute("d", `M${X(x[i] - width / 2)},${Y(0)}V${Y(y[i])}H${X(x[i] + width / 2)}V${Y(0)}Z`);
  });
  return bars.length === x.length;
}

function moveLabels(group, { x, y, text, textfont }, X, Y) {
  const labels = group.querySelectorAll(".textpoint text");
  labels.forEach((label, i) => {
    label.setAttribute("x", X(x[i]));
    label.setAttribute("y", Y(y[i]));
    label.style.fill = textfont.color[i];
    const words = unescaped(text[i]);
    if (label.textContent !== words) label.textContent = words;
  });
  return labels.length === x.length;
}

function moveMarkers(group, { x, y }, X, Y) {
  const points = [...group.querySelectorAll(".point")];
  if (!points.length) return false;
  while (points.length > x.length) points.pop().remove();
  while (points.length < x.length) points.push(points[0].parentNode.appendChild(points[0].cloneNode()));
  points.forEach((point, i) => {
    const place = `translate(${X(x[i])},${Y(y[i])})`;
    if (point.getAttribute("transform") !== place) point.setAttribute("transform", place);
  });
  return true;
}

function moveLine(group, { x, y, fill }, X, Y) {
  let path = "";
  for (let i = 0; i < x.length; i++) {
    if (!Number.isNaN(y[i])) path += `${i && !Number.isNaN(y[i - 1]) ? "L" : "M"}${X(x[i])},${Y(y[i])}`;
  }
  // Plotly draws a line with gaps as several paths. Here the first one takes it all.
  const [first, ...rest] = group.querySelectorAll(fill ? ".js-fill" : ".js-line");
  first?.setAttribute("d", fill ? `${path}Z` : path);
  for (const other of rest) other.setAttribute("d", "M0,0");
  return Boolean(first);
}

const MOVERS = { text: moveLabels, markers: moveMarkers };

// Returns false if a shape is missing, and then Plotly must draw the figure itself.
// `unchanged` tells for each trace whether it is already in place.
export function patch(plot, { data, layout }, unchanged) {
  const { w, h } = plot._fullLayout._size;
  const pixel = (value) => Math.round(100 * Math.max(-1e4, Math.min(1e4, value))) / 100;
  const X = (x) => pixel(fractionAlong(layout.xaxis, x) * w);
  const Y = (y) => pixel((1 - fractionAlong(layout.yaxis, y)) * h);
  const barGroups = [...plot.querySelectorAll(".barlayer .trace")];

  return data.every((trace, i) => {
    if (!trace.x.length) return true;
    const isBar = trace.type === "bar";
    const group = isBar ? barGroups.shift() : plot.querySelector(`.scatterlayer .trace${plot._fullData[i].uid}`);
    if (!group) return false;
    // Labels make way for the curves, so they can move when only another trace has changed.
    if (unchanged[i] && trace.mode !== "text") return true;
    return (isBar ? moveBars : (MOVERS[trace.mode] ?? moveLine))(group, trace, X, Y);
  });
}
