// The report's entry point. It draws the charts as SVG pictures, which scale to any screen or paper.

import { decoded, styled } from "./figure.js";
import { PRINT } from "./theme.js";

const figures = JSON.parse(document.getElementById("figures").textContent);

document.querySelectorAll(".bl-plot").forEach(async (place, i) => {
  const [width, height] = place.closest(".bl-full") ? [760, 330] : [400, 280];
  const figure = { data: figures[i].data.map(decoded), layout: figures[i].layout };
  const picture = place.appendChild(new Image());
  picture.alt = "";
  picture.src = await window.Plotly.toImage(styled(figure, PRINT, width, height), { format: "svg", width, height });
});
