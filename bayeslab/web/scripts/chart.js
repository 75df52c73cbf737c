// One chart on screen: its picture, zoom, table of numbers and saved images.

import { chartMenu } from "./chart_menu.js";
import { button, element, unescaped } from "./dom.js";
import { styled } from "./figure.js";
import { decoded } from "./frames.js";
import { Hands } from "./hands.js";
import { patch, structureOf } from "./patch.js";
import { SLIDE } from "./theme.js";

const MOST_TABLE_ROWS = 25;

export class ChartView {
  // `report` takes what a hand does on it.
  constructor(parent, redraw, report) {
    this.root = element("figure", "", parent);
    this.caption = element("figcaption", "", this.root);
    this.box = element("div", "bl-plot", this.root);
    this.box.role = "img";
    this.picture = element("div", "bl-picture", this.box);
    this.plot = element("div", "", this.box);
    this.hands = new Hands(this.root, report);
    const tools = element("div", "bl-tools", this.root);
    this.resetZoom = button(tools, "Reset zoom", () => this.setZoom(null));
    this.resetZoom.hidden = true;
    this.tableButton = chartMenu(tools, {
      "Show the numbers": () => this.showTable(this.table.hidden),
      "Save the chart as PNG": () => this.save("png"),
      "Save the chart as SVG": () => this.save("svg"),
    })[0];
    this.table = element("div", "bl-table bl-numbers", this.root);
    this.table.tabIndex = 0;
    this.showTable(false);
    this.redraw = redraw;
    this.resizes = new ResizeObserver(([{ contentRect }]) => {
      this.size = [Math.floor(contentRect.width), Math.floor(contentRect.height)];
      redraw();
    });
    this.resizes.observe(this.box);
  }

  // `pieces` are the JSON texts of the heading, the layout and each trace.
  // A `quick` draw patches the shapes where it can. While `dragging`, the axes also keep still.
  // `rounded` points are not for the table. A `picture` stands in until plotly.js has come.
  draw(pieces, theme, { quick, dragging, rounded, picture = "" }) {
    if (pieces[0] !== this.pieces?.[0]) {
      const { title, about, size, least = 0 } = (this.heading = JSON.parse(pieces[0]));
      this.box.style.setProperty("--least", `${least}px`);
      const className = `bl-chart bl-${size}`;
      if (this.root.className !== className) this.root.className = className;
      if (this.caption.textContent !== title) this.caption.textContent = title;
      this.box.ariaLabel = about;
    }
    this.pieces = pieces;
    const [width, height] = this.size ?? [0, 0];
    const ready = width && height && window.Plotly;
    this.showPicture(ready ? "" : picture, theme);
    if (!ready) return;

    const before = this.drawn;
    const traces = pieces.slice(2);
    const appearance = JSON.stringify([theme, width, height]);
    const comparable = before?.appearance === appearance;
    const layout = this.withRanges(JSON.parse(pieces[1]), dragging && before?.figure.layout);
    const axes = JSON.stringify(layout);
    const unchanged = traces.map((text, i) => comparable && axes === before.axes && text === before.traces[i]);
    const same = unchanged.every(Boolean) && traces.length === before?.traces.length && axes === before.axes;
    if (same && comparable && (quick || !before.patched)) return this.showHands(theme);

    const data = traces.map((text, i) =>
      unchanged[i] ? before.figure.data[i] : decoded(JSON.parse(theme.recolour(text))),
    );
    const figure = { data, layout };
    const shown = styled(figure, theme, width, height);
    const structure = structureOf(figure);
    const patched = quick && comparable && structure === before.structure && patch(this.plot, shown, unchanged);
    if (!patched) this.react(shown);
    this.drawn = { figure, traces, axes, appearance, structure, patched };
    this.showHands(theme);
    if (!rounded) this.numbers = { ...figure, about: this.box.ariaLabel };
    if (!this.table.hidden && !dragging) this.showTable(true);
  }

  showHands(theme) {
    this.hands.show(this.heading, this.drawn.figure.layout, theme);
  }

  showPicture(markup, { dark }) {
    if (markup) this.picture.style.colorScheme = dark ? "dark" : "light";
    if (markup !== (this.markup ?? "")) this.picture.innerHTML = this.markup = markup;
  }

