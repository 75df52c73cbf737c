// Follows Streamlit's sliders, which tell the server nothing until they are released.

// How long a pointer must rest on a slider, so that one that only crosses it asks for nothing.
const HOVER_MS = 90;

// The key of the slider that the user is at, and whether it is being dragged.
export const activeSlider = { key: undefined, dragging: false };

/** @returns {HTMLInputElement | null} Its value is the index of the stop that it stands at. */
export const sliderInput = (key) => document.querySelector(`.st-key-${key} input[type=range]`);

const keyOfSliderAt = (target) =>
  target.closest?.("[data-testid=stSlider]")?.closest("[class*=st-key-]")?.className.match(/st-key-(\S+)/)[1];

// Calls `onMove` when a slider moves or is released, and `onReach` when the user comes to one.
export function watchSliders({ onMove, onReach }) {
  const moves = new MutationObserver((changes) => {
    if (changes.some(({ target }) => target instanceof HTMLInputElement && target.type === "range")) onMove();
  });
  moves.observe(document.body, { subtree: true, attributeFilter: ["value", "max"] });

  const on = (names, action) => {
    for (const name of names) addEventListener(name, ({ target }) => action(target), { capture: true, passive: true });
  };
  const reach = (key) => {
    if (!key) return;
    activeSlider.key = key;
    onReach();
  };
  let hover;
  on(["pointerover"], (target) => {
    const key = keyOfSliderAt(target);
    if (activeSlider.dragging || key === hover?.key) return;
    clearTimeout(hover?.timer);
    hover = { key, timer: setTimeout(() => reach(key), HOVER_MS) };
  });
  on(["focusin", "keydown"], (target) => {
    if (!activeSlider.dragging) reach(keyOfSliderAt(target));
  });
  on(["pointerdown"], (target) => {
    activeSlider.dragging = Boolean(keyOfSliderAt(target));
    // Wait for the slider to jump to the pointer, so that the frames nearest to it come first.
    setTimeout(() => reach(keyOfSliderAt(target)));
  });
  on(["pointerup", "pointercancel"], () => {
    if (!activeSlider.dragging) return;
    activeSlider.dragging = false;
    onMove();
  });
}
