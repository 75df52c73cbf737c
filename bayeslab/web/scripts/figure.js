// Turns a figure from Python into one for Plotly, in a theme and a size. No statistics happen here.

import { margins } from "./axes.js";
import { outlined } from "./icons.js";
import { placedLabels } from "./labels.js";
import { FONT_FAMILY, textWidth } from "./theme.js";

function styledTrace(trace, figure, theme, width, height) {
  if (trace.mode === "text") return placedLabels(trace, figure, theme.fontSize, width, height);
  if (trace.customdata) return outlined(trace, figure.layout, theme.fontSize, width, height);
  const copy = { ...trace };
  if (trace.line) copy.line = { ...trace.line, width: trace.line.width * theme.lineScale, simplify: false };
  // Plotly writes to what it is given.
  if (trace.marker) copy.marker = structuredClone(trace.marker);
  return copy;
}

// Plotly reuses the shapes of a trace with the same id, and would keep a line that has become an area.
const withId = (trace, i) => ({ ...trace, uid: `${i}${trace.mode ?? trace.type}`.replace(/\W/g, "") });

// A title longer than its axis would be cut off, so it is left out. The caption names the chart.
function withoutLongTitle(layout, fontSize, height) {
  const fits = textWidth(layout.yaxis.title.text, fontSize) < height - 3 * fontSize;
  return fits ? layout : { ...layout, yaxis: { ...layout.yaxis, title: { text: "" } } };
}

export function styled({ data, layout: given }, theme, width, height) {
  const size = theme.fontSize;
  const layout = withoutLongTitle(given, size, height);
  const axis = (own, defaults) => ({
    gridcolor: theme.grid,
    linecolor: theme.grid,
    zeroline: false,
    exponentformat: own.type === "log" ? "none" : "power",
    minexponent: 7,
    separatethousands: true,
    tickfont: { size },
    ...defaults,
    ...structuredClone(own),
    title: { ...own.title, font: { size }, standoff: size / 2 },
  });
  const ticks = (pixels) => Math.max(3, Math.floor(pixels / size));
  const touch = matchMedia("(pointer: coarse)").matches;
  return {
    data: data.map((trace) => styledTrace(trace, { data, layout }, theme, width, height)).map(withId),
    layout: {
      width,
      height,
      margin: margins(layout, size),
      font: { family: FONT_FAMILY, size, color: theme.text },
      paper_bgcolor: theme.background,
      plot_bgcolor: theme.background,
      showlegend: false,
      barmode: "overlay",
      hovermode: "closest",
      hoverlabel: { font: { size }, namelength: -1 },
      // With no drag mode, a swipe over the chart scrolls the page.
      dragmode: touch ? false : "zoom",
      xaxis: axis(layout.xaxis, { showgrid: false, showline: true, automargin: "bottom", nticks: ticks(width / 5.5) }),
      yaxis: axis(layout.yaxis, { fixedrange: true, automargin: true, nticks: ticks(height / 3) }),
    },
  };
}
