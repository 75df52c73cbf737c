"""Charts. They reach Plotly as plain dictionaries, because a drag needs a hundred at once.

Everything that can move is a trace, labels included, so that the browser can move it without
laying the chart out again.
"""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from html import escape
from typing import Any, Literal, NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from bayeslab.core.formats import PLAIN, Unit
from bayeslab.core.gestures import Cloud, Handle, Pad, Pick, Track
from bayeslab.core.icons import Icon
from bayeslab.core.rounding import round_up
from bayeslab.core.styles import Style
from bayeslab.inference.numerics.arrays import Floats, floats


def _text(label: str) -> str:
    """Plotly reads a few HTML tags, so a user's label is escaped."""
    return escape(label, quote=False)


def snapped(low: float, high: float, parts: int = 5) -> tuple[float, float]:
    """A range widened to round numbers, so that it seldom changes as the settings do."""
    step = round_up(max(high - low, abs(high) * 1e-12, 1e-300) / parts / 2)
    start = math.floor(low / step + 1e-9) * step
    return start, max(math.ceil(high / step - 1e-9) * step, start + step)


@dataclass(frozen=True)
class Axis:
    title: str
    low: float
    high: float
    unit: Unit = PLAIN
    kind: Literal["linear", "log", "whole", "bare"] = "linear"
    # Words in place of numbers, at these `places` or else at 0, 1, 2 and so on.
    names: Sequence[str] = ()
    places: Sequence[float] = ()
    # The words for any value, such as its date, for a point under the pointer or in a table.
    spell: Callable[[float], str] | None = field(default=None, compare=False, kw_only=True)
    # What a bare axis's values truly are, such as "Density". The textbook switch numbers it so.
    measures: str = ""

    @property
    def scale(self) -> float:
        """What values are multiplied by, so that ticks read 5% or 3 ppm."""
        if self.unit.style == "plain":
            return 1.0
        small = self.unit.style == "ppm" or max(-self.low, self.high) < 5e-4
        return 1e6 if small else 100.0

    @property
    def suffix(self) -> str:
        return {1: "", 100: "%"}.get(round(self.scale), " ppm")

    @property
    def ends_at_certainty(self) -> bool:
        """Whether this is 0% to 100%, with perhaps some room above for labels but not for ticks."""
        return self.scale == 100 and -0.05 < self.low <= 0 and 1 < self.high < 1.25

    def padded(self, share: float) -> "Axis":
        """Longer at each end by this share of its length."""
        margin = share * (self.high - self.low)
        return replace(self, low=self.low - margin, high=self.high + margin)

    def within(self, values: Floats, margin: float) -> Floats:
        """Values beyond the axis stop this share of its length short of its ends."""
        inner = self.padded(-margin)
        return values.clip(inner.low, inner.high)

    def along(self, values: ArrayLike) -> Floats:
        """Where values lie, from 0 at the axis's start to 1 at its end."""
        x, low, high = floats(values), self.low, self.high
        if self.kind == "log":
            x, low, high = np.log(np.maximum(x, 1e-300)), math.log(low), math.log(high)
        with np.errstate(over="ignore"):
            return np.clip((x - low) / (high - low or 1), -100, 100)

    def layout(self) -> dict[str, Any]:
        ends = [self.low * self.scale, self.high * self.scale]
        axis: dict[str, Any] = {"title": {"text": _text(self.title)}, "range": ends}
        if self.suffix:
            axis["ticksuffix"] = self.suffix
        if self.ends_at_certainty:
            axis["dtick"] = 25
        if self.kind == "log":
            axis |= {"type": "log", "range": [math.log10(end) for end in ends], "dtick": 1}
        elif self.kind == "whole" and self.high - self.low < 8:
            axis["dtick"] = 1
        elif self.kind == "bare":
            axis |= {"showticklabels": False, "showgrid": False, "showline": False, "ticks": ""}
        elif self.measures:
            # So few that none falls in the strip under the curves, where no density is.
            strips = (self.high - self.low) / -self.low if self.low < 0 else 8
            axis["nticks"] = min(int(0.99 * strips), 7)
        if self.names:
            ticks = {"tickvals": list(self.places or range(len(self.names))), "showgrid": False}
            axis |= ticks | {"ticktext": [_text(name) for name in self.names]}
        return axis


