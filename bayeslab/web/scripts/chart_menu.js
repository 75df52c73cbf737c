// The small button in a chart's corner, and the list that it opens.

import { button, element } from "./dom.js";

// `actions` maps each item's text to what it does. Gives the items' buttons.
export function chartMenu(parent, actions) {
  const menu = element("div", "bl-menu", parent);
  const opener = button(menu, "⋮", () => show(list.hidden));
  opener.ariaLabel = opener.title = "Numbers and downloads";
  const list = element("div", "", menu);

  // Safari gives a button no focus on a click, so a press elsewhere is looked for as well.
  function closeIfOutside({ target }) {
    if (!menu.contains(target)) show(false);
  }

  function show(open) {
    list.hidden = !open;
    opener.ariaExpanded = String(open);
    for (const type of ["pointerdown", "focusin"]) {
      if (open) document.addEventListener(type, closeIfOutside, true);
      else document.removeEventListener(type, closeIfOutside, true);
    }
  }

  function close() {
    show(false);
    opener.focus();
  }

  menu.onkeydown = (event) => {
    const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
    if (list.hidden || !(step || event.key === "Escape")) return;
    event.preventDefault();
    event.stopPropagation();
    const at = items.indexOf(document.activeElement);
    if (step) items.at(at < 0 ? Math.min(step, 0) : (at + step) % items.length).focus();
    else close();
  };
  const items = Object.entries(actions).map(([text, act]) =>
    button(list, text, () => {
      close();
      act();
    }),
  );
  show(false);
  return items;
}
