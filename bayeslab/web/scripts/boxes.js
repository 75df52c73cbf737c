// The box above each slider, which shows its number and takes a typed one.

import { sliderInput } from "./sliders.js";

const BOXES = ".st-key-beside [data-testid=stTextInput] input";
const SLIDERS = ".st-key-beside input[type=range]";

// The server refills a box when its slider is released. While the slider is `ahead` of the server,
// the styles show the slider's own label in the box's place.
export function showInBox(key, ahead) {
  const slider = sliderInput(key);
  const box = slider?.closest("[class*=st-key-figure-]")?.querySelector("[data-testid=stTextInputRootElement]");
  if (!(box instanceof HTMLElement)) return;
  if (ahead) box.dataset.ahead = slider.getAttribute("aria-valuetext");
  else delete box.dataset.ahead;
}

export function watchBoxes() {
  addEventListener("focusin", ({ target }) => target instanceof HTMLInputElement && target.matches(BOXES) && target.select());
  // Tab goes through all the boxes and then the sliders, so that figures can be typed in one go.
  addEventListener("keydown", (event) => {
    if (event.key !== "Tab") return;
    const stops = [BOXES, SLIDERS].flatMap((selector) => [...document.querySelectorAll(selector)]);
    const at = stops.indexOf(document.activeElement);
    const next = at >= 0 && stops[at + (event.shiftKey ? -1 : 1)];
    if (!(next instanceof HTMLElement)) return;
    event.preventDefault();
    next.focus();
  }, { capture: true });
}