  // Applies the user's zoom. In a drag, `previous` is the layout on screen, whose ranges are kept.
  withRanges(layout, previous) {
    const { xaxis } = layout;
    const zoomIsOutside = this.zoom && (this.zoom.range[0] > xaxis.range[1] || this.zoom.range[1] < xaxis.range[0]);
    if (this.zoom && (this.zoom.title !== xaxis.title.text || (zoomIsOutside && !previous))) this.zoom = null;
    for (const name of previous ? ["xaxis", "yaxis"] : []) {
      const [own, old] = [layout[name], previous[name]];
      if (own.showticklabels === false || own.ticksuffix !== old.ticksuffix) continue;
      // The range widens only where the curve would otherwise run off the chart.
      own.range = [Math.min(own.range[0], old.range[0]), Math.max(own.range[1], old.range[1])];
    }
    if (this.heading.pad) this.zoom = null;
    if (this.zoom) xaxis.range = this.zoom.range;
    if (this.hands.held) xaxis.range = this.hands.held.axis.range;
    this.resetZoom.hidden = !this.zoom;
    return layout;
  }

  react({ data, layout }) {
    const first = !this.plot.data;
    const config = { displayModeBar: false, doubleClick: false, showTips: false, showAxisRangeEntryBoxes: false };
    // A new revision makes Plotly redraw the shapes that `patch` has moved.
    layout.datarevision = this.revision = (this.revision ?? 0) + 1;
    this.drawing = window.Plotly.react(this.plot, data, layout, config);
    if (!first) return;
    this.fitHands();
    this.plot.on("plotly_afterplot", () => this.fitHands());
    this.plot.on("plotly_doubleclick", () => this.setZoom(null));
    this.plot.on("plotly_relayout", (change) => {
      const { range, title } = this.plot.layout.xaxis;
      if ("xaxis.range[0]" in change || "xaxis.range[1]" in change || "xaxis.range" in change) {
        this.setZoom({ range: [...range], title: title.text });
      }
    });
  }

  fitHands() {
    const { l, t, w, h } = this.plot._fullLayout._size;
    this.hands.fit(this.box.offsetLeft + l, this.box.offsetTop + t, w, h);
  }

  setZoom(zoom) {
    this.zoom = zoom;
    this.redraw();
  }

  showTable(open) {
    this.table.hidden = !open;
    this.tableButton.textContent = `${open ? "Hide" : "Show"} the numbers`;
    this.table.replaceChildren();
    if (!open || !this.numbers) return;
    const { data, layout, about } = this.numbers;
    const table = element("table", "", this.table);
    element("caption", "", table, about);
    const head = element("tr", "", element("thead", "", table));
    const titles = [layout.xaxis, layout.yaxis].map((axis) => axis.title.text.replace("More plausible →", "Density"));
    for (const text of ["Series", titles[0] || "Across", titles[1] || "Up"]) element("th", "", head, unescaped(text));
    const body = element("tbody", "", table);
    const cell = (axis, value) =>
      axis.ticktext ? unescaped(axis.ticktext[axis.tickvals.indexOf(Math.round(value))] ?? "") : `${Number(value.toPrecision(6))}${axis.ticksuffix ?? ""}`;
    for (const { name, x, y, mode, hovertext } of data.filter((trace) => trace.name)) {
      const every = mode === "lines" && !y.some(Number.isNaN) ? Math.ceil(x.length / MOST_TABLE_ROWS) : 1;
      for (let i = 0; i < x.length; i += every) {
        if (Number.isNaN(y[i])) continue;
        const row = element("tr", "", body);
        for (const text of [unescaped(name), hovertext?.[i] ?? cell(layout.xaxis, x[i]), cell(layout.yaxis, y[i])]) element("td", "", row, text);
      }
    }
  }

  save(format) {
    const [width, height] = [1600, 900];
    const data = this.pieces.slice(2).map((text) => decoded(JSON.parse(text)));
    const figure = styled({ data, layout: this.drawn.figure.layout }, SLIDE, width, height);
    window.Plotly.downloadImage(figure, { format, width, height, filename: "bayeslab-chart" });
  }

  remove() {
    this.resizes.disconnect();
    // Plotly ends a draw with an event, which fails on a plot that has been purged meanwhile.
    this.drawing?.finally(() => window.Plotly.purge(this.plot));
    this.root.remove();
  }
}
