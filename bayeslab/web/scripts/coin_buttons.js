// Buttons for a live class: those that flip a coin, and play, pause and step.

import { button, element } from "./dom.js";
import { reportsOf } from "./reports.js";
import { sliderInput } from "./sliders.js";

const PLAY_MS = 450;

function isShortcut(event) {
  const modified = event.ctrlKey || event.metaKey || event.altKey || event.repeat;
  // A menu keeps the focus after a choice. It is an input too, but one that takes no text.
  return !modified && !event.target.matches?.(":read-write:not([inputmode=none]), [data-testid=stDialog] *");
}

export class QuickButtons {
  constructor(host) {
    this.row = element("div", "bl-buttons", host);
    this.keys = null;
    this.onKey = (event) => {
      const key = event.key?.toUpperCase();
      if (this.keys?.includes(key) && isShortcut(event)) this.press(key);
    };
    document.addEventListener("keydown", this.onKey);
  }

  // The data are those of `quick_buttons` in ui/presses.py.
  update({ data, setStateValue }) {
    this.reports = reportsOf(data.receipt, setStateValue);
    this.keys ??= data.buttons.map(([key, text, main]) => {
      const made = button(this.row, text, () => this.press(key));
      made.classList.toggle("bl-primary", main);
      made.ariaKeyShortcuts = key;
      made.title = `Or press ${key}`;
      return key;
    });
  }

  press(key) {
    this.reports.add(key);
  }

  remove() {
    document.removeEventListener("keydown", this.onKey);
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
