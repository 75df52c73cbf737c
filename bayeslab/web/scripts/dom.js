// Small helpers for building the page.

export function element(tag, className, parent, text) {
  const made = parent.appendChild(document.createElement(tag));
  if (className) made.className = className;
  if (text) made.textContent = text;
  return made;
}

export function button(parent, text, onclick) {
  return Object.assign(element("button", "", parent, text), { onclick });
}

// Python escapes a chart's labels for Plotly. A textarea undoes that without making any element.
const decoder = document.createElement("textarea");

export function unescaped(text) {
  if (!text.includes("&")) return text;
  decoder.innerHTML = text;
  return decoder.value;
}
