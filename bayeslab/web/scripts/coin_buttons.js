// Buttons for a live class: a real coin's heads and tails, and play, pause and step.

import { button, element } from "./dom.js";
import { sliderInput } from "./sliders.js";

const PLAY_MS = 450;

// Streamlit merges quick presses of a button. So the browser keeps a log that only grows, and the
// server applies the part of it that it has not seen. The log outlives the buttons.
const presses = { id: null, log: "" };
let applied = 0;

function isShortcut(event) {
  const modified = event.ctrlKey || event.metaKey || event.altKey || event.repeat;
  // A menu keeps the focus after a choice. It is an input too, but one that takes no text.
  const elsewhere = event.target.matches?.(":read-write:not([inputmode=none]), [data-testid=stDialog] *");
  return /^[htu]$/i.test(event.key) && !modified && !elsewhere;
}

export class CoinButtons {
  constructor(host) {
    const row = element("div", "bl-buttons", host);
    for (const [key, text] of [["H", "Heads"], ["T", "Tails"], ["U", "Undo"]]) {
      const made = button(row, text, () => this.press(key));
      made.classList.toggle("bl-primary", key !== "U");
      made.ariaKeyShortcuts = key;
      element("kbd", "", made, key).ariaHidden = true;
    }
    this.onKey = (event) => isShortcut(event) && this.press(event.key.toUpperCase());
    document.addEventListener("keydown", this.onKey);
  }

  update({ data, setStateValue }) {
    this.setStateValue = setStateValue;
    if (presses.id !== data.log) {
      // A server that has restarted has the earlier flips from the address, and lacks the rest.
      Object.assign(presses, { id: data.log, log: presses.log.slice(applied) });
      if (presses.log) this.press("");
    }
    applied = data.applied;
  }

  press(key) {
    presses.log += key;
    this.setStateValue("presses", { ...presses });
  }

  remove() {
    document.removeEventListener("keydown", this.onKey);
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
