// Buttons for a live class: a real coin's heads and tails, and play, pause and step.

const typing = ({ target }) => target.matches?.("input:not([type=range]), textarea");

// Streamlit merges quick presses of a button. So the browser keeps a log that only grows, and the
// server applies the part of it that it has not seen.
const presses = { id: null, log: "" };

function coinButtons(host, send) {
  const press = (key) => {
    presses.log += key;
    send({ ...presses });
  };
  const row = element("div", "bl-buttons bl-coin", host);
  for (const [key, text] of [["H", "Heads"], ["T", "Tails"], ["U", "Undo"]]) {
    const button = element("button", "", row, text);
    button.onclick = () => press(key);
    button.ariaKeyShortcuts = key;
    element("kbd", "", button, key).ariaHidden = true;
  }
  const listeners = new AbortController();
  const onKey = (event) => {
    const modified = event.ctrlKey || event.metaKey || event.altKey || event.repeat;
    if (/^[htu]$/i.test(event.key) && !modified && !typing(event)) press(event.key.toUpperCase());
  };
  document.addEventListener("keydown", onKey, { signal: listeners.signal });
  return () => listeners.abort();
}

const PLAY_MS = 450;

// Playing moves the slider itself, just as its keys would.
function playButtons(host, key) {
  const nudge = (name) => {
    hand.take(key);
    sliderInput(key)?.dispatchEvent(new KeyboardEvent("keydown", { key: name, bubbles: true }));
  };
  const atEnd = () => sliderInput(key)?.value === sliderInput(key)?.max;
  const row = element("div", "bl-buttons", host);
  const [back, play, forward] = ["Back", "Play", "Step"].map((text) => element("button", "", row, text));
  let timer = null;
  const pause = () => {
    clearInterval(timer);
    timer = null;
    play.textContent = "Play";
  };
  back.onclick = () => (pause(), nudge("ArrowLeft"));
  forward.onclick = () => (pause(), nudge("ArrowRight"));
  play.onclick = () => {
    if (timer) return pause();
    play.textContent = "Pause";
    nudge(atEnd() ? "Home" : "ArrowRight");
    timer = setInterval(() => (atEnd() ? pause() : nudge("ArrowRight")), PLAY_MS);
  };
  return pause;
}
