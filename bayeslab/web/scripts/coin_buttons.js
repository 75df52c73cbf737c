// Buttons for a live class: those that flip a coin or turn to the next step, and Play.

import { button, element } from "./dom.js";
import { reportsOf } from "./reports.js";
import { sliderInput } from "./sliders.js";

const PLAY_MS = 450;

function isShortcut(event) {
  const modified = event.ctrlKey || event.metaKey || event.altKey || event.repeat;
  // A menu keeps the focus after a choice. It is an input too, but one that takes no text.
  return !modified && !event.target.matches?.(":read-write:not([inputmode=none]), [data-testid=stDialog] *");
}

// The arrow keys are also those of a slider, a row of tabs, a choice and a drawing pad.
const isTaken = ({ key, target }) => key.startsWith("Arrow") && target.matches?.("input, [role=tab], .bl-pad");

export class QuickButtons {
  constructor(host) {
    this.row = element("div", "bl-buttons", host);
    this.keys = null;
    this.onKey = (event) => {
      const key = this.keys?.get(event.key?.toUpperCase());
      if (!key || !isShortcut(event) || isTaken(event)) return;
      // A slider with the focus would take Page Down for itself.
      event.preventDefault();
      event.stopPropagation();
      this.press(key);
    };
    document.addEventListener("keydown", this.onKey, { capture: true });
  }

  // The data are those of `pressed_buttons` in ui/presses.py.
  update({ data, setStateValue }) {
    this.reports = reportsOf(data.receipt, setStateValue);
    this.keys ??= new Map(data.buttons.flatMap(([key, text, main, also]) => {
      const made = button(this.row, text, () => this.press(key));
      made.classList.toggle("bl-primary", main);
      made.ariaKeyShortcuts = also.join(" ") || key;
      made.title = also.length ? "Or use a clicker or the arrow keys" : `Or press ${key}`;
      return [key, ...also].map((name) => [name.toUpperCase(), key]);
    }));
    data.buttons.forEach(([, text], i) => {
      if (this.row.children[i].textContent !== text) this.row.children[i].textContent = text;
    });
  }

  press(key) {
    this.reports.add(key);
  }

  remove() {
    document.removeEventListener("keydown", this.onKey, { capture: true });
    this.reports?.pause();
  }
}

export class PlayButtons {
  constructor(host) {
    const row = element("div", "bl-buttons", host);
    button(row, "Back", () => this.step("ArrowLeft"));
    this.toggle = button(row, "Play", () => (this.timer ? this.pause() : this.play()));
    this.toggle.className = "bl-primary";
    button(row, "Step", () => this.step("ArrowRight"));
  }

  update({ data }) {
    this.sliderKey = data.slider;
  }

  // Streamlit has no way for a script to move a slider, so this imitates a key press on it.
  sendKey(key) {
    sliderInput(this.sliderKey)?.dispatchEvent(new KeyboardEvent("keydown", { key, bubbles: true }));
  }

  atEnd() {
    const input = sliderInput(this.sliderKey);
    return input?.value === input?.max;
  }

  step(key) {
    this.pause();
    this.sendKey(key);
  }

  play() {
    this.toggle.textContent = "Pause";
    this.sendKey(this.atEnd() ? "Home" : "ArrowRight");
    this.timer = setInterval(() => (this.atEnd() ? this.pause() : this.sendKey("ArrowRight")), PLAY_MS);
  }

  pause() {
    clearInterval(this.timer);
    this.timer = null;
    this.toggle.textContent = "Play";
  }

  remove() {
    this.pause();
  }
}
