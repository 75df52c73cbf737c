// The app's entry point in the browser. It runs on every page, and sets the rest up the first time.

import { showAddress, takeOverHistory } from "./address.js";
import { provideClipboard } from "./clipboard.js";
import { CoinButtons, PlayButtons } from "./coin_buttons.js";
import { watchConnection } from "./connection.js";
import { watchSliders } from "./sliders.js";
import { Stage, stages } from "./stage.js";
import { darkColours, themeAt } from "./theme.js";

// What Python can put on a page, by the name of its component. Each has `update` and `remove`.
const PARTS = { bayeslab_stage: Stage, bayeslab_coin: CoinButtons, bayeslab_player: PlayButtons };
const mounted = new WeakMap();

// For part.js, which Streamlit loads by itself and so cannot import this module.
const bayeslab = {
  update(component) {
    const host = component.parentElement;
    if (!mounted.has(host)) mounted.set(host, new PARTS[component.name](host));
    mounted.get(host).update(component);
  },
  remove({ parentElement: host }) {
    mounted.get(host)?.remove();
    mounted.delete(host);
  },
};

// Asks for a full run, which brings the server every widget's present value, and each slider's.
let rerun = () => {};

function setUp({ onDark, plotly, pages }) {
  const showStages = () => stages.forEach((stage) => stage.show());
  Object.assign(darkColours, onDark);
  watchSliders({ onMove: showStages, onReach: () => stages.forEach((stage) => stage.requestFrames()) });
  takeOverHistory(pages);
  provideClipboard();
  watchConnection(() => rerun());
  // Streamlit's copy of plotly.js lies beside its main script, under any path prefix.
  const main = [...document.scripts].find(({ src }) => src.includes("/static/js/"));
  import(new URL(plotly, main.src).href).then(() => {
    if (!window.Plotly) throw new Error(`Streamlit's ${plotly} did not define window.Plotly.`);
    showStages();
  });
  window.bayeslab = bayeslab;
  dispatchEvent(new Event("bayeslab"));
}

// Waits for the tab's content, without which the page may be too short to scroll that far.
function scrollToTabs(tries = 40) {
  const tabs = document.querySelector(".st-key-tabs");
  if (tabs?.querySelector("[data-settled=true]")) tabs.scrollIntoView({ block: "start" });
  else if (tries) setTimeout(() => scrollToTabs(tries - 1), 150);
}

let lastJump = "";

export function update({ data, parentElement, setTriggerValue }) {
  rerun = () => setTriggerValue("returned", Object.fromEntries([...stages].flatMap((stage) => stage.moved())));
  document.documentElement.dataset.dark = String(themeAt(parentElement).dark);
  if (!window.bayeslab) setUp(data);
  showAddress(data.address);
  // Python asks for a scroll by naming the place and raising the count. A presenter has no tabs.
  const [place, count] = data.jump;
  if (count && data.jump.join() !== lastJump) {
    if (place === "tabs" && !data.presenting) scrollToTabs();
    else document.querySelector("[data-testid=stMain]").scrollTo(0, 0);
  }
  lastJump = data.jump.join();
}
