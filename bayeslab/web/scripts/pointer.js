// What the gestures on a chart share.

export const KEYS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, 1], ArrowDown: [0, -1] };
export const within = (value, low, high) => Math.max(low, Math.min(high, value));
export const percent = (fraction) => `${(100 * fraction).toFixed(3)}%`;

// Calls `move` for the pointer that goes down on `target`, until it is lifted.
export function follow(target, { begin = (_event) => {}, move, end = () => {} }) {
  let pointer = null;
  target.addEventListener("pointerdown", (event) => {
    if (pointer !== null || event.button) return;
    target.setPointerCapture(pointer = event.pointerId);
    begin(event);
  });
  target.addEventListener("pointermove", (event) => event.pointerId === pointer && move(event));
  target.addEventListener("lostpointercapture", (event) => {
    if (event.pointerId !== pointer) return;
    pointer = null;
    end();
  });
}
