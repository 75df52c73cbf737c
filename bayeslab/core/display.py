"""What stands between a view and the screen: bad input, a hidden result and a pinned curve."""

from dataclasses import replace

from bayeslab.core import links
from bayeslab.core.charts import Chart
from bayeslab.core.page import HIDE, Page, Panel
from bayeslab.core.scene import Scene, View
from bayeslab.core.settings import Settings
from bayeslab.core.styles import PINNED
from bayeslab.errors import InputError


def scene_of(view: View, settings: Settings) -> Scene:
    """The one place where bad input becomes a message."""
    try:
        return view(settings)
    except InputError as error:
        return Scene(str(error), problem=True)


def prior_in_words(page: Page, settings: Settings) -> str:
    model = page.model(settings)
    return scene_of(lambda s: Scene(model.prior_in_words(s)), settings).answer if model else ""


def as_shown(page: Page, panel: Panel, settings: Settings) -> View:
    """The view as the audience should see it, for these settings and any drag from them."""
    view = panel.view
    assert view
    pinned = links.pinned(page, settings)
    pinned_charts = (
        scene_of(view, replace(pinned, upload=settings.upload)).charts
        if pinned and panel.when(pinned)
        else ()
    )

    def shown(at: Settings) -> Scene:
        scene = scene_of(view, at)
        if at[HIDE] and not scene.problem:
            scene = Scene(
                "What do you expect? Make your guess, then reveal the result.",
                facts=[fact for fact in scene.facts if fact.style and fact.style.role == "given"],
                charts=[_without_result(chart) for chart in scene.charts],
            )
        for chart, earlier in zip(scene.charts, pinned_charts, strict=False):
            _add_pinned(chart, earlier)
        return scene

    return shown


def _without_result(chart: Chart) -> Chart:
    return replace(
        chart,
        title="" if chart.size == "card" else chart.title,
        about="The result is hidden.",
        traces=[trace for trace in chart.traces if trace.style.role == "given"],
        labels=[label for label in chart.labels if label.style.role == "given"],
    )


def _add_pinned(chart: Chart, earlier: Chart) -> None:
    kept = [trace for trace in earlier.traces if trace.style.role == "result" and trace.name]
    if not kept or (chart.x.title, chart.x.names) != (earlier.x.title, earlier.x.names):
        return
    chart.x, chart.y = (
        replace(own, low=min(own.low, other.low), high=max(own.high, other.high))
        for own, other in ((chart.x, earlier.x), (chart.y, earlier.y))
    )
    for trace in kept:
        if trace.shape == "line":
            chart.line("Pinned", trace.x, trace.y, PINNED, 2)
            top = trace.y.argmax()
            chart.label("Pinned", trace.x[top], trace.y[top], PINNED)
        elif trace.shape == "bars":
            chart.bars("Pinned", trace.x, trace.y, PINNED, trace.size, 0.35)
