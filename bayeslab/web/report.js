// Draws the report's charts as SVG pictures, which scale to any screen and any paper.
document.querySelectorAll(".bl-plot").forEach(async (place, i) => {
  const [width, height] = place.closest(".bl-full") ? [760, 330] : [400, 280];
  const figure = { data: figures[i].data.map(unpacked), layout: figures[i].layout };
  const picture = place.appendChild(new Image());
  picture.alt = "";
  picture.src = await Plotly.toImage(dressed(figure, PAPER, width, height), {
    format: "svg",
    width,
    height,
  });
});
