// A stage shows one panel's words and charts, and keeps them in step with the sliders.
//
// A frame is the panel as Python computed it for one position of all the sliders. The context stands
// for every other setting, and all frames are dropped when it changes, so none can be stale.
// Frames for a drag have rounded points. The server sends the exact one when the sliders rest.

import { showAddress } from "./address.js";
import { showInBox } from "./boxes.js";
import { ChartView } from "./chart.js";
import { element } from "./dom.js";
import { readMessage } from "./frames.js";
import { reportsOf } from "./reports.js";
import { activeSlider, sliderInput } from "./sliders.js";
import { themeAt } from "./theme.js";

// How long the sliders must rest before Plotly draws the charts in full.
const SETTLE_MS = 160;
const RETRY_MS = 2500;
const MOST_FRAMES = 600;

// The stages that are on the page.
export const stages = new Set();

export class Stage {
  constructor(host) {
    this.root = element("div", "bl-stage", host);
    this.above = element("div", "bl-above", this.root);
    this.gallery = element("div", "bl-charts", this.root);
    this.below = element("div", "bl-below", this.root);
    this.spoken = element("p", "bl-spoken", this.root);
    this.spoken.role = "status";
    this.charts = [];
    this.frames = new Map();
    this.resizes = new ResizeObserver(([{ contentRect }]) => (this.wordsHeight = contentRect.height));
    this.resizes.observe(this.above);
    stages.add(this);
  }

  // A long title, question or note takes its further lines from the chart's height.
  fitUnderHeading() {
    let taller = 0;
    for (const line of document.querySelectorAll(".bl-title > :is(h1, .bl-question, .bl-own-note)")) {
      const usual = line.matches(".bl-own-note") ? 0 : parseFloat(getComputedStyle(line).lineHeight);
      if (line.clientHeight > 1.5 * usual) taller += line.clientHeight - usual;
    }
    this.root.style.setProperty("--bl-taller", `${Math.round(taller)}px`);
  }

  // The data are those of `stage` in ui/stage.py.
  update({ data: bytes, setTriggerValue, setStateValue }) {
    const [data, swept] = readMessage(bytes);
    this.send = (request) => setTriggerValue("want", request);
    this.reports = reportsOf(data.receipt, setStateValue);
    const newContext = data.context !== this.data?.context;
    // The server leaves out a frame that the request said was here. If it has gone since, ask again.
    const parts = data.frame ?? (!newContext && this.frames.get(data.at.join())?.parts);
    if (!parts) return this.send({});
    if (newContext || this.frames.size > MOST_FRAMES) this.frames.clear();
    this.data = data;
    showAddress(data.address);
    const pictures = this.frames.get(data.at.join())?.pictures ?? data.pictures;
    this.frames.set(data.at.join(), { parts, rounded: false, pictures });
    this.root.dataset.name = data.name;
    this.theme = themeAt(this.root);
    if (newContext) this.askAgainAfter(0);
    if (swept) swept.then((frames) => this.take(data, frames));
    else this.take(data, []);
  }

  take({ context, answered, pause }, frames) {
    if (context !== this.data?.context) return;
    for (const [at, parts] of frames) {
      if (!this.frames.has(at.join())) this.frames.set(at.join(), { parts, rounded: true, pictures: [] });
    }
    if (answered === this.pending?.id) this.askAgainAfter(pause);
    this.show();
    this.requestFrames();
  }

  askAgainAfter(pause) {
    this.pending = null;
    this.notBefore = performance.now() + pause;
  }

  // Where the sliders stand on screen, which in mid-drag is ahead of the server.
  position() {
    return this.data.sliders.map(({ key, steps }, i) => {
      const input = sliderInput(key);
      return input && Number(input.max) === steps - 1 ? Number(input.value) : this.data.at[i];
    });
  }

  // The key and position of each slider that is not where the server has it.
  moved() {
    return this.position().flatMap((at, i) => (at === this.data.at[i] ? [] : [[this.data.sliders[i].key, at]]));
  }

  // The frame for this position, or until that has come the nearest along the active slider,
  // and whether it is the exact one.
  frameFor(at) {
    const exact = this.frames.get(at.join());
    if (exact) return [exact, true];
    const i = this.data.sliders.findIndex(({ key }) => key === activeSlider.key);
    for (let away = 1; i >= 0 && away < this.data.sliders[i].steps; away++) {
      for (const step of [at[i] - away, at[i] + away]) {
        const frame = this.frames.get(at.with(i, step).join());
        if (frame) return [frame, false];
      }
    }
    return [this.frames.get(this.data.at.join()), false];
  }

