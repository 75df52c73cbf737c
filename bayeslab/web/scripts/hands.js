// What a hand can do on one chart: drag a handle or a point, mark a place, draw on a pad, or pick
// the chart. This only reports where the hand is. core/hands.py works out what follows.

import { fractionAlong, valueAt } from "./axes.js";
import { Cloud } from "./cloud.js";
import { element } from "./dom.js";
import { follow, KEYS, percent, within } from "./pointer.js";
import { darkColours } from "./theme.js";

export class Hands {
  // `report` takes an action, its values, and perhaps how it joins one of its kind that waits.
  constructor(figure, report) {
    this.figure = figure;
    this.report = report;
    this.pad = null;
    this.cloud = null;
    // It lies over the area inside the axes.
    this.layer = element("div", "bl-hands", figure);
    this.track = this.newTrack();
    this.handles = new Map();
    // The axis that is held still while a handle is dragged.
    this.held = null;
    figure.addEventListener("click", () => this.pick());
    figure.addEventListener("keydown", (event) => {
      if (event.target === figure && ["Enter", " "].includes(event.key) && this.pick()) event.preventDefault();
    });
  }

  pick() {
    const pickable = this.figure.role === "button";
    if (pickable) this.report("pick", []);
    return pickable;
  }

  // Where the area inside the axes lies within the figure, in pixels.
  fit(left, top, width, height) {
    this.layer.style.cssText = `left: ${left}px; top: ${top}px; width: ${width}px; height: ${height}px`;
  }

  show({ handles = [], pad, cloud, chosen, track }, layout, theme) {
    this.layout = layout;
    if (this.figure.ariaPressed !== (chosen?.toString() ?? null)) {
      Object.assign(this.figure, { role: chosen === undefined ? null : "button", ariaPressed: chosen ?? null });
      if (chosen === undefined) this.figure.removeAttribute("tabindex");
      else this.figure.tabIndex = 0;
    }
    this.showPad(pad);
    if (cloud) this.cloud ??= new Cloud(this);
    this.cloud?.show(cloud);
    this.track.hidden = !(this.along = track);
    for (const [name, handle] of this.handles) {
      handle.hidden = name !== this.held?.name && !handles.some(([other]) => other === name);
    }
    for (const [name, x, y, colour] of handles) {
      const handle = this.handles.get(name) ?? this.newHandle(name);
      const [across, up] = [fractionAlong(layout.xaxis, x), fractionAlong(layout.yaxis, y)];
      handle.hidden = name !== this.held?.name && !(across >= -0.001 && across <= 1.001);
      Object.assign(handle.style, { left: percent(within(across, 0, 1)), bottom: percent(within(up, 0, 1)), color: (theme.dark && darkColours[colour]) || colour });
    }
  }

  // Sliders and boxes do the same by keyboard.
  newHandle(name) {
    const handle = element("div", "bl-handle", this.layer);
    Object.assign(handle, { title: `${name}: drag it`, ariaHidden: true });
    follow(handle, {
      begin: () => (this.held = { name, axis: structuredClone(this.layout.xaxis) }),
      move: ({ clientX }) => {
        const { left, width } = this.layer.getBoundingClientRect();
        const { axis } = this.held;
        const values = [name, valueAt(axis, within((clientX - left) / width, 0, 1)), axis.range[1] - axis.range[0]];
        this.report("drag", values, ([waiting]) => waiting === name && values);
      },
      end: () => {
        this.held = null;
        this.report("release", []);
      },
    });
    this.handles.set(name, handle);
    return handle;
  }

  // A slider and a box do the same by keyboard.
  newTrack() {
    const track = Object.assign(element("div", "bl-track", this.layer), { hidden: true });
    let start = null;
    const mark = ({ clientX, clientY }) => {
      if (!this.along) return;
      const { left, bottom, width, height } = this.layer.getBoundingClientRect();
      const part = this.along === "xaxis" ? (clientX - left) / width : (bottom - clientY) / height;
      const values = [valueAt(this.layout[this.along], within(part, 0, 1))];
      this.report("mark", values, () => values);
    };
    follow(track, {
      begin: (event) => (start = event),
      // A finger that moves up or down is scrolling the page.
      move: (event) => (event.pointerType !== "touch" || Math.abs(event.clientX - start.clientX) > 12) && mark(event),
    });
    track.addEventListener("pointerup", (event) => {
      if (!event.button) mark(event);
    });
    track.addEventListener("lostpointercapture", () => this.report("release", []));
    return track;
  }

  showPad(pad) {
    if (pad) this.pad ??= this.newPad();
    if (!this.pad) return;
    this.pad.hidden = !pad;
    if (!pad) return;
    const [left, right, bottom, top, columns, about] = pad;
    const [x0, x1] = [left, right].map((x) => fractionAlong(this.layout.xaxis, x));
    const [y0, y1] = [bottom, top].map((y) => fractionAlong(this.layout.yaxis, y));
    Object.assign(this.pad.style, { left: percent(x0), width: percent(x1 - x0), bottom: percent(y0), height: percent(y1 - y0) });
    this.pad.style.setProperty("--columns", this.columns = columns);
    this.pad.ariaLabel = about;
  }

  newPad() {
    const pad = Object.assign(element("div", "bl-pad", this.layer), { role: "application", tabIndex: 0 });
    let [column, last, box] = [0, [], null];
    const stroke = ({ clientX, clientY }) => {
      const point = [(clientX - box.left) / box.width, (box.bottom - clientY) / box.height].map((part) => +part.toFixed(4));
      const continues = (waiting) => last.length && waiting.slice(-2).join() === last.join() && [...waiting, ...point];
      this.report("stroke", [...last, ...point], continues);
      last = point;
    };
    follow(pad, {
      begin: (event) => {
        [last, box] = [[], pad.getBoundingClientRect()];
        stroke(event);
      },
      move: stroke,
    });
    pad.addEventListener("keydown", (event) => {
      if (!(event.key in KEYS)) return;
      event.preventDefault();
      const [sideways, up] = KEYS[event.key];
      pad.style.setProperty("--column", column = within(column + sideways, 0, this.columns - 1));
      if (up) this.report("nudge", [column, up]);
    });
    return pad;
  }
}