def from_zero(title: str, top: float, unit: Unit = PLAIN) -> Axis:
    """An axis of heights, with room above the tallest for a label."""
    return Axis(title, 0, snapped(0, 1.1 * top or 1)[1], unit)


def categories(names: Sequence[str]) -> Axis:
    return Axis("", -0.6, len(names) - 0.4, names=names)


class Trace(NamedTuple):
    """Something drawn, in the units of the data."""

    shape: Literal["line", "strokes", "region", "dots", "bars"]
    name: str
    x: Floats
    y: Floats
    style: Style
    # The width of a line or a bar, or the size of a dot.
    size: float = 0
    fade: float = 1
    # What stands for each dot. Plotly alone, in a notebook, draws plain dots.
    icon: Icon | None = None

    def for_plotly(self, x_scale: float, y_scale: float) -> dict[str, Any]:
        colour = self.style.colour
        trace: dict[str, Any] = {
            "type": "bar" if self.shape == "bars" else "scatter",
            "name": _text(self.name),
            "meta": self.style.role,
            "x": self.x * x_scale,
            "y": self.y * y_scale,
            "opacity": self.fade,
        }
        if not self.name:
            trace["hoverinfo"] = "skip"
        if self.icon:
            outline, width, height = self.icon
            trace["customdata"] = [width * x_scale, height * y_scale, *outline]
        match self.shape:
            case "line":
                line = {"color": colour, "dash": self.style.dash, "width": self.size}
                return trace | {"mode": "lines", "line": line}
            case "strokes":
                line = {"color": colour, "width": self.size}
                return trace | {"mode": "lines", "line": line, "connectgaps": False}
            case "region":
                return trace | {"mode": "none", "fill": "toself", "fillcolor": colour}
            case "dots":
                marker = {"color": colour, "size": self.size, "symbol": self.style.symbol}
                return trace | {"mode": "markers", "marker": marker}
            case "bars":
                marker = {"color": colour, "line": {"width": 0}}
                return trace | {"marker": marker, "width": self.size * x_scale}


class Label(NamedTuple):
    x: float
    y: float
    text: str
    style: Style


