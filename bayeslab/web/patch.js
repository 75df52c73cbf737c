// Moves what Plotly has drawn to a new frame of the same shape. Plotly.react lays the whole chart
// out again, which takes longer than a screen refresh; this takes about a millisecond.

// What must be alike for one figure to be moved into another.
function shapeOf({ data, layout }) {
  const styles = data.map(({ x, y, name, text, textfont, width, ...style }) => [
    style,
    x.length > 0,
    text?.length ?? (style.type === "bar" ? x.length : 0),
  ]);
  // An axis without numbers can change its range unseen.
  const bare = layout.yaxis.showticklabels === false;
  return JSON.stringify([styles, layout.xaxis, bare ? layout.yaxis.title : layout.yaxis]);
}

const entities = document.createElement("textarea");
function unescaped(text) {
  if (!text.includes("&")) return text;
  entities.innerHTML = text;
  return entities.value;
}

// Returns false where it cannot, and then Plotly must draw the figure itself.
function patch(plot, { data, layout }, unchanged) {
  const size = plot._fullLayout?._size;
  if (!size) return false;
  const pixel = (value) => Math.round(100 * Math.max(-1e4, Math.min(1e4, value))) / 100;
  const X = (x) => pixel(share(layout.xaxis, x) * size.w);
  const Y = (y) => pixel((1 - share(layout.yaxis, y)) * size.h);
  const barGroups = [...plot.querySelectorAll(".barlayer .trace")];

  return data.every((trace, index) => {
    const { x, y } = trace;
    if (!x.length) return true;
    const group =
      trace.type === "bar"
        ? barGroups.shift()
        : plot.querySelector(`.scatterlayer .trace${plot._fullData[index].uid}`);
    if (!group) return false;
    if (unchanged[index] && trace.mode !== "text") return true;

    if (trace.type === "bar") {
      const bars = group.querySelectorAll(".point path");
      bars.forEach((bar, i) => {
        const [left, right] = [X(x[i] - trace.width / 2), X(x[i] + trace.width / 2)];
        bar.setAttribute("d", `M${left},${Y(0)}V${Y(y[i])}H${right}V${Y(0)}Z`);
      });
      return bars.length === x.length;
    }
    if (trace.mode === "text") {
      const labels = group.querySelectorAll(".textpoint text");
      labels.forEach((label, i) => {
        label.setAttribute("x", X(x[i]));
        label.setAttribute("y", Y(y[i]));
        label.style.fill = trace.textfont.color[i];
        const text = unescaped(trace.text[i]);
        if (label.textContent !== text) label.textContent = text;
      });
      return labels.length === x.length;
    }
    if (trace.mode === "markers") {
      const points = [...group.querySelectorAll(".point")];
      if (!points.length) return false;
      while (points.length > x.length) points.pop().remove();
      while (points.length < x.length) {
        points.push(points[0].parentNode.appendChild(points[0].cloneNode()));
      }
      points.forEach((point, i) => {
        const place = `translate(${X(x[i])},${Y(y[i])})`;
        if (point.getAttribute("transform") !== place) point.setAttribute("transform", place);
      });
      return true;
    }
    let path = "";
    for (let i = 0; i < x.length; i++) {
      if (!Number.isNaN(y[i])) path += `${i && !Number.isNaN(y[i - 1]) ? "L" : "M"}${X(x[i])},${Y(y[i])}`;
    }
    const [first, ...rest] = group.querySelectorAll(trace.fill ? ".js-fill" : ".js-line");
    first?.setAttribute("d", trace.fill ? `${path}Z` : path);
    for (const other of rest) other.setAttribute("d", "M0,0");
    return Boolean(first);
  });
}
