// Starts the browser's side once: loads Plotly, watches the sliders, and hands data to the parts.

const DWELL_MS = 90;
const stages = new Map();
const parts = new WeakMap();
let onDark = {};

const sliderInput = (key) => document.querySelector(`.st-key-${key} input[type=range]`);
const sliderAt = (target) =>
  target.closest?.("[data-testid=stSlider]")?.closest("[class*=st-key-]")?.className.match(/st-key-(\S+)/)[1];

// The slider that the user is at, and whether it is being dragged.
const hand = {
  slider: undefined,
  dragging: false,
  take(key) {
    if (!key) return;
    this.slider = key;
    for (const stage of stages.values()) stage.fetch();
  },
};

function lookOf(root) {
  const style = getComputedStyle(root);
  const variable = (name) => style.getPropertyValue(`--st-${name}`).trim();
  ruler.fillStyle = variable("background-color");
  const dark = parseInt(ruler.fillStyle.slice(3, 5), 16) < 128;
  const font = Math.round(parseFloat(style.fontSize) * 0.875);
  return {
    dark,
    text: variable("text-color"),
    grid: dark ? "#333b49" : PAPER.grid,
    background: "rgba(0,0,0,0)",
    font,
    thick: font >= 20 ? 1.8 : 1,
    // Only where a colour is set, so that a label that looks like one is left alone.
    recolour: (text) =>
      dark ? text.replace(/(?<=color":"|color:|"color":\[[^\]]*")#[0-9a-f]{6}/g, (hex) => onDark[hex] ?? hex) : text,
  };
}

function showAll() {
  for (const stage of stages.values()) stage.show();
}

function watchSliders() {
  const moves = new MutationObserver((changes) => {
    if (changes.some(({ target }) => target.type === "range")) showAll();
  });
  moves.observe(document.body, { subtree: true, attributeFilter: ["value", "max"] });
  let dwell;
  const on = (name, action) => addEventListener(name, action, { capture: true, passive: true });
  // A pointer that only crosses a slider asks for nothing.
  on("pointerover", ({ target }) => {
    const key = sliderAt(target);
    if (hand.dragging || key === dwell?.key) return;
    clearTimeout(dwell?.timer);
    dwell = { key, timer: setTimeout(() => hand.take(key), DWELL_MS) };
  });
  for (const name of ["focusin", "keydown"]) on(name, ({ target }) => hand.dragging || hand.take(sliderAt(target)));
  on("pointerdown", ({ target }) => {
    hand.dragging = Boolean(sliderAt(target));
    // Once the slider has jumped to the pointer, so that the frames nearest to it come first.
    setTimeout(() => hand.take(sliderAt(target)));
  });
  for (const name of ["pointerup", "pointercancel"]) {
    on(name, () => {
      if (!hand.dragging) return;
      hand.dragging = false;
      showAll();
    });
  }
}

// Streamlit adds a history entry for each new address. Back should leave the page, not undo a nudge.
function keepHistoryShort() {
  const push = history.pushState.bind(history);
  history.pushState = (state, title, url) =>
    new URL(url, location.href).pathname === location.pathname
      ? history.replaceState(state, title, url)
      : push(state, title, url);
}

function part(host, start) {
  if (!parts.has(host)) parts.set(host, start());
}

const bayeslab = {
  stage({ parentElement: host, data, setTriggerValue }) {
    part(host, () => {
      stages.set(host, new Stage(host));
      return () => (stages.get(host).remove(), stages.delete(host));
    });
    const decoded = JSON.parse(new TextDecoder().decode(data));
    stages.get(host).receive(decoded, (wish) => setTriggerValue("want", wish));
  },
  coin({ parentElement: host, data, setStateValue }) {
    if (presses.id !== data.log) Object.assign(presses, { id: data.log, log: "" });
    part(host, () => coinButtons(host, (log) => setStateValue("presses", log)));
  },
  player({ parentElement: host, data }) {
    part(host, () => playButtons(host, data.slider));
  },
  leave(host) {
    parts.get(host)?.();
    parts.delete(host);
  },
};

function scrollToTabs(tries = 40) {
  const tabs = document.querySelector(".st-key-tabs");
  const drawn = tabs?.querySelector("[data-settled=true]");
  if (drawn) tabs.scrollIntoView({ block: "start" });
  else if (tries) setTimeout(() => scrollToTabs(tries - 1), 150);
}

let lastJump = "";

export default function ({ data, parentElement }) {
  document.documentElement.dataset.dark = lookOf(parentElement).dark;
  if (!window.bayeslab) {
    onDark = data.onDark;
    window.bayeslab = bayeslab;
    watchSliders();
    keepHistoryShort();
    // Streamlit's own copy of plotly.js lies beside its main script, under any path prefix.
    const main = document.querySelector("script[type=module][src*='static/js/']").src;
    import(new URL(data.plotly, main).href).then(showAll);
    dispatchEvent(new Event("bayeslab"));
  }
  const [place, count] = data.jump;
  if (count && data.jump.join() !== lastJump) {
    if (place === "tabs") scrollToTabs();
    else document.querySelector("[data-testid=stMain]").scrollTo(0, 0);
  }
  lastJump = data.jump.join();
}
