// One chart on screen: its picture, zoom, table of numbers and saved images.

function element(tag, className, parent, text) {
  const made = parent.appendChild(document.createElement(tag));
  if (className) made.className = className;
  if (text) made.textContent = text;
  return made;
}

const SLIDE = { ...PAPER, font: 28, thick: 2 };
const MOST_TABLE_ROWS = 25;

class ChartView {
  constructor(parent, redraw) {
    this.root = element("figure", "", parent);
    this.caption = element("figcaption", "", this.root);
    this.frame = element("div", "bl-plot", this.root);
    this.frame.role = "img";
    this.plot = element("div", "", this.frame);
    const tools = element("div", "bl-tools", this.root);
    const tool = (text, action) => Object.assign(element("button", "", tools, text), { onclick: action });
    this.unzoom = tool("Reset zoom", () => this.setZoom(null));
    this.unzoom.hidden = true;
    this.toggle = tool("Numbers", () => this.showTable(this.table.hidden));
    tool("PNG", () => this.save("png")).ariaLabel = "Save the chart as PNG";
    tool("SVG", () => this.save("svg")).ariaLabel = "Save the chart as SVG";
    this.table = element("div", "bl-table bl-numbers", this.root);
    this.table.tabIndex = 0;
    this.showTable(false);
    this.redraw = redraw;
    this.resizes = new ResizeObserver(([{ contentRect }]) => {
      this.size = [Math.floor(contentRect.width), Math.floor(contentRect.height)];
      redraw();
    });
    this.resizes.observe(this.frame);
  }

  // `pieces` are the JSON texts of the heading, the layout and each trace.
  // A quick draw moves the shapes. A held one also keeps the axes still, as during a drag.
  draw(pieces, look, { quick, held }) {
    if (pieces[0] !== this.pieces?.[0]) {
      const { title, about, size } = JSON.parse(pieces[0]);
      const className = `bl-chart bl-${size}`;
      if (this.root.className !== className) this.root.className = className;
      if (this.caption.textContent !== title) this.caption.textContent = title;
      this.frame.ariaLabel = about;
    }
    this.pieces = pieces;
    const [width, height] = this.size ?? [0, 0];
    if (!width || !height || !window.Plotly) return;

    const before = this.drawn;
    const traces = pieces.slice(2);
    const setting = JSON.stringify([look, width, height]);
    const comparable = before?.setting === setting;
    const layout = this.ranged(JSON.parse(pieces[1]), held && before?.figure.layout);
    const axes = JSON.stringify(layout);
    const unchanged = traces.map((text, i) => comparable && axes === before.axes && text === before.traces[i]);
    const same = unchanged.every(Boolean) && traces.length === before?.traces.length && axes === before.axes;
    if (same && comparable && (quick || !before.patched)) return;

    const data = traces.map((text, i) =>
      unchanged[i] ? before.figure.data[i] : unpacked(JSON.parse(look.recolour(text))),
    );
    const figure = { data, layout };
    const shown = dressed(figure, look, width, height);
    const shape = shapeOf(figure);
    const patched = quick && comparable && shape === before.shape && patch(this.plot, shown, unchanged);
    if (!patched) this.react(shown);
    this.drawn = { figure, traces, axes, setting, shape, patched };
    if (!this.table.hidden && !held) this.showTable(true);
  }

  ranged(layout, holding) {
    const { xaxis } = layout;
    const elsewhere = this.zoom && (this.zoom.range[0] > xaxis.range[1] || this.zoom.range[1] < xaxis.range[0]);
    if (this.zoom && (this.zoom.title !== xaxis.title.text || (elsewhere && !holding))) this.zoom = null;
    for (const name of holding ? ["xaxis", "yaxis"] : []) {
      const [own, old] = [layout[name], holding[name]];
      if (own.showticklabels === false || own.ticksuffix !== old.ticksuffix) continue;
      // It gives way only where the curve would otherwise run off the chart.
      own.range = [Math.min(own.range[0], old.range[0]), Math.max(own.range[1], old.range[1])];
    }
    if (this.zoom) xaxis.range = this.zoom.range;
    this.unzoom.hidden = !this.zoom;
    return layout;
  }

  react({ data, layout }) {
    const first = !this.plot.data;
    const config = { displayModeBar: false, doubleClick: false, showTips: false, showAxisRangeEntryBoxes: false };
    // A new revision makes Plotly redraw shapes that were moved behind its back.
    layout.datarevision = this.revision = (this.revision ?? 0) + 1;
    Plotly.react(this.plot, data, layout, config);
    if (!first) return;
    this.plot.on("plotly_doubleclick", () => this.setZoom(null));
    this.plot.on("plotly_relayout", (change) => {
      const { range, title } = this.plot.layout.xaxis;
      if ("xaxis.range[0]" in change || "xaxis.range[1]" in change || "xaxis.range" in change) {
        this.setZoom({ range: [...range], title: title.text });
      }
    });
  }

  setZoom(zoom) {
    this.zoom = zoom;
    this.redraw();
  }

  showTable(open) {
    this.table.hidden = !open;
    this.toggle.ariaExpanded = String(open);
    this.table.replaceChildren();
    if (!open || !this.drawn) return;
    const { data, layout } = this.drawn.figure;
    const table = element("table", "", this.table);
    element("caption", "", table, this.frame.ariaLabel);
    const head = element("tr", "", element("thead", "", table));
    const titles = [layout.xaxis, layout.yaxis].map((axis) => axis.title.text.replace("More plausible →", "Density"));
    for (const text of ["Series", titles[0] || "Across", titles[1] || "Up"]) element("th", "", head, unescaped(text));
    const body = element("tbody", "", table);
    const cell = (axis, value) =>
      axis.ticktext ? unescaped(axis.ticktext[Math.round(value)] ?? "") : `${Number(value.toPrecision(6))}${axis.ticksuffix ?? ""}`;
    for (const { name, x, y, mode } of data.filter((trace) => trace.name)) {
      const every = mode === "lines" && !y.some(Number.isNaN) ? Math.ceil(x.length / MOST_TABLE_ROWS) : 1;
      for (let i = 0; i < x.length; i += every) {
        if (Number.isNaN(y[i])) continue;
        const row = element("tr", "", body);
        for (const text of [unescaped(name), cell(layout.xaxis, x[i]), cell(layout.yaxis, y[i])]) element("td", "", row, text);
      }
    }
  }

  save(format) {
    const [width, height] = [1600, 900];
    const data = this.pieces.slice(2).map((text) => unpacked(JSON.parse(text)));
    const figure = dressed({ data, layout: this.drawn.figure.layout }, SLIDE, width, height);
    Plotly.downloadImage(figure, { format, width, height, filename: "bayeslab-chart" });
  }

  remove() {
    this.resizes.disconnect();
    window.Plotly?.purge(this.plot);
    this.root.remove();
  }
}
