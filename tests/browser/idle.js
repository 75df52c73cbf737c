// Runs before the app's own scripts, and gives the tests a way to tell that the page is at rest.
(() => {
  // Short timers are work still to come: a debounced message, or the full draw after a quick one.
  const SHORT_MS = 300;
  const timers = new Set();
  const [set, clear] = [setTimeout, clearTimeout];
  window.setTimeout = (action, ms, ...more) => {
    const id = set(() => (timers.delete(id), action(...more)), ms);
    if (!(ms > SHORT_MS)) timers.add(id);
    return id;
  };
  window.clearTimeout = (id) => (timers.delete(id), clear(id));

  const has = (selector) => Boolean(document.querySelector(selector));
  const moving = (animation) =>
    animation.playState === "running" && animation.effect.getComputedTiming().endTime < 1000;
  const drawn = (host) => host.querySelector(".bl-stage")?.dataset.settled === "true";

  // What the page is still busy with, if anything, once the browser has a moment to spare.
  window.busyWith = async (dragging) => {
    await new Promise(requestAnimationFrame);
    await new Promise((resolve) => requestIdleCallback(resolve, { timeout: 1000 }));
    if (!has(".bl-title") || !window.bayeslab || has("[data-testid=stSkeleton]")) return "loading";
    if (!has("[data-test-script-state=notRunning]")) return "a run";
    if (timers.size) return "a timer";
    if (document.getAnimations().some(moving)) return "an animation";
    if (!dragging && ![...document.querySelectorAll("[class*=st-key-stage-]")].every(drawn)) return "drawing";
    return "";
  };
})();
