// A chart's colours, font size and line widths: on screen and on a slide.

export const FONT_FAMILY = '"Source Sans", "Segoe UI", Helvetica, Arial, sans-serif';
export const SLIDE = { text: "#1c2430", grid: "#e3e7ed", background: "#ffffff", fontSize: 28, lineScale: 2 };

// Python names each colour as it is on a light theme. This gives its partner on a dark one.
export const darkColours = {};

// Only where a colour is set, so that a label that looks like one is left alone.
const COLOUR = /(?<=color":"|color:|"color":\[[^\]]*")#[0-9a-f]{6}/g;

const canvas = document.createElement("canvas").getContext("2d");

export function textWidth(text, fontSize, weight = 400) {
  canvas.font = `${weight} ${fontSize}px ${FONT_FAMILY}`;
  return canvas.measureText(text).width;
}

function isDark(colour) {
  // A canvas reads any CSS colour, and gives it back as #rrggbb. Green stands for brightness.
  canvas.fillStyle = colour;
  return parseInt(String(canvas.fillStyle).slice(3, 5), 16) < 128;
}

// The theme in force at an element inside a Streamlit component.
export function themeAt(place) {
  const style = getComputedStyle(place);
  const dark = isDark(style.getPropertyValue("--st-background-color").trim());
  const fontSize = Math.round(parseFloat(style.fontSize) * 0.875);
  return {
    dark,
    text: style.getPropertyValue("--st-text-color").trim(),
    grid: dark ? "#333b49" : SLIDE.grid,
    background: "rgba(0,0,0,0)",
    fontSize,
    lineScale: fontSize >= 20 ? 1.8 : 1,
    recolour: (text) => (dark ? text.replace(COLOUR, (hex) => darkColours[hex] ?? hex) : text),
  };
}
