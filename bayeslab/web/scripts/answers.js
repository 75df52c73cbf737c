// The controls of each activity on a phone. Each takes its place, the `form` of its activity in
// bayeslab/rooms/, and the phone's earlier answer if there is one.

import { button, element } from "./dom.js";

const within = (value, low, high) => Math.max(low, Math.min(high, value));
const tidy = (value) => Number(value.toPrecision(12));

function slider(parent, settings, oninput) {
  return Object.assign(element("input", "", parent), { type: "range", ...settings, oninput });
}

function scale(parent, texts) {
  const row = element("div", "bl-ends", parent);
  for (const text of texts) element("span", "", row, text);
}

function sendButton(parent, onclick) {
  return Object.assign(button(parent, "Send", onclick), { className: "bl-send" });
}

function guess(place, { low, high, step, scale: times, unit, ends }, own, { send, changed }) {
  const line = element("label", "bl-guess", place);
  const box = Object.assign(element("input", "", line), { inputMode: "decimal", ariaLabel: "Your guess", placeholder: "?" });
  element("span", "", line, unit);
  const range = slider(place, { min: low, max: high, step, ariaLabel: "Slide to your guess" }, () => {
    box.value = String(tidy(range.valueAsNumber));
    changed();
  });
  // In 1,500 the comma may group thousands or mark decimals: whichever lies on the scale.
  const typed = () => {
    const text = box.value.replace(/[\s%]/g, "").replace("−", "-");
    const grouped = /^-?[1-9]\d{0,2}(,\d{3})+(\.\d*)?$/.test(text) ? [text.replaceAll(",", "")] : [];
    return [...grouped, text.replace(",", ".") || "none"].map(Number).find((x) => x >= low && x <= high);
  };
  box.value = own ? tidy(own[0] * times) : "";
  range.value = typed() ?? (low + high) / 2;
  box.oninput = () => {
    range.value = typed() ?? range.value;
    changed();
  };
  scale(place, ends);
  const submit = () => (typed() === undefined ? changed(`Slide, or type a number from ${ends.join(" to ")}.`) : send([typed() / times]));
  box.onkeydown = ({ key }) => key === "Enter" && submit();
  sendButton(place, submit);
}

// One of the curves of rooms/outlines.py, as points from 0 to 100 across.
function outline([low, high, text]) {
  const heights = [...text].map((each) => each.charCodeAt(0) - "#".charCodeAt(0));
  const points = heights.map((height, i) => [low + ((high - low) * i) / (heights.length - 1), height]);
  return [[0, heights[0]], ...points, [100, heights.at(-1)]];
}

function priors(place, { axis, sizes, worths, outlines, heights, tallest }, own, { send, changed }) {
  let drawing = own?.length === heights ? [...own] : null;
  const [mean, worth] = own && !drawing ? own : [0.5, 10];
  const pad = element("div", "bl-sketch", place);
  pad.innerHTML = `<svg viewBox="0 0 100 ${tallest}" preserveAspectRatio="none" aria-hidden="true"><path/></svg>`;
  element("span", "", pad, "Draw here, or use the sliders");
  scale(place, ["0%", axis, "100%"]);
  const moved = () => {
    drawing = null;
    show();
    changed();
  };
  const [centre, firmness] = [
    { min: 1, max: 99, value: Math.round(100 * mean) },
    { min: 0, max: worths.length - 1, value: worths.indexOf(worth) },
  ].map((settings) => {
    const label = element("label", "bl-stated", place);
    return { words: element("span", "", label), input: slider(label, settings, moved) };
  });
  const stated = () => [centre.input.valueAsNumber / 100, worths[firmness.input.valueAsNumber]];
  function show() {
    const shape = drawing?.map((height, i) => [(100 * i) / (heights - 1), height]) ??
      outline(outlines[firmness.input.valueAsNumber][centre.input.valueAsNumber - 1]);
    const points = shape.map(([x, height]) => `${x} ${tallest - height}`);
    pad.querySelector("path").setAttribute("d", `M-5 ${tallest + 5}V${tallest - shape[0][1]}L${points.join(" ")}H105V${tallest + 5}`);
    place.dataset.drawn = Boolean(drawing);
    centre.words.textContent = `My best guess: ${(centre.input.ariaValueText = `${centre.input.value}%`)}`;
    firmness.words.textContent = `As sure as after ${(firmness.input.ariaValueText = `${stated()[1]} ${sizes}`)}`;
  }
  let last = null;
  const stroke = ({ clientX, clientY }) => {
    const box = pad.getBoundingClientRect();
    const at = Math.round(within((clientX - box.left) / box.width, 0, 1) * (heights - 1));
    const height = tallest * within((box.bottom - clientY) / box.height, 0, 1);
    const [from, start] = last ?? [at, height];
    // Low all over, so that it holds only what the student draws, yet rules nothing out.
    drawing ??= Array(heights).fill(1);
    for (let i = Math.min(from, at); i <= Math.max(from, at); i++) {
      drawing[i] = Math.round(i === at ? height : start + ((height - start) * (i - from)) / (at - from));
    }
    last = [at, height];
    show();
    changed();
  };
  pad.onpointerdown = (event) => {
    if (place.disabled) return;
    pad.setPointerCapture(event.pointerId);
    stroke(event);
  };
  pad.onpointermove = (event) => last && stroke(event);
  pad.onlostpointercapture = () => (last = null);
  sendButton(place, () => send(drawing ? [...drawing] : stated()));
  show();
}

function data(place, { names, verb, flips, most }, own, { send }) {
  const [ups, count] = own ?? [0, 0];
  // The server keeps only the totals of taps, so after a reload their order is gone.
  let outcomes = flips ? flips.slice(0, count) : Array.from({ length: count }, (_, i) => Number(i < ups));
  const totals = () => [outcomes.filter(Boolean).length, outcomes.length];
  const counts = element("dl", "bl-counts", place);
  const cells = names.map((name) => {
    const pair = element("div", "", counts);
    element("dt", "", pair, name);
    return element("dd", "", pair);
  });
  const row = Object.assign(element("div", "bl-outcomes", place), { ariaHidden: true });
  const choices = element("div", "bl-choices", place);
  const becomes = (next) => () => {
    outcomes = next();
    show();
    send(totals(), true);
  };
  const adding = flips
    ? [
      button(choices, verb, becomes(() => flips.slice(0, outcomes.length + 1))),
      button(choices, `${verb} the rest`, becomes(() => flips)),
    ]
    : names.map((name, i) => button(choices, name, becomes(() => [...outcomes, 1 - i])));
  const undo = flips ? null : button(place, "Undo", becomes(() => outcomes.slice(0, -1)));
  function show() {
    const [ups, count] = totals();
    [cells[0].textContent, cells[1].textContent] = [ups, count - ups];
    row.replaceChildren();
    for (let i = 0; i < (flips ? most : count); i++) element("i", ["bl-down", "bl-up"][outcomes[i]], row);
    for (const each of adding) each.disabled = count >= most;
    if (undo) undo.disabled = !count;
  }
  show();
}

export const FORMS = { guess, priors, data };
