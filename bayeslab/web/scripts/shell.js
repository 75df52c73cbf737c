// The app's entry point in the browser. It runs on every page, and sets the rest up the first time.

import { showAddress, takeOverHistory } from "./address.js";
import { watchBoxes } from "./boxes.js";
import { provideClipboard } from "./clipboard.js";
import { PlayButtons, QuickButtons } from "./coin_buttons.js";
import { watchConnection } from "./connection.js";
import { FileOpener } from "./file_opener.js";
import { Keeper } from "./keeper.js";
import { watchSliders } from "./sliders.js";
import { Stage, stages } from "./stage.js";
import { keepRoomKey } from "./storage.js";
import { darkColours, themeAt } from "./theme.js";

// What Python can put on a page, by the name of its component. Each has `update` and `remove`.
const PARTS = { bayeslab_stage: Stage, bayeslab_presses: QuickButtons, bayeslab_player: PlayButtons, bayeslab_keeper: Keeper, bayeslab_opener: FileOpener };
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

// On a phone the pages are in a side menu, which Streamlit leaves open over the chosen page.
function closeSideMenuOnChoice() {
  addEventListener("click", ({ target }) => {
    const close = document.querySelector("[data-testid=stSidebarCollapseButton] button");
    const chosen = target instanceof Element && target.closest("[data-testid=stSidebarNavLink]");
    if (chosen && close instanceof HTMLElement) close.click();
  });
}

function setUp({ onDark, plotly, pages }) {
  const showStages = () => stages.forEach((stage) => stage.show());
  Object.assign(darkColours, onDark);
  watchSliders({ onMove: showStages, onReach: () => stages.forEach((stage) => stage.requestFrames()) });
  watchBoxes();
  closeSideMenuOnChoice();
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

let lastScroll = "";

export function update({ data, parentElement, setStateValue, setTriggerValue }) {
  rerun = () => setTriggerValue("returned", Object.fromEntries([...stages].flatMap((stage) => stage.moved())));
  document.documentElement.dataset.dark = String(themeAt(parentElement).dark);
  if (!window.bayeslab) setUp(data);
  showAddress(data.address);
  keepRoomKey(data.roomKey, (key) => setStateValue("room_key", key));
  // Python asks for a scroll to the top by raising the count.
  if (data.scrolls[0] && data.scrolls.join() !== lastScroll) document.querySelector("[data-testid=stMain]").scrollTo(0, 0);
  lastScroll = data.scrolls.join();
}
