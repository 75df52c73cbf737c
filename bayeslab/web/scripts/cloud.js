// Points on a chart that can be dragged, added and removed. Plotly draws them, and these are only
// the places to take hold of them. core/hands.py works out what follows.

import { fractionAlong, valueAt } from "./axes.js";
import { element } from "./dom.js";
import { follow, KEYS, percent, within } from "./pointer.js";

const KEYBOARD = "Space: next point. Arrows: move it. Enter: add one. Delete: remove it.";
// A press that moves less than this only chooses a point.
const SLACK_PX = 4;

export class Cloud {
  constructor(hands) {
    this.hands = hands;
    this.points = [];
    this.grips = [];
    this.chosen = -1;
    // What the grips were last placed for.
    this.state = "";
    this.root = Object.assign(element("div", "bl-cloud", hands.layer), { role: "application", tabIndex: 0, ariaLabel: KEYBOARD });
    this.spoken = Object.assign(element("p", "bl-spoken", this.root), { ariaLive: "polite" });
    this.cross = Object.assign(element("button", "bl-remove", this.root, "×"), { tabIndex: -1, title: "Remove this point", ariaLabel: "Remove this point" });
    this.cross.addEventListener("click", () => this.remove());
    // A browser sends no click after a scroll.
    this.root.addEventListener("click", (event) => {
      if (event.target !== this.root || event.detail > 1) return;
      this.choose(-1);
      this.hands.report("add", this.valuesAt(event.clientX, event.clientY));
    });
    // The words about keys are for someone who is using keys.
    this.root.addEventListener("pointerdown", () => this.root.classList.add("bl-pointed"));
    for (const type of ["keydown", "keyup"]) this.root.addEventListener(type, () => this.root.classList.remove("bl-pointed"));
    this.root.addEventListener("keydown", (event) => this.pressed(event) && event.preventDefault());
    this.root.addEventListener("keyup", ({ key }) => key in KEYS && this.hands.report("release", []));
    this.root.addEventListener("focusout", ({ relatedTarget }) => this.root.contains(relatedTarget) || this.choose(-1));
  }

  show(points) {
    this.root.hidden = !points;
    const { xaxis, yaxis } = this.hands.layout;
    const state = JSON.stringify([points, xaxis.range, yaxis.range]);
    if (state === this.state) return;
    [this.state, this.points] = [state, [...(points ?? [])]];
    this.place();
  }

  place() {
    const { xaxis, yaxis } = this.hands.layout;
    while (this.grips.length < this.points.length) this.grips.push(this.newGrip());
    while (this.grips.length > this.points.length) this.grips.pop().remove();
    this.points.forEach(([x, y], i) => {
      const across = fractionAlong(xaxis, x);
      this.grips[i].hidden = !(across >= -0.001 && across <= 1.001);
      Object.assign(this.grips[i].style, { left: percent(across), bottom: percent(fractionAlong(yaxis, y)) });
    });
    this.choose(this.chosen);
  }

  choose(index) {
    const grip = this.grips[this.chosen = index];
    for (const each of this.grips) each.classList.toggle("bl-chosen", each === grip);
    this.cross.hidden = !grip || Boolean(this.hands.held);
    if (grip) Object.assign(this.cross.style, { left: grip.style.left, bottom: grip.style.bottom });
    const words = grip ? `Point ${index + 1} of ${this.points.length}: ${this.points[index].join(", ")}` : "";
    if (!this.hands.held && this.spoken.textContent !== words) this.spoken.textContent = words;
  }

  valuesAt(clientX, clientY) {
    const { left, bottom, width, height } = this.root.getBoundingClientRect();
    const { xaxis, yaxis } = this.hands.layout;
    return [valueAt(xaxis, within((clientX - left) / width, 0, 1)), valueAt(yaxis, within((bottom - clientY) / height, 0, 1))];
  }

  // Grips overlap, and the uppermost need not be the one that was meant.
  nearest({ clientX, clientY }) {
    const offsets = this.grips.map((grip) => {
      const { x, y, width, height } = grip.getBoundingClientRect();
      return [x + width / 2 - clientX, y + height / 2 - clientY];
    });
    const distances = offsets.map((offset) => Math.hypot(...offset));
    const index = distances.indexOf(Math.min(...distances));
    return { index, offset: offsets[index] };
  }

  // The words round the chart keep their height in a drag, so that it does not move under the hand.
  holdStill(held) {
    for (const words of this.root.closest(".bl-stage")?.querySelectorAll(".bl-above, .bl-below") ?? []) {
      const height = held ? `${words.getBoundingClientRect().height}px` : "";
      Object.assign(words.style, { minHeight: height, maxHeight: height, overflow: held ? "clip" : "" });
    }
  }

  newGrip() {
    const grip = element("div", "bl-point", this.root);
    let [start, index, offset] = [null, -1, [0, 0]];
    follow(grip, {
      begin: (event) => {
        ({ index, offset } = this.nearest(start = event));
        this.choose(index);
      },
      move: ({ clientX, clientY }) => {
        if (!this.hands.held) {
          if (Math.hypot(clientX - start.clientX, clientY - start.clientY) < SLACK_PX) return;
          this.hands.held = { axis: structuredClone(this.hands.layout.xaxis) };
          this.holdStill(true);
          this.choose(index);
        }
        const values = [index, ...this.valuesAt(clientX + offset[0], clientY + offset[1])];
        this.hands.report("drag", values, ([waiting]) => waiting === index && values);
      },
      end: () => {
        this.root.focus({ preventScroll: true });
        if (!this.hands.held) return;
        this.hands.held = null;
        this.holdStill(false);
        this.choose(index);
        this.hands.report("release", []);
      },
    });
    return grip;
  }

  // The rest move up at once, so that a quick next report names the right one.
  remove() {
    if (!this.points[this.chosen]) return;
    this.hands.report("remove", [this.chosen]);
    this.points.splice(this.chosen, 1);
    [this.state, this.chosen] = ["", -1];
    this.root.focus({ preventScroll: true });
    this.place();
  }

  // Whether the key was one of ours.
  pressed({ key, shiftKey, altKey, ctrlKey, metaKey }) {
    const [index, count] = [this.chosen, this.points.length];
    if (altKey || ctrlKey || metaKey) return false;
    if (key === " " || (key in KEYS && index < 0)) {
      if (count) this.choose(shiftKey ? (Math.max(index, 0) + count - 1) % count : (index + 1) % count);
    } else if (key in KEYS) {
      this.hands.report("nudge", [index, ...KEYS[key].map((steps) => steps * (shiftKey ? 5 : 1))]);
    } else if (key === "Enter") {
      const { xaxis, yaxis } = this.hands.layout;
      this.hands.report("add", this.points[index] ?? [valueAt(xaxis, 0.5), valueAt(yaxis, 0.5)]);
      this.choose(Math.max(count, index + 1));
    } else if (key === "Delete" || key === "Backspace") this.remove();
    else return false;
    return true;
  }
}
