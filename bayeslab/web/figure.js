// Dresses a figure from Python for a screen, a slide or paper. No statistics happen here.

function numbers({ dtype, bdata }) {
  const text = atob(bdata);
  const bytes = new Uint8Array(text.length);
  for (let i = 0; i < text.length; i++) bytes[i] = text.charCodeAt(i);
  return new (dtype === "f4" ? Float32Array : Float64Array)(bytes.buffer);
}

const unpacked = (trace) => ({ ...trace, x: numbers(trace.x), y: numbers(trace.y) });

const PAPER = { text: "#1c2430", grid: "#e3e7ed", background: "#ffffff", font: 13, thick: 1 };
const FAMILY = '"Source Sans", "Segoe UI", Helvetica, Arial, sans-serif';

// An axis range is linear in these units.
const along = (axis, value) => (axis.type === "log" ? Math.log10(value) : value);
const undoAlong = (axis, value) => (axis.type === "log" ? 10 ** value : value);
const share = (axis, value) =>
  (along(axis, value) - axis.range[0]) / (axis.range[1] - axis.range[0]);

function margins({ xaxis, yaxis }, font) {
  const room = (axis, ticks) =>
    (axis.title.text ? 1.7 : 0.4) + (axis.showticklabels === false ? 0 : ticks);
  return { l: font * room(yaxis, 3.2), r: font * 1.4, t: font * 0.4, b: font * room(xaxis, 1.9) };
}

const ruler = document.createElement("canvas").getContext("2d");

// How many of the lines pass through a box, in pixels from the plot's lower left corner.
function crossings(lines, left, right, bottom, top) {
  return lines.filter(({ x, y }) =>
    x.some((_, i) => {
      if (!i || Math.max(x[i - 1], x[i]) < left || Math.min(x[i - 1], x[i]) > right) return false;
      return Math.max(y[i - 1], y[i]) > bottom && Math.min(y[i - 1], y[i]) < top;
    }),
  ).length;
}

// Keeps every label inside the plot, off the others and if it can off the lines, by moving the
// point that it stands on.
function spacedOut(trace, { data, layout }, font, width, height) {
  const { xaxis, yaxis } = layout;
  const margin = margins(layout, font);
  const [across, up] = [width - margin.l - margin.r, height - margin.t - margin.b];
  const line = 1.2 * font;
  const within = (value, low, high) => Math.max(low, Math.min(high, value));
  const lines = data
    .filter(({ mode, opacity, connectgaps }) => mode === "lines" && opacity === 1 && connectgaps !== false)
    .map(({ x, y }) => ({ x: x.map((v) => share(xaxis, v) * across), y: y.map((v) => share(yaxis, v) * up) }));
  ruler.font = `600 ${font}px ${FAMILY}`;
  const placed = [];
  trace.text.forEach((text, i) => {
    const half = ruler.measureText(text).width / 2 + 4;
    const [atX, atY] = [share(xaxis, trace.x[i]) * across, share(yaxis, trace.y[i]) * up + 3];
    let best = { x: half, y: 2, half, cost: Infinity };
    for (const lift of [0, 0.5, 1, -1.3, 2, -2.3, 3, -3.3]) {
      for (const slide of [0, half, -half, half + line, -half - line]) {
        let cost = Math.abs(lift) + (0.7 * Math.abs(slide)) / half;
        if (cost >= best.cost) continue;
        const x = within(atX + slide, half, across - half);
        const y = within(within(atY, 2, up - 1.3 * line) + lift * line, 2, up - 1.3 * line);
        const hits = (other) => Math.abs(other.x - x) < other.half + half && Math.abs(other.y - y) < line - 1;
        cost += 50 * placed.filter(hits).length + 1.5 * crossings(lines, x - half + 3, x + half - 3, y + 1, y + font);
        if (cost < best.cost) best = { x, y, half, cost };
      }
    }
    placed.push(best);
  });
  const back = (axis, part) =>
    undoAlong(axis, axis.range[0] + part * (axis.range[1] - axis.range[0]));
  return {
    ...trace,
    x: placed.map(({ x }) => back(xaxis, x / across)),
    y: placed.map(({ y }) => back(yaxis, y / up)),
    textfont: { ...trace.textfont, size: font, weight: 600 },
    cliponaxis: false,
  };
}

function dressedTrace(trace, figure, look, width, height) {
  if (trace.mode === "text") return spacedOut(trace, figure, look.font, width, height);
  const dressed = { ...trace };
  if (trace.line) {
    dressed.line = { ...trace.line, width: trace.line.width * look.thick, simplify: false };
  }
  if (trace.marker) dressed.marker = structuredClone(trace.marker);
  return dressed;
}

// A title that is longer than its axis would be cut off. The chart's heading says as much.
function withRoomForTitle(layout, font, height) {
  ruler.font = `${font}px ${FAMILY}`;
  const fits = ruler.measureText(layout.yaxis.title.text).width < height - 3 * font;
  return fits ? layout : { ...layout, yaxis: { ...layout.yaxis, title: { text: "" } } };
}

function dressed({ data, layout: given }, look, width, height) {
  const layout = withRoomForTitle(given, look.font, height);
  const axis = (own, more) => ({
    gridcolor: look.grid,
    linecolor: look.grid,
    zeroline: false,
    exponentformat: own.type === "log" ? "none" : "power",
    minexponent: 7,
    separatethousands: true,
    tickfont: { size: look.font },
    ...more,
    ...structuredClone(own),
    title: { ...own.title, font: { size: look.font }, standoff: look.font / 2 },
  });
  const ticks = (pixels) => Math.max(3, Math.floor(pixels / look.font));
  const touch = matchMedia("(pointer: coarse)").matches;
  return {
    data: data.map((trace) => dressedTrace(trace, { data, layout }, look, width, height)),
    layout: {
      width,
      height,
      margin: margins(layout, look.font),
      font: { family: FAMILY, size: look.font, color: look.text },
      paper_bgcolor: look.background,
      plot_bgcolor: look.background,
      showlegend: false,
      barmode: "overlay",
      hovermode: "closest",
      hoverlabel: { font: { size: look.font }, namelength: -1 },
      // With no drag mode, a swipe over the chart scrolls the page.
      dragmode: touch ? false : "zoom",
      xaxis: axis(layout.xaxis, { showgrid: false, showline: true, automargin: "bottom", nticks: ticks(width / 5.5) }),
      yaxis: axis(layout.yaxis, { fixedrange: true, automargin: true, nticks: ticks(height / 3) }),
    },
  };
}