@dataclass
class Chart:
    title: str
    # What the chart shows, for someone who cannot see it.
    about: str
    x: Axis
    y: Axis
    size: Literal["full", "half", "card", "strip"] = "full"
    traces: list[Trace] = field(default_factory=list)
    labels: list[Label] = field(default_factory=list)
    handles: list[Handle] = field(default_factory=list)
    pad: Pad | None = None
    cloud: Cloud | None = None
    pick: Pick | None = None
    track: Track | None = None

    def line(
        self,
        name: str,
        x: ArrayLike,
        y: ArrayLike,
        style: Style,
        width: float = 2.5,
        fade: float = 1,
    ) -> None:
        self.traces.append(Trace("line", name, floats(x), floats(y), style, width, fade))

    def strokes(
        self, name: str, starts: ArrayLike, ends: ArrayLike, style: Style, width: float = 2
    ) -> None:
        """Separate straight lines, each from an (x, y) in `starts` to one in `ends`."""
        first, last = np.reshape(starts, (-1, 2)), np.reshape(ends, (-1, 2))
        points = np.stack([first, last, np.full(first.shape, np.nan)], axis=1).reshape(-1, 2)
        self.traces.append(Trace("strokes", name, points[:, 0], points[:, 1], style, width))

    def band(
        self, x: ArrayLike, lows: ArrayLike, highs: ArrayLike, style: Style, fade: float = 0.18
    ) -> None:
        xs, bottom, top = np.broadcast_arrays(x, lows, highs)
        if not bottom.any():
            outline = np.concatenate([xs[:1], xs, xs[-1:]]), np.concatenate([[0], top, [0]])
        else:
            outline = np.concatenate([xs, xs[::-1]]), np.concatenate([top, bottom[::-1]])
        self.region(*outline, style, fade)

    def region(self, x: ArrayLike, y: ArrayLike, style: Style, fade: float) -> None:
        self.traces.append(Trace("region", "", floats(x), floats(y), style, fade=fade))

    def dots(
        self, name: str, x: ArrayLike, y: ArrayLike, style: Style, size: float = 9, fade: float = 1
    ) -> None:
        self.traces.append(Trace("dots", name, floats(x), floats(y), style, size, fade))

    def icons(self, icon: Icon, x: ArrayLike, y: ArrayLike, style: Style, fade: float = 1) -> None:
        """The icon centred on each point. Both axes must be linear."""
        self.traces.append(Trace("dots", "", floats(x), floats(y), style, 9, fade, icon))

    def bars(
        self, name: str, x: ArrayLike, y: ArrayLike, style: Style, width: float, fade: float = 0.85
    ) -> None:
        self.traces.append(Trace("bars", name, floats(x), floats(y), style, width, fade))

    def label(self, text: str, x: float, y: float, style: Style) -> None:
        """Words just above a point. Whatever draws the chart nudges them apart."""
        self.labels.append(Label(x, y, text, style))

    def upright(self, text: str, x: float, style: Style, top: float | None = None) -> None:
        """A labelled vertical line."""
        top = self.y.low + 0.88 * (self.y.high - self.y.low) if top is None else top
        self.line("", [x, x], [max(self.y.low, min(0, top)), top], style, 1.5)
        if text:
            self.label(text, x, top, style)

    def level(self, text: str, y: float, style: Style) -> None:
        """A labelled horizontal line."""
        self.line("", [self.x.low, self.x.high], [y, y], style, 1.5)
        if text:
            self.label(text, self.x.high, y, style)

    @property
    def least_height(self) -> int:
        """The pixels that it takes for the names of its rows not to overlap."""
        return 80 + 15 * len(self.y.names)

    def heading(self) -> dict[str, Any]:
        """What the browser needs besides the figure."""
        across, up = self.x.scale, self.y.scale
        heading: dict[str, Any] = {"title": self.title, "size": self.size}
        if self.y.names:
            heading["least"] = self.least_height
        if self.handles:
            heading["handles"] = [
                [h.name, float(f"{h.x * across:.7g}"), float(f"{h.y * up:.4g}"), h.style.colour]
                for h in self.handles
            ]
        if pad := self.pad:
            corners = pad.left * across, pad.right * across, pad.bottom * up, pad.top * up
            heading["pad"] = [*corners, pad.columns, pad.about]
        if self.cloud:
            heading["cloud"] = [[x * across, y * up] for x, y in self.cloud.points]
        if self.track:
            heading["track"] = "yaxis" if self.track.upright else "xaxis"
        if self.pick:
            heading["chosen"] = self.pick.chosen
        return heading

    def figure(self) -> dict[str, Any]:
        """The chart in the form that `plotly.graph_objects.Figure` takes."""
        x_scale, y_scale = self.x.scale, self.y.scale
        data = [trace.for_plotly(x_scale, y_scale) for trace in self.traces]
        for trace, drawn in zip(self.traces, data, strict=True):
            if self.x.spell and trace.name and trace.shape != "strokes":
                words = [*map(self.x.spell, trace.x.tolist())]
                drawn |= {"hovertext": words, "hoverinfo": "text+y+name"}
        if self.labels:
            x, y, texts, label_styles = zip(*self.labels, strict=True)
            data.append(
                {
                    "type": "scatter",
                    "mode": "text",
                    "x": np.multiply(x, x_scale),
                    "y": np.multiply(y, y_scale),
                    "text": [_text(text) for text in texts],
                    "textfont": {"color": [style.colour for style in label_styles]},
                    "textposition": "top center",
                    "hoverinfo": "skip",
                }
            )
        return {"data": data, "layout": {"xaxis": self.x.layout(), "yaxis": self.y.layout()}}
