"""A learner's guess: marked while the result is hidden, and then drawn beside the answer."""

from dataclasses import replace

from bayeslab.core import styles
from bayeslab.core.charts import Axis, Chart
from bayeslab.core.formats import capital
from bayeslab.core.gestures import Track
from bayeslab.core.guesses import Guessable
from bayeslab.core.page import GUESS_FOR, MY_GUESS, Page
from bayeslab.core.scene import Fact, Scene, strong
from bayeslab.core.settings import Changes, Settings

_YOURS = "Your guess"


def guessed(page: Page, s: Settings, value: float | None) -> Changes:
    """The changes that make this the guess at the question on screen, or that take it back."""
    if value is None:
        return {MY_GUESS: "", GUESS_FOR: ""}
    return {MY_GUESS: repr(float(value)).removesuffix(".0"), GUESS_FOR: page.stamp(s)}


def guess_at(page: Page, s: Settings, asked: Guessable) -> float | None:
    """The guess, if it was made at this very question."""
    if not s[MY_GUESS] or s[GUESS_FOR] != page.stamp(s):
        return None
    return float(s[MY_GUESS]) if asked.low <= float(s[MY_GUESS]) <= asked.high else None


def _number_line(asked: Guessable, about: str) -> Chart:
    x = Axis("", asked.low, asked.high, asked.unit).padded(0.02)
    return Chart(capital(asked.label), about, x, Axis("", 0, 1, kind="bare"), "strip")


def _with_scale(scene: Scene, asked: Guessable, *room: float) -> tuple[list[Chart], bool]:
    """The charts, of which the first has the scale and can be drawn on; and whether it is upright.

    A chart's own axis is lengthened to have room for these values.
    """
    for chart in scene.charts[:1] if asked.axis else ():
        for axis, upright in ((chart.x, False), (chart.y, True)):
            if axis.title == asked.axis and not chart.pad:
                longer = replace(axis, low=min(axis.low, *room), high=max(axis.high, *room))
                x, y = (chart.x, longer) if upright else (longer, chart.y)
                copy = replace(chart, x=x, y=y, traces=[*chart.traces], labels=[*chart.labels])
                return [copy, *scene.charts[1:]], upright
    return [_number_line(asked, scene.answer), *scene.charts], False


def _mark(chart: Chart, upright: bool, name: str, at: float, style: styles.Style) -> None:
    """A line from the scale to a dot, under its name."""
    across = chart.x if upright else chart.y
    reach = 0.3 if chart.size == "strip" else 0.97 if upright else 0.5
    ends = [across.low, across.low + reach * (across.high - across.low)]
    x, y = (ends, [at, at]) if upright else ([at, at], ends)
    chart.line("", x, y, style, 2)
    chart.dots(name.partition(":")[0], x[1:], y[1:], style, 13)
    chart.label(name, x[1], y[1] + 0.02 * (chart.y.high - chart.y.low), style)


def asking(hidden: Scene, asked: Guessable, page: Page, s: Settings) -> Scene:
    """A scene without its result, with a scale to mark the guess on."""
    answer = f"Make your guess at {strong(asked.label)}, then reveal the result."
    charts, upright = _with_scale(hidden, asked, asked.low, asked.high)
    chart = charts[0]
    chart.about = "The result is hidden."
    chart.track = Track(upright, lambda place: guessed(page, s, asked.nearest(place)))
    chart.title = chart.title or "Tap or drag on the chart"
    if chart.size == "strip":
        chart.title = "Tap or drag along this line"
    if (guess := guess_at(page, s, asked)) is not None:
        _mark(chart, upright, f"{_YOURS}: {asked.unit.given(guess)}", guess, styles.GUESS)
    return replace(hidden, answer=answer, charts=charts)


def answered(scene: Scene, page: Page, s: Settings) -> Scene:
    """A scene with its result, and beside that any guess that was made at it."""
    asked = scene.guessable
    if asked is None or (guess := guess_at(page, s, asked)) is None:
        return scene
    charts, upright = _with_scale(scene, asked, guess, asked.truth)
    _mark(charts[0], upright, "The answer", asked.truth, styles.ANSWER)
    _mark(charts[0], upright, _YOURS, guess, styles.GUESS)
    fact = Fact(_YOURS, f"{asked.unit.given(guess)}, {asked.miss(guess)}", styles.GUESS)
    return replace(scene, facts=[fact, *scene.facts], charts=charts)
