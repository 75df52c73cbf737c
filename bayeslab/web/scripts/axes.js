// Where a value lies on an axis, and how much space the axes take.

// From 0 at the axis's start to 1 at its end. Plotly gives a log axis's range in powers of ten.
export function fractionAlong({ type, range }, value) {
  return ((type === "log" ? Math.log10(value) : value) - range[0]) / (range[1] - range[0]);
}

export function valueAt({ type, range }, fraction) {
  const linear = range[0] + fraction * (range[1] - range[0]);
  return type === "log" ? 10 ** linear : linear;
}

export function margins({ xaxis, yaxis }, fontSize) {
  const ems = (axis, forTicks) => (axis.title.text ? 1.7 : 0.4) + (axis.showticklabels === false ? 0 : forTicks);
  return { l: fontSize * ems(yaxis, 3.2), r: fontSize * 1.4, t: fontSize * 0.4, b: fontSize * ems(xaxis, 1.9) };
}
