"""Every text of a scene, said in other words."""

from collections.abc import Iterable
from dataclasses import replace

from bayeslab.core.charts import Chart
from bayeslab.core.nouns import Say
from bayeslab.core.scene import Scene


def reworded(scene: Scene, say: Say) -> Scene:
    def each(texts: Iterable[str]) -> list[str]:
        return list(map(say, texts))

    asked = scene.guessable
    return replace(
        scene,
        answer=say(scene.answer),
        facts=[replace(f, label=say(f.label), value=say(f.value)) for f in scene.facts],
        charts=[_chart(chart, say) for chart in scene.charts],
        tables=[
            replace(t, title=say(t.title), header=each(t.header), rows=list(map(each, t.rows)))
            for t in scene.tables
        ],
        notes=each(scene.notes),
        alerts=each(scene.alerts),
        guessable=asked and replace(asked, label=say(asked.label), axis=say(asked.axis)),
    )


def _chart(chart: Chart, say: Say) -> Chart:
    x, y = (
        replace(axis, title=say(axis.title), names=list(map(say, axis.names)))
        for axis in (chart.x, chart.y)
    )
    traces = [trace._replace(name=say(trace.name)) for trace in chart.traces]
    labels = [label._replace(text=say(label.text)) for label in chart.labels]
    title, about = say(chart.title), say(chart.about)
    return replace(chart, title=title, about=about, x=x, y=y, traces=traces, labels=labels)
