"""A pinned result, drawn as a grey ghost on the chart of the present one."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from bayeslab.core.charts import Axis, Chart, Label, Trace
from bayeslab.core.scene import Scene
from bayeslab.core.styles import PINNED

DOES_NOT_FIT = "What you pinned has other axes, so it is not drawn. Unpin, and pin again."
# More labels than this would bury the present result's.
_MOST_LABELS = 3


def results(chart: Chart) -> list[Trace]:
    """What a pin keeps of a chart. Shading and other traces with no name only decorate it."""
    return [t for t in chart.traces if t.style.role == "result" and t.name and len(t.x)]


def with_ghosts(scene: Scene, earlier: Sequence[Chart]) -> Scene:
    """The scene with the results of the pinned charts, or with the reason why it has none."""
    charts = list(scene.charts)
    fitting = {
        i: _with_ghost(chart, pinned)
        for i, (chart, pinned) in enumerate(zip(charts, earlier, strict=False))
        if results(pinned) and _alike(chart, pinned)
    }
    if not fitting and any(map(results, charts)):
        return replace(scene, alerts=[*scene.alerts, DOES_NOT_FIT])
    return replace(scene, charts=[fitting.get(i, chart) for i, chart in enumerate(charts)])


def _alike(own: Chart, other: Chart) -> bool:
    """Whether a place means the same on both. One may go on to further categories."""
    names = zip([*own.y.names, *own.x.names], [*other.y.names, *other.x.names], strict=False)
    same_units = (own.x.unit.suffix, own.y.title) == (other.x.unit.suffix, other.y.title)
    return same_units and all(ours == theirs for ours, theirs in names)


def _spanning(own: Axis, other: Axis) -> Axis:
    longer = other if len(other.names) > len(own.names) else own
    return replace(longer, low=min(own.low, other.low), high=max(own.high, other.high))


def _ghost(trace: Trace, name: str) -> Trace:
    ghost = trace._replace(name=name, style=PINNED)
    if trace.shape == "bars":
        # Wider than the bar in front, so that it shows whichever is the taller.
        return ghost._replace(size=1.25 * trace.size, fade=0.4)
    return ghost if trace.shape == "dots" else ghost._replace(size=2)


def _labels(pinned: Chart) -> list[Label]:
    kept = results(pinned)
    own = [label for label in pinned.labels if label.style.role == "result"]
    if not own or len(own) > _MOST_LABELS:
        # Dots mark the setting itself, where lines often cover every setting and do not move.
        main = next((trace for trace in kept if trace.shape == "dots"), kept[0])
        top = np.nanargmax(main.y)
        return [Label(main.x[top], main.y[top], "Pinned", PINNED)]
    if [label.text for label in own] == [kept[0].name]:
        return [own[0]._replace(text="Pinned", style=PINNED)]
    return [label._replace(text=f"Pinned: {label.text}", style=PINNED) for label in own]


def _clear_of_bars(label: Label, chart: Chart) -> Label:
    """Lifted above a taller bar in front of its ghost, on which it could not be read."""
    bars = [trace for trace in chart.traces if trace.shape == "bars"]
    tops = [top for bar in bars for top in bar.y[abs(bar.x - label.x) <= bar.size / 2]]
    return label._replace(y=max([label.y, *tops]))


def _with_ghost(chart: Chart, pinned: Chart) -> Chart:
    kept = results(pinned)
    ghosts = [_ghost(t, "Pinned" if len(kept) == 1 else f"Pinned: {t.name}") for t in kept]
    return replace(
        chart,
        x=_spanning(chart.x, pinned.x),
        y=_spanning(chart.y, pinned.y),
        traces=[*ghosts, *chart.traces],
        labels=[*chart.labels, *(_clear_of_bars(label, chart) for label in _labels(pinned))],
    )
