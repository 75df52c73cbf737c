// Draws a figure, such as a person, in place of each dot of a trace. They make one path, which is
// quick to move, and only their centres have to be sent.

import { margins } from "./axes.js";

// `customdata` is the box that a figure must fit, in the units of the axes, and then its outline in
// a square of side 100: see core/icons.py.
export function outlined({ customdata, marker, ...trace }, layout, fontSize, width, height) {
  const [boxWidth, boxHeight, ...outline] = customdata;
  const margin = margins(layout, fontSize);
  const unitsInPixel = ({ range }, pixels) => (range[1] - range[0]) / pixels;
  const across = unitsInPixel(layout.xaxis, width - margin.l - margin.r);
  const up = unitsInPixel(layout.yaxis, height - margin.t - margin.b);
  const scale = Math.min(boxWidth / across, boxHeight / up) / 100;

  // A gap follows each figure.
  const stride = outline.length / 2 + 1;
  const placed = (centres, first, units) => {
    const values = new Float64Array(centres.length * stride).fill(NaN);
    centres.forEach((centre, i) => {
      for (let k = 0; k < stride - 1; k++) values[i * stride + k] = centre + outline[2 * k + first] * scale * units;
    });
    return values;
  };
  const [x, y] = [placed(trace.x, 0, across), placed(trace.y, 1, up)];
  return { ...trace, x, y, mode: "none", fill: "toself", fillcolor: marker.color, line: { simplify: false } };
}
