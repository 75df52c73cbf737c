"""The posterior that is sampled, and the picture of draws piled up under it."""

from dataclasses import replace

import numpy as np

from bayeslab.core import styles
from bayeslab.core.charts import Axis, Chart
from bayeslab.core.controls import Choice
from bayeslab.core.densities import Curve, density_chart, window
from bayeslab.core.model import Model
from bayeslab.core.scene import Fact
from bayeslab.core.settings import Settings
from bayeslab.errors import InputError
from bayeslab.inference.distributions.distribution import Distribution
from bayeslab.inference.numerics.arrays import Floats
from bayeslab.inference.sampling.ground import spread_of
from bayeslab.models.one_number import under

MODEL = Choice(
    "model",
    "What is unknown?",
    "beta",
    {
        "beta": "A rate",
        "normal": "A mean, with known noise",
        "student": "A mean, with unknown noise",
        "poisson": "A rate, from counts",
        "exponential": "A rate, from waits",
        "serials": "How many are there?",
        "misreported": "A rate, from answers that may be wrong",
    },
)
MODELS = under(MODEL)
DRAWN = styles.Style(styles.PURPLE)
# For the walks the posterior is the ground, and stays in view while their outcome is hidden.
GROUND = replace(styles.POSTERIOR, role="given")
_BINS, _MOST_BARS = 32, 120
# Until there are this many draws, each adds a brick to the pile. Then the pile keeps its area.
_BRICKS = 100


def model(s: Settings) -> Model:
    return MODELS[s[MODEL]]


def target(s: Settings) -> Distribution:
    posterior = model(s).posterior(s)
    if not spread_of(posterior) > 1e-11 * abs(posterior.median) + 1e-100:
        raise InputError(
            f"The posterior is all but certain of {model(s).unit(s).show(posterior.median)}, so"
            " every draw would be the same. Use fewer data, or a wider prior."
        )
    return posterior


def centre_name(belief: Distribution) -> str:
    """An average of draws does not settle where the tails are so long that there is no sd."""
    return "mean" if np.isfinite(belief.sd) else "median"


def centre_of(belief: Distribution, draws: Floats | None = None) -> float:
    """That of the draws, or with none, the exact one."""
    by_mean = centre_name(belief) == "mean"
    if draws is None:
        return belief.mean if by_mean else belief.median
    return float(draws.mean() if by_mean else np.median(draws))


def shown(s: Settings, belief: Distribution, value: float) -> str:
    """With the digits that tell a good estimate from the exact value."""
    return model(s).unit(s).show(value, spread_of(belief) / 3)


def exact_fact(s: Settings, belief: Distribution) -> Fact:
    label = f"Exact {centre_name(belief)}"
    return Fact(label, shown(s, belief, centre_of(belief)), styles.POSTERIOR)


def exact_curve(belief: Distribution, style: styles.Style = styles.POSTERIOR) -> Curve:
    return Curve("Exact posterior", belief, style, lead=True)


def axis_of(s: Settings, curve: Curve) -> Axis:
    return Axis(model(s).words(s).axis, *window([curve]), model(s).unit(s))


def piled(
    s: Settings, curve: Curve, draws: Floats, about: str, style: styles.Style = DRAWN
) -> Chart:
    """The draws as bars, on the scale of the exact curve."""
    chart = density_chart("", about, axis_of(s, curve), [curve], at_least=1.15 * curve.peak)
    low, high, total = chart.x.low, chart.x.high, max(len(draws), _BRICKS)
    (values, tops), chances = curve.spikes, curve.belief.atoms[1]
    seen = (values >= low) & (values <= high)
    exact, chart.traces = chart.traces, []
    width = (high - low) / _BINS
    own_bars = 0 < seen.sum() <= _MOST_BARS
    spread = draws[~np.isin(draws, values)] if own_bars else draws
    if curve.belief.smooth_parts or not own_bars:
        counts, edges = np.histogram(spread, _BINS, (low, high))
        heights = np.minimum(counts / total / width, chart.y.high)
        chart.bars("Draws", edges[1:] - width / 2, heights, style, 0.94 * width, 0.45)
    if own_bars:
        values, tops, chances = values[seen], tops[seen], chances[seen]
        feet = np.minimum(curve.belief.pdf(values), tops)
        shares = (draws[:, None] == values).sum(axis=0) / total
        heights = np.minimum((shares > 0) * feet + (tops - feet) * shares / chances, chart.y.high)
        width = min([width, *np.diff(values)])
        chart.bars("Draws", values, heights, style, 0.8 * width, 0.45)
    return replace(chart, traces=[*chart.traces, *exact])


def data_note(s: Settings) -> str:
    """What is being sampled, for the views that do not have its controls beside them."""
    chosen = model(s)
    after = f"after {chosen.evidence(s)}" if chosen.seen(s).size else "with no data yet"
    return f"The curve is the belief about {chosen.words(s).subject} {after}."