  // A quick draw keeps up with a slider. A full one follows once the sliders rest.
  show(quick = true) {
    if (!this.data) return;
    clearTimeout(this.settling);
    const dragging = activeSlider.dragging || this.charts.some(({ hands }) => hands.held);
    if (quick && !dragging) this.settling = setTimeout(() => this.show(false), SETTLE_MS);
    if (quick) this.root.dataset.settled = false;

    const at = this.position();
    this.data.sliders.forEach(({ key }, i) => showInBox(key, at[i] !== this.data.at[i]));
    const [{ parts, rounded, pictures }, exact] = this.frameFor(at);
    const [[above, below], ...charts] = parts;
    if (this.root.dataset.exact !== String(exact)) this.root.dataset.exact = exact;
    // The words may grow during a drag but not shrink, so that the page does not jitter.
    this.above.style.minHeight = dragging ? `${this.wordsHeight}px` : "";
    for (const [place, html] of [[this.above, above], [this.below, below]]) {
      const coloured = this.theme.recolour(html);
      if (place.html !== coloured) place.innerHTML = place.html = coloured;
    }
    // A message about impossible input leaves the charts' space open, for the same reason.
    const keepSpace = !charts.length && this.above.firstChild.className === "bl-alert";
    this.gallery.style.visibility = keepSpace ? "hidden" : "";
    while (!keepSpace && this.charts.length > charts.length) this.charts.pop().remove();
    charts.forEach((pieces, i) => {
      this.charts[i] ??= new ChartView(this.gallery, () => this.show(), this.reporter(i));
      this.charts[i].draw(pieces, this.theme, { quick, dragging, rounded, picture: pictures[i] });
    });
    if (quick) return;
    this.fitUnderHeading();
    this.root.dataset.settled = exact && !rounded && !this.reports.list.length && (keepSpace || this.charts.every((chart) => chart.drawn));
    const answer = this.above.firstChild.textContent;
    if (this.spoken.textContent !== answer) this.spoken.textContent = answer;
    if (window.Plotly && this.prefetched !== this.data.name) {
      // The first slider is the likeliest to be touched, and a touch screen has no hover to warn us.
      this.prefetched = this.data.name;
      if (!this.data.sliders.some(({ key }) => key === activeSlider.key)) activeSlider.key = this.data.sliders[0]?.key;
      this.requestFrames();
    }
  }

  // For what a hand does on a chart. `merged` joins its values to those of a like report that waits.
  reporter(chart) {
    return (action, values, merged = (_waiting) => null) => {
      this.root.dataset.settled = false;
      this.reports.add([action, chart, ...values], ([waiting, on, ...theirs]) => {
        const joined = waiting === action && on === chart && merged(theirs);
        return joined && [action, chart, ...joined];
      });
    };
  }

  // Asks for the frames still missing along the active slider. They come a few at a time.
  requestFrames() {
    clearTimeout(this.retry);
    const slider = this.data?.sliders.findIndex(({ key }) => key === activeSlider.key) ?? -1;
    // A hand on a chart would outdate them at once.
    if (slider < 0 || !this.root.isConnected || this.root.querySelector(".bl-pad:hover, .bl-pad:focus")) return;
    const at = this.position();
    const steps = [...Array(this.data.sliders[slider].steps).keys()];
    const missing = steps.filter((step) => !this.frames.has(at.with(slider, step).join()));
    this.root.dataset.missing = missing.length;
    if (!missing.length) return;
    // Streamlit can cut a run short for the next one, so a request may never be answered.
    const wait = (this.pending ? this.pending.sent + RETRY_MS : this.notBefore) - performance.now();
    this.retry = setTimeout(() => this.requestFrames(), wait > 0 ? wait : RETRY_MS);
    // Streamlit sends changes that come together as one, for one fragment. A request could so take
    // the place of a file or a press in a dialog, behind which no slider can be reached anyway.
    if (wait > 0 || document.querySelector("[data-testid=stDialog]")) return;
    this.pending = { id: Math.random(), sent: performance.now() };
    this.send({ id: this.pending.id, context: this.data.context, has: this.data.at, slider, at, missing });
  }

  remove() {
    stages.delete(this);
    clearTimeout(this.settling);
    clearTimeout(this.retry);
    this.resizes.disconnect();
    this.reports?.pause();
    for (const chart of this.charts) chart.remove();
    this.root.remove();
    this.data = null;
  }
}
